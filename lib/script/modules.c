#include "script/modules.h"

#include <string.h>

#include "base/text.h"
#include "script/module_call.h"

enum {
    COUNTED_AT_ONCE = 128
};

static const char *const program_names[PROGRAM_COUNT] = {
    [PROGRAM_MODULE] = "module", [PROGRAM_ML] = "ml"};

struct found {
    struct module_load load;
    enum module_program program;
};

struct reader {
    struct arena *arena;
    bool redefined[PROGRAM_COUNT];
    struct found *found;
    size_t count;
    const char *counted_to; /* the place in the script that is on `line` */
    size_t line;
};

/* The length is at most COUNTED_AT_ONCE. */
static uint8_t count_line_ends(const char *text, size_t length)
{
    uint8_t count = 0;

    for (size_t i = 0; i < length; i++)
        if (text[i] == '\n')
            count++;
    return count;
}

/* Loads come in the script's order, so each stretch of it is counted once. */
static size_t line_of(struct reader *reader, const struct token *word)
{
    /* For a fixed length, the compiler compares many bytes at a time. */
    for (; word->start - reader->counted_to >= COUNTED_AT_ONCE;
         reader->counted_to += COUNTED_AT_ONCE)
        reader->line += count_line_ends(reader->counted_to, COUNTED_AT_ONCE);
    if (reader->counted_to < word->start) {
        reader->line +=
            count_line_ends(reader->counted_to, (size_t)(word->start - reader->counted_to));
        reader->counted_to = word->start;
    }
    return reader->line;
}

static struct found *find_earlier(const struct reader *reader, const char *word)
{
    for (size_t i = 0; i < reader->count; i++)
        if (strcmp(reader->found[i].load.word, word) == 0)
            return &reader->found[i];
    return NULL;
}

static void forget(struct reader *reader, struct found *found)
{
    const struct found *const end = reader->found + reader->count;

    memmove(found, found + 1, (size_t)(end - found - 1) * sizeof(*found));
    reader->count--;
}

static void add_load(struct reader *reader, const struct shell_command *shell_command,
                     const struct module_call *call, size_t index)
{
    const enum module_program program = (enum module_program)shell_command->name;
    const bool fallback = shell_command->fallback || (call->takes_first_found && index > 0);
    char word[MODULE_WORD_SIZE];

    if (reader->count == MODULES_MAX_LOADS || !module_operand_spell(&call->operands[index], word))
        return;

    struct found *const earlier = find_earlier(reader, word);
    if (earlier && (fallback || !earlier->load.fallback))
        return;
    if (earlier)
        forget(reader, earlier);

    const char *command = program_names[program];
    if (call->verb[0])
        command = text_join(reader->arena, command, ' ', call->verb);

    const struct module_load load = {
        .word = text_clone(reader->arena, word),
        .command = text_join(reader->arena, command, ' ', word),
        .line = line_of(reader, call->operands[index].name),
        .fallback = fallback,
    };
    *ARENA_PUSH(reader->arena, reader->found, reader->count) = (struct found){load, program};
}

static bool read_command(void *data, const struct shell_command *command)
{
    struct reader *const reader = data;
    struct module_call call;

    if (reader->redefined[command->name] || !module_call_read(command, &call))
        return false;
    for (size_t i = 0; i < call.count; i++)
        add_load(reader, command, &call, i);
    return true;
}

static void read_definition(void *data, size_t name)
{
    struct reader *const reader = data;

    /* `ml` works by calling `module`. */
    reader->redefined[name] = reader->redefined[PROGRAM_ML] = true;
}

struct module_loads modules_scan(struct arena *arena, const char *script)
{
    struct reader reader = {.arena = arena, .counted_to = script, .line = 1};
    const struct shell_watch watch = {program_names, COUNT_OF(program_names), read_command,
                                      read_definition, &reader};
    struct module_loads loads = {0};

    if (script)
        shell_scan(script, &watch);
    /* A definition may come after a call, in a function that runs later. */
    for (size_t i = 0; i < reader.count; i++)
        if (!reader.redefined[reader.found[i].program])
            *ARENA_PUSH(arena, loads.items, loads.count) = reader.found[i].load;
    return loads;
}

#include "job/command_line.h"

#include <string.h>

enum {
    SHOWN_BYTES = 200
};

struct cursor {
    struct sbatch_reader *reader;
    const struct list *words;
    size_t next;
    struct settings *settings;
};

bool reader_refuse(struct sbatch_reader *reader, const char *format, ...)
{
    va_list arguments;

    va_start(arguments, format);
    const char *const message = text_vformat(reader->arena, format, arguments);
    va_end(arguments);
    reader->error = text_printable(reader->arena, message, SHOWN_BYTES);
    return false;
}

void reader_warn(struct sbatch_reader *reader, const char *format, ...)
{
    va_list arguments;

    va_start(arguments, format);
    const char *const message = text_vformat(reader->arena, format, arguments);
    va_end(arguments);
    list_add_new(reader->arena, &reader->warnings,
                 text_printable(reader->arena, message, SHOWN_BYTES));
}

static size_t option_count(const struct sbatch_reader *reader)
{
    return sbatch_option_count + reader->site_option_count;
}

/* Slurm's options come first, and then the site's. */
static const struct sbatch_option *nth_option(const struct sbatch_reader *reader, size_t n)
{
    if (n < sbatch_option_count)
        return &sbatch_options[n];
    return &reader->site_options[n - sbatch_option_count];
}

/* Sets *found to the option that has this name or alone begins with it, or to NULL. */
static bool find_long(struct sbatch_reader *reader, const char *name,
                      const struct sbatch_option **found)
{
    const struct sbatch_option *other = NULL;

    *found = NULL;
    for (size_t i = 0; i < option_count(reader); i++) {
        const struct sbatch_option *const option = nth_option(reader, i);
        if (strcmp(option->name, name) == 0) {
            *found = option;
            return true;
        }
        if (!option->not_in_sbatch && text_starts_with(option->name, name)) {
            other = *found;
            *found = option;
        }
    }
    if (other)
        return reader_refuse(reader, "--%s could be --%s or --%s.", name, other->name,
                             (*found)->name);
    return true;
}

static const struct sbatch_option *find_letter(char letter)
{
    for (size_t i = 0; i < sbatch_option_count; i++)
        if (sbatch_options[i].letter == letter)
            return &sbatch_options[i];
    return NULL;
}

/* `attached` is the value in the option's own word, or NULL. */
static bool add_setting(struct cursor *cursor, const struct sbatch_option *option,
                        const char *attached)
{
    struct sbatch_reader *const reader = cursor->reader;
    struct setting setting = {.option = option, .value = ""};

    if (attached && option->argument == NO_ARGUMENT)
        return reader_refuse(reader, "--%s takes no value.", option->name);
    if (attached) {
        setting.value = attached;
    } else if (option->argument == ARGUMENT) {
        if (cursor->next == cursor->words->count)
            return reader_refuse(reader, "--%s needs a value.", option->name);
        setting.value = cursor->words->items[cursor->next++];
    }
    *ARENA_PUSH(reader->arena, cursor->settings->items, cursor->settings->count) = setting;
    return true;
}

static void pass_over_unknown(struct cursor *cursor, const char *name, bool has_value)
{
    struct sbatch_reader *const reader = cursor->reader;
    const char *const *const rest = cursor->words->items + cursor->next;
    const bool two_words_follow = cursor->next + 1 < cursor->words->count;
    struct guess guess = {.word = name};

    for (size_t i = 0; i < option_count(reader); i++)
        guess_offer(&guess, nth_option(reader, i)->name);
    reader_warn(reader, "--%s is unknown, unless a SPANK plugin adds it.%s", name,
                guess_hint(reader->arena, &guess));

    /* A word with options after it is more likely this one's value than the script. */
    if (!has_value && two_words_follow && rest[0][0] != '-' && rest[1][0] == '-')
        cursor->next++;
}

/* `text` is NAME or NAME=VALUE. */
static bool read_long(struct cursor *cursor, const char *text)
{
    char *const name = text_clone(cursor->reader->arena, text);
    char *value = strchr(name, '=');
    const struct sbatch_option *option;

    if (value)
        *value++ = '\0';
    if (!find_long(cursor->reader, name, &option))
        return false;
    if (option)
        return add_setting(cursor, option, value);
    pass_over_unknown(cursor, name, value != NULL);
    return true;
}

/* The first letter that takes a value has the rest of the word for it. */
static bool read_letters(struct cursor *cursor, const char *letters)
{
    for (; *letters; letters++) {
        const struct sbatch_option *const option = find_letter(*letters);
        if (!option)
            return reader_refuse(cursor->reader, "sbatch has no option -%c.", *letters);
        if (option->argument != NO_ARGUMENT && letters[1])
            return add_setting(cursor, option, letters + 1);
        if (!add_setting(cursor, option, NULL))
            return false;
    }
    return true;
}

static bool read_option(struct cursor *cursor, const char *word)
{
    if (text_starts_with(word, "--"))
        return read_long(cursor, word + strlen("--"));
    return read_letters(cursor, word + strlen("-"));
}

bool command_line_read(struct sbatch_reader *reader, const struct list *words, size_t *next,
                       struct settings *settings)
{
    struct cursor cursor = {reader, words, *next, settings};

    while (cursor.next < words->count) {
        const char *const word = words->items[cursor.next];
        const bool is_option = word[0] == '-' && word[1];
        if (!is_option)
            break;
        cursor.next++;
        if (strcmp(word, "--") == 0)
            break;
        if (!read_option(&cursor, word))
            return false;
    }
    *next = cursor.next;
    return true;
}

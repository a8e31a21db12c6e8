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
    const struct sbatch_option *foreign; /* the options to go by, or NULL for sbatch's */
    size_t foreign_count;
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

void reader_note(struct sbatch_reader *reader, const char *note)
{
    list_add_new(reader->arena, &reader->notes, text_printable(reader->arena, note, SHOWN_BYTES));
}

void settings_add(struct arena *arena, struct settings *settings, const char *name,
                  const char *value)
{
    *ARENA_PUSH(arena, settings->items, settings->count) =
        (struct setting){.option = sbatch_option_find(name), .value = value};
}

void settings_append(struct arena *arena, struct settings *settings, const struct settings *more)
{
    for (size_t i = 0; i < more->count; i++)
        *ARENA_PUSH(arena, settings->items, settings->count) = more->items[i];
}

void settings_drop(struct settings *settings, const char *name)
{
    size_t kept = 0;

    for (size_t i = 0; i < settings->count; i++)
        if (strcmp(settings->items[i].option->name, name) != 0)
            settings->items[kept++] = settings->items[i];
    settings->count = kept;
}

const struct setting *settings_last(const struct settings *settings, const char *name)
{
    for (size_t i = settings->count; i > 0; i--)
        if (strcmp(settings->items[i - 1].option->name, name) == 0)
            return &settings->items[i - 1];
    return NULL;
}

static size_t option_count(const struct cursor *cursor)
{
    if (cursor->foreign)
        return cursor->foreign_count;
    return sbatch_option_count + cursor->reader->site_option_count;
}

/* Slurm's options come first, and then the site's. */
static const struct sbatch_option *nth_option(const struct cursor *cursor, size_t n)
{
    if (cursor->foreign)
        return &cursor->foreign[n];
    if (n < sbatch_option_count)
        return &sbatch_options[n];
    return &cursor->reader->site_options[n - sbatch_option_count];
}

/* Sets *found to the option that has this name or alone begins with it, or to NULL. */
static bool find_long(const struct cursor *cursor, const char *name,
                      const struct sbatch_option **found)
{
    const struct sbatch_option *other = NULL;

    *found = NULL;
    for (size_t i = 0; i < option_count(cursor); i++) {
        const struct sbatch_option *const option = nth_option(cursor, i);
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
        return reader_refuse(cursor->reader, "--%s could be --%s or --%s.", name, other->name,
                             (*found)->name);
    return true;
}

static const struct sbatch_option *find_letter(const struct cursor *cursor, char letter)
{
    for (size_t i = 0; i < option_count(cursor); i++)
        if (nth_option(cursor, i)->letter == letter)
            return nth_option(cursor, i);
    return NULL;
}

/* A template whose variable is empty leaves "--gres=", or a "--gres" that swallows what follows. */
static void note_lost_value(struct sbatch_reader *reader, const struct setting *setting,
                            bool is_next_word)
{
    const char *const name = setting->option->name;
    const char *const value = setting->value;
    const bool starts_with_letter =
        value[0] == '-' && letter_lower(value[1]) >= 'a' && letter_lower(value[1]) <= 'z';
    const bool looks_like_option = starts_with_letter || text_starts_with(value, "--");

    if (!*value)
        reader_note(reader,
                    text_format(reader->arena,
                                "--%s has an empty value. Did a template leave it out?", name));
    else if (is_next_word && looks_like_option)
        reader_note(
            reader,
            text_format(reader->arena,
                        "--%s takes \"%s\" for its value. Did a template leave its own out?", name,
                        value));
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
        note_lost_value(reader, &setting, false);
    } else if (option->argument == ARGUMENT) {
        if (cursor->next == cursor->words->count)
            return reader_refuse(reader, "--%s needs a value.", option->name);
        setting.value = cursor->words->items[cursor->next++];
        note_lost_value(reader, &setting, true);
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

    for (size_t i = 0; i < option_count(cursor); i++)
        guess_offer(&guess, nth_option(cursor, i)->name);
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
    if (!find_long(cursor, name, &option))
        return false;
    if (option)
        return add_setting(cursor, option, value);
    if (cursor->foreign)
        return reader_refuse(cursor->reader, "sbatch has no option --%s.", name);
    pass_over_unknown(cursor, name, value != NULL);
    return true;
}

/* The first letter that takes a value has the rest of the word for it. */
static bool read_letters(struct cursor *cursor, const char *letters)
{
    for (; *letters; letters++) {
        const struct sbatch_option *const option = find_letter(cursor, *letters);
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

/* Stops at the first word that is no option. */
static bool read_options(struct cursor *cursor)
{
    while (cursor->next < cursor->words->count) {
        const char *const word = cursor->words->items[cursor->next];
        const bool is_option = word[0] == '-' && word[1];
        if (!is_option)
            break;
        cursor->next++;
        if (strcmp(word, "--") == 0)
            break;
        if (!read_option(cursor, word))
            return false;
    }
    return true;
}

bool command_line_read(struct sbatch_reader *reader, const struct list *words, size_t *next,
                       struct settings *settings)
{
    struct cursor cursor = {reader, words, *next, .settings = settings};

    if (!read_options(&cursor))
        return false;
    *next = cursor.next;
    return true;
}

bool command_line_read_foreign(struct sbatch_reader *reader, const struct sbatch_option *options,
                               size_t count, const struct list *words, struct settings *settings)
{
    struct cursor cursor = {reader, words, 0, settings, options, count};

    if (!read_options(&cursor))
        return false;
    if (cursor.next < words->count)
        return reader_refuse(reader, "\"%s\" is not an option.", words->items[cursor.next]);
    return true;
}

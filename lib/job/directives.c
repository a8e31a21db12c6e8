#include "job/directives.h"

#include <string.h>
#include <strings.h>

enum {
    /* sbatch looks for #PBS and #BSUB lines until it has passed this many that are no comment. */
    MAX_LINES_BEFORE_FOREIGN = 100
};

bool components_add(struct sbatch_reader *reader, struct components *components)
{
    if (components->count == MAX_COMPONENTS)
        return reader_refuse(reader, "A job has at most %d components.", MAX_COMPONENTS);
    components->settings[components->count++] = (struct settings){0};
    return true;
}

bool sbatch_split(struct sbatch_reader *reader, const char *text, struct list *words)
{
    static const char blanks[] = " \t\n\v\f\r";
    char *out = arena_alloc(reader->arena, strlen(text) + 1, 1);

    for (text += strspn(text, blanks); *text && *text != '#'; text += strspn(text, blanks)) {
        char quote = '\0';
        list_add(reader->arena, words, out);
        for (; *text; text++) {
            if (!quote && (*text == '#' || strchr(blanks, *text)))
                break;
            if (*text == '\\' && text[1])
                *out++ = *++text;
            else if (*text == quote)
                quote = '\0';
            else if (!quote && (*text == '"' || *text == '\''))
                quote = *text;
            else
                *out++ = *text;
        }
        if (quote)
            return reader_refuse(reader, "A %c is never closed.", quote);
        *out++ = '\0';
    }
    return true;
}

static const char *next_line(const char *line)
{
    const char *const end = strchrnul(line, '\n');

    return *end ? end + 1 : end;
}

static bool is_command(const char *line)
{
    const char first = line[strspn(line, " \t\r")];

    return first && first != '#' && first != '\n';
}

/* Adds the words of a line that starts with `marker`. To sbatch, an empty word ends the line. */
static bool split_line(struct sbatch_reader *reader, const char *line, size_t number,
                       const char *marker, struct list *words)
{
    const char *const text = line + strlen(marker);
    struct list own = {0};

    if (!sbatch_split(reader, text_copy(reader->arena, text, strcspn(text, "\n")), &own))
        return reader_refuse(reader, "Line %zu: %s", number, reader->error);
    for (size_t i = 0; i < own.count && *own.items[i]; i++)
        list_add(reader->arena, words, own.items[i]);
    return true;
}

bool directives_split_foreign(struct sbatch_reader *reader, const char *script, const char *marker,
                              struct list *words, bool *found)
{
    size_t number = 1;
    size_t other_lines = 0;

    *found = false;
    for (const char *line = script; *line && other_lines <= MAX_LINES_BEFORE_FOREIGN;
         line = next_line(line), number++) {
        if (*line != '#')
            other_lines++;
        if (!text_starts_with(line, marker))
            continue;
        *found = true;
        if (!split_line(reader, line, number, marker, words))
            return false;
    }
    return true;
}

/* The word that makes the line one of sbatch's own directives, or NULL. */
static const char *marker_of(const char *line)
{
    if (text_starts_with(line, "#SBATCH"))
        return "#SBATCH";
    return text_starts_with(line, "#SLURM") ? "#SLURM" : NULL;
}

static bool starts_component(const char *word)
{
    return strcasecmp(word, "hetjob") == 0 || strcasecmp(word, "packjob") == 0;
}

static void warn_of_late_directive(struct sbatch_reader *reader, const char *command,
                                   size_t command_number)
{
    size_t number = command_number;

    for (const char *line = command; *line; line = next_line(line), number++)
        if (text_starts_with(line, "#SBATCH")) {
            reader_warn(reader,
                        "sbatch ignores the #SBATCH in line %zu and any later one, because line "
                        "%zu is a command.",
                        number, command_number);
            return;
        }
}

bool directives_read(struct sbatch_reader *reader, const char *script,
                     struct components *components)
{
    const char *line = script ? script : "";
    struct list words = {0};
    size_t number = 1;

    /* sbatch joins the lines, so an option's value can be on the next one. */
    for (; *line && !is_command(line); line = next_line(line), number++)
        if (marker_of(line) && !split_line(reader, line, number, marker_of(line), &words))
            return false;
    warn_of_late_directive(reader, line, number);

    components->count = 0;
    for (size_t next = 0; components_add(reader, components); next++) {
        struct settings *const settings = &components->settings[components->count - 1];
        if (!command_line_read(reader, &words, &next, settings))
            return false;
        /* sbatch has looked for this one before it opens the script. */
        settings_drop(settings, "wrap");
        if (next == words.count)
            return true;
        if (!starts_component(words.items[next]))
            return reader_refuse(reader, "\"%s\" in a #SBATCH line is not an option.",
                                 words.items[next]);
    }
    return false;
}

/* The text, with a line break at its end unless it is empty. */
static const char *as_lines(struct arena *arena, const char *text, size_t length)
{
    const bool is_open = length > 0 && text[length - 1] != '\n';

    return text_format(arena, "%.*s%s", (int)length, text, is_open ? "\n" : "");
}

static const char *addition(struct arena *arena, const struct job *job, enum job_option option)
{
    const char *const text = job_text(job, option);

    return text ? as_lines(arena, text, strlen(text)) : "";
}

const char *script_with_additions(struct arena *arena, const char *script, const struct job *job)
{
    const char *body = script;

    while (*body && !is_command(body))
        body = next_line(body);
    return text_format(arena, "%s%s%s%s", as_lines(arena, script, (size_t)(body - script)),
                       addition(arena, job, OPT_SCRIPT_HEADER), as_lines(arena, body, strlen(body)),
                       addition(arena, job, OPT_SCRIPT_FOOTER));
}

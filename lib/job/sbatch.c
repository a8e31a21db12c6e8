/* Command lines and #SBATCH lines. Not getopt_long(), whose state is global. */
#include "job/sbatch.h"

#include <string.h>
#include <strings.h>

#include "job/derive.h"

enum {
    MAX_COMPONENTS = 128,
    SHOWN_BYTES = 200
};

static bool PRINTF_LIKE(2, 3) refuse(struct sbatch_reader *reader, const char *format, ...)
{
    va_list arguments;

    va_start(arguments, format);
    const char *const message = text_vformat(reader->arena, format, arguments);
    va_end(arguments);
    reader->error = text_printable(reader->arena, message, SHOWN_BYTES);
    return false;
}

static void warn(struct sbatch_reader *reader, const char *message)
{
    list_add_new(reader->arena, &reader->warnings,
                 text_printable(reader->arena, message, SHOWN_BYTES));
}

bool sbatch_split(struct sbatch_reader *reader, const char *text, struct list *words)
{
    char *out = arena_alloc(reader->arena, strlen(text) + 1, 1);

    while (*(text += strspn(text, " \t\n")) && *text != '#') {
        char quote = '\0';
        list_add(reader->arena, words, out);
        for (; *text && (quote || !strchr(" \t\n#", *text)); text++) {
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
            return refuse(reader, "A %c is never closed.", quote);
        out++;
    }
    return true;
}

static const struct sbatch_option *nth_option(const struct sbatch_reader *reader, size_t n)
{
    return n < sbatch_option_count ? &sbatch_options[n]
                                   : &reader->site_options[n - sbatch_option_count];
}

/* Sets *found to the option that has this name or alone begins with it, or to NULL. */
static bool find_long(struct sbatch_reader *reader, const char *name,
                      const struct sbatch_option **found)
{
    const struct sbatch_option *other = NULL;

    *found = NULL;
    for (size_t i = 0; i < sbatch_option_count + reader->site_option_count; i++) {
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
    return !other ||
           refuse(reader, "--%s could be --%s or --%s.", name, other->name, (*found)->name);
}

/* now+90, now+2hours, tomorrow. */
static void begin_by_the_clock(const struct sbatch_reader *reader, struct job *job,
                               const char *value)
{
    double minutes;
    int64_t seconds;

    if (strcasecmp(value, "tomorrow") == 0)
        job_set_number(job, OPT_BEGIN, (reader->now / SECONDS_PER_DAY + 1) * SECONDS_PER_DAY);
    if (strncasecmp(value, "now+", strlen("now+")) != 0)
        return;
    value += strlen("now+");
    if (!duration_parse(value, &minutes))
        job_set_number(job, OPT_BEGIN, plus(reader->now, (int64_t)(minutes * 60)));
    else if (digits_read(&value, &seconds))
        job_set_number(job, OPT_BEGIN, plus(reader->now, seconds));
}

/* `seen` gathers what one source of options has set, since only within one do they conflict. */
static bool apply(struct sbatch_reader *reader, const struct sbatch_option *option,
                  const char *value, struct job *job, option_set *seen)
{
    static const option_set rivals[] = {MEMORY_OPTIONS,
                                        OPTION(OPT_CPUS_PER_TASK) | OPTION(OPT_CPUS_PER_GPU)};

    if (!sbatch_option_apply(reader->arena, job, option->name, value))
        return refuse(reader, "\"%s\" is no value for --%s.", value, option->name);
    if (!option->store)
        return true;
    if (option->target == OPT_BEGIN)
        begin_by_the_clock(reader, job, value);
    for (size_t i = 0; i < COUNT_OF(rivals); i++) {
        const option_set others =
            rivals[i] & OPTION(option->target) ? rivals[i] & ~OPTION(option->target) : 0;
        if (*seen & others)
            return refuse(reader, "--%s and --%s cannot be given together.", option->name,
                          option_table[option_first(*seen & others)].flag);
        job_unset(job, others);
    }
    *seen |= OPTION(option->target);
    return true;
}

struct cursor {
    const struct list *words;
    size_t next;
    option_set seen;
};

static bool take_value(struct sbatch_reader *reader, const struct sbatch_option *option,
                       const char *attached, struct cursor *cursor, struct job *job)
{
    if (!attached && option->argument == ARGUMENT) {
        if (cursor->next == cursor->words->count)
            return refuse(reader, "--%s needs a value.", option->name);
        attached = cursor->words->items[cursor->next++];
    }
    if (attached && option->argument == NO_ARGUMENT)
        return refuse(reader, "--%s takes no value.", option->name);
    return apply(reader, option, attached ? attached : "", job, &cursor->seen);
}

static bool read_long(struct sbatch_reader *reader, const char *word, struct cursor *cursor,
                      struct job *job)
{
    const size_t length = strcspn(word, "=");
    const char *const name = text_copy(reader->arena, word, length);
    const struct sbatch_option *option;

    if (!find_long(reader, name, &option))
        return false;
    if (option)
        return take_value(reader, option, word[length] ? word + length + 1 : NULL, cursor, job);

    struct guess guess = {.word = name};
    for (size_t i = 0; i < sbatch_option_count + reader->site_option_count; i++)
        guess_offer(&guess, nth_option(reader, i)->name);
    warn(reader, text_format(reader->arena, "--%s is unknown, unless a SPANK plugin adds it.%s",
                             name, guess_hint(reader->arena, &guess)));
    /* Its value may be the next word, if options follow that. */
    const char *const *const rest = cursor->words->items + cursor->next;
    if (!word[length] && cursor->next + 1 < cursor->words->count && rest[0][0] != '-' &&
        rest[1][0] == '-')
        cursor->next++;
    return true;
}

static bool read_letters(struct sbatch_reader *reader, const char *letters, struct cursor *cursor,
                         struct job *job)
{
    for (; *letters; letters++) {
        const struct sbatch_option *option = sbatch_options;
        while (option->letter != *letters)
            if (++option == sbatch_options + sbatch_option_count)
                return refuse(reader, "sbatch has no option -%c.", *letters);
        if (option->argument != NO_ARGUMENT)
            return take_value(reader, option, letters[1] ? letters + 1 : NULL, cursor, job);
        if (!take_value(reader, option, NULL, cursor, job))
            return false;
    }
    return true;
}

bool sbatch_read_options(struct sbatch_reader *reader, const struct list *words, size_t *next,
                         struct job *job)
{
    struct cursor cursor = {words, *next, 0};

    while (cursor.next < words->count) {
        const char *const word = words->items[cursor.next];
        if (word[0] != '-' || !word[1])
            break;
        cursor.next++;
        if (strcmp(word, "--") == 0)
            break;
        if (!(word[1] == '-' ? read_long(reader, word + 2, &cursor, job)
                             : read_letters(reader, word + 1, &cursor, job)))
            return false;
    }
    *next = cursor.next;
    return true;
}

/* Finds where each component's options start, and the words after the last one's. */
static bool split_components(struct sbatch_reader *reader, const struct list *words,
                             size_t starts[MAX_COMPONENTS], size_t *count, struct list *rest)
{
    size_t next = 0;

    for (*count = 0; *count < MAX_COMPONENTS; next++) {
        struct job scratch = {0};
        starts[(*count)++] = next;
        if (!sbatch_read_options(reader, words, &next, &scratch))
            return false;
        if (next == words->count || strcmp(words->items[next], ":") != 0) {
            *rest = (struct list){0};
            while (next < words->count)
                list_add(reader->arena, rest, words->items[next++]);
            return true;
        }
    }
    return refuse(reader, "A job has at most %d components.", MAX_COMPONENTS);
}

bool sbatch_find_script(struct sbatch_reader *reader, const struct list *words, struct list *rest)
{
    size_t starts[MAX_COMPONENTS];
    size_t count;

    return split_components(reader, words, starts, &count, rest);
}

/* Gathers the words of the #SBATCH lines, one list for each component. */
static bool read_directives(struct sbatch_reader *reader, const char *script,
                            struct list components[MAX_COMPONENTS], size_t *count)
{
    size_t first_command = 0;

    *count = 1;
    for (size_t line = 1; script && *script; line++) {
        const char *const start = script;
        const char *const end = strchrnul(start, '\n');
        script = end + (*end != '\0');
        if (!text_starts_with(start, "#SBATCH")) {
            if (!first_command && !strchr("#\n", start[strspn(start, " \t\r")]))
                first_command = line;
            continue;
        }
        if (first_command) {
            warn(reader, text_format(reader->arena,
                                     "sbatch ignores the #SBATCH in line %zu and any later one, "
                                     "because line %zu is a command.",
                                     line, first_command));
            break;
        }

        const char *const text = start + strlen("#SBATCH");
        struct list words = {0};
        if (!sbatch_split(reader, text_copy(reader->arena, text, (size_t)(end - text)), &words))
            return refuse(reader, "Line %zu: %s", line, reader->error);
        for (size_t i = 0; i < words.count; i++) {
            if (strcasecmp(words.items[i], "hetjob") != 0 &&
                strcasecmp(words.items[i], "packjob") != 0)
                list_add(reader->arena, &components[*count - 1], words.items[i]);
            else if (++*count > MAX_COMPONENTS)
                return refuse(reader, "A job has at most %d components.", MAX_COMPONENTS);
        }
    }
    return true;
}

static bool read_environment(struct sbatch_reader *reader, char *const *environment,
                             struct job *job)
{
    option_set seen = 0;

    for (; environment && *environment; environment++) {
        if (!text_starts_with(*environment, "SBATCH_"))
            continue;

        const char *const name = *environment + strlen("SBATCH_");
        const size_t length = strcspn(name, "=");
        for (size_t i = 0; name[length] && i < sbatch_option_count; i++) {
            const struct sbatch_option *const option = &sbatch_options[i];
            if (option->variable && strlen(option->variable) == length &&
                strncmp(option->variable, name, length) == 0 &&
                !apply(reader, option, name + length + 1, job, &seen))
                return refuse(reader, "SBATCH_%s: %s", option->variable, reader->error);
        }
    }
    return true;
}

/* What a component of a heterogeneous job takes over from the one before it. */
static struct job inherited(const struct job *before)
{
    const option_set own = (LAYOUT_OPTIONS & ~OPTION(OPT_MEMORY_PER_NODE)) | OPTION(OPT_LICENSES) |
                           OPTION(OPT_MAIL_USER) | OPTION(OPT_MAIL_TYPE);
    struct job job = {0};

    job_copy_options(&job, before, ALL_OPTIONS & ~own);
    return job;
}

/* Only the first component carries the script, whichever of them had --wrap. */
static void attach_script(struct arena *arena, const struct submission *submission,
                          const char *script, const struct list *rest)
{
    const char *name = rest->count > 0 ? basename(rest->items[0]) : "sbatch";
    struct job *const first = submission->components;

    for (size_t i = 0; i < submission->count; i++) {
        const char *const wrap = job_named(&first[i], "wrap");
        if (wrap) {
            /* With as many lines above it as in the script that sbatch makes. */
            script = text_format(arena, "#!/bin/sh\n#\n\n%s\n", wrap);
            name = "wrap";
        }
    }
    for (size_t i = 0; i < submission->count; i++)
        if (!job_has(&first[i], OPT_JOB_NAME))
            job_set_text(&first[i], OPT_JOB_NAME, name);
    if (first->origin != ORIGIN_BATCH)
        return;
    first->script = script;
    for (size_t i = 1; i < rest->count; i++)
        list_add(arena, &first->arguments, rest->items[i]);
}

static void complete_paths(const struct sbatch_reader *reader, struct job *job)
{
    const char *const given = job_text(job, OPT_WORK_DIR);

    if (!given)
        job_set_text(job, OPT_WORK_DIR, reader->directory);
    else if (*given != '/')
        job_set_text(job, OPT_WORK_DIR, text_join(reader->arena, reader->directory, '/', given));
    sbatch_complete_paths(reader->arena, job);
}

bool sbatch_read(struct sbatch_reader *reader, const struct list *words, char *const *environment,
                 const char *script, enum job_origin origin, struct submission *submission)
{
    struct list directives[MAX_COMPONENTS] = {{0}};
    size_t starts[MAX_COMPONENTS];
    size_t in_script;
    size_t in_words;
    struct list rest;

    if (!split_components(reader, words, starts, &in_words, &rest) ||
        !read_directives(reader, script, directives, &in_script))
        return false;
    submission->count = in_words > in_script ? in_words : in_script;
    submission->components = ARENA_NEW(reader->arena, struct job, submission->count);
    for (size_t i = 0; i < submission->count; i++) {
        struct job *const job = &submission->components[i];
        size_t next = 0;
        if (i > 0)
            *job = inherited(job - 1);
        job->origin = origin;
        job->heterogeneous = submission->count > 1;
        if (!sbatch_read_options(reader, &directives[i], &next, job))
            return false;
        if (next < directives[i].count)
            return refuse(reader, "\"%s\" in a #SBATCH line is no option.",
                          directives[i].items[next]);
        if (!read_environment(reader, environment, job) ||
            (i < in_words && !sbatch_read_options(reader, words, &starts[i], job)))
            return false;
        if (reader->quirks.hint_yields_to_sockets &&
            (job->present & OPTIONS_BETWEEN(OPT_SOCKETS_PER_NODE, OPT_CORES_PER_SOCKET)))
            job_set_named(reader->arena, job, "hint", NULL);
        complete_paths(reader, job);
        job_derive_as_client(job);

        const char *const contradiction = job_contradiction(reader->arena, job);
        if (contradiction)
            return refuse(reader, "Slurm refuses this: %s.", contradiction);
        job_settle(reader->arena, job);
    }
    attach_script(reader->arena, submission, script, &rest);
    return true;
}

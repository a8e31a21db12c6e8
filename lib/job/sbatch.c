/* Builds the jobs that sbatch would send, from the options of all its sources. */
#include "job/sbatch.h"

#include <string.h>

#include "job/derive.h"
#include "job/directives.h"
#include "job/moment.h"

/* Like sbatch_option_apply(), but it has the clock, which most spellings of a date need. */
static bool apply_setting(const struct sbatch_reader *reader, const struct setting *setting,
                          struct job *job)
{
    const struct sbatch_option *const option = setting->option;
    int64_t date;

    if (!sbatch_option_apply(reader->arena, job, option->name, setting->value))
        return false;
    if (!option->store || option_table[option->target].kind != KIND_DATE)
        return true;
    if (moment_parse(setting->value, reader->now, &date))
        job_set_number(job, option->target, date);
    return job_has(job, option->target);
}

/* The options that cannot stand beside this one. */
static option_set rivals_of(const struct sbatch_option *option)
{
    static const option_set groups[] = {MEMORY_OPTIONS,
                                        OPTION(OPT_CPUS_PER_TASK) | OPTION(OPT_CPUS_PER_GPU)};

    for (size_t i = 0; i < COUNT_OF(groups); i++)
        if (groups[i] & OPTION(option->target))
            return groups[i] & ~OPTION(option->target);
    return 0;
}

/* Applies the options of one source. They replace their rivals from earlier sources, and conflict
 * with those from this one. */
static bool apply(struct sbatch_reader *reader, const struct settings *settings, struct job *job)
{
    option_set seen = 0;

    for (size_t i = 0; i < settings->count; i++) {
        const struct sbatch_option *const option = settings->items[i].option;
        const char *const value = settings->items[i].value;
        if (!apply_setting(reader, &settings->items[i], job))
            return reader_refuse(reader, "\"%s\" is no value for --%s.", value, option->name);
        if (!option->store)
            continue;

        const option_set rivals = rivals_of(option);
        if (seen & rivals)
            return reader_refuse(reader, "--%s and --%s cannot be given together.", option->name,
                                 option_table[option_first(seen & rivals)].flag);
        job_unset(job, rivals);
        seen |= OPTION(option->target);
    }
    return true;
}

bool sbatch_read_options(struct sbatch_reader *reader, const struct list *words, size_t *next,
                         struct job *job)
{
    struct settings settings = {0};

    return command_line_read(reader, words, next, &settings) && apply(reader, &settings, job);
}

/* Reads the components' options, between colons, and leaves in `rest` the words after the last. */
static bool read_command_line(struct sbatch_reader *reader, const struct list *words,
                              struct components *components, struct list *rest)
{
    size_t next = 0;

    *rest = (struct list){0};
    components->count = 0;
    for (;; next++) {
        if (!components_add(reader, components))
            return false;
        if (!command_line_read(reader, words, &next, &components->settings[components->count - 1]))
            return false;
        if (next == words->count || strcmp(words->items[next], ":") != 0)
            break;
    }
    for (; next < words->count; next++)
        list_add(reader->arena, rest, words->items[next]);
    return true;
}

bool sbatch_find_script(struct sbatch_reader *reader, const struct list *words, struct list *rest)
{
    struct components components;

    return read_command_line(reader, words, &components, rest);
}

/* The value of a variable, or NULL. */
static const char *variable(char *const *environment, const char *name)
{
    for (; environment && *environment; environment++)
        if (text_starts_with(*environment, name) && (*environment)[strlen(name)] == '=')
            return *environment + strlen(name) + 1;
    return NULL;
}

static struct settings read_variables(struct arena *arena, char *const *environment)
{
    struct settings settings = {0};

    for (size_t i = 0; environment && i < sbatch_option_count; i++) {
        const struct sbatch_option *const option = &sbatch_options[i];
        if (!option->variable)
            continue;

        const char *const value =
            variable(environment, text_format(arena, "SBATCH_%s", option->variable));
        if (value)
            *ARENA_PUSH(arena, settings.items, settings.count) = (struct setting){option, value};
    }
    return settings;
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

/* Does what sbatch does between reading a job's options and sending it. */
static bool finish(struct sbatch_reader *reader, struct job *job)
{
    const bool names_sockets =
        job_has(job, OPT_SOCKETS_PER_NODE) || job_has(job, OPT_CORES_PER_SOCKET);

    if (names_sockets && reader->quirks.hint_yields_to_sockets)
        job_set_named(reader->arena, job, "hint", NULL);
    complete_paths(reader, job);
    job_derive_as_client(job);

    const char *const contradiction = job_contradiction(reader->arena, job);
    if (contradiction)
        return reader_refuse(reader, "Slurm refuses this: %s.", contradiction);
    job_settle(reader->arena, job);
    return true;
}

bool sbatch_read(struct sbatch_reader *reader, const struct list *words, char *const *environment,
                 const char *script, enum job_origin origin, struct submission *submission)
{
    const struct settings in_variables = read_variables(reader->arena, environment);
    struct components in_script = {0};
    struct components in_words = {0};
    struct list rest;

    if (!read_command_line(reader, words, &in_words, &rest) ||
        !directives_read(reader, script, &in_script))
        return false;
    submission->count = in_words.count > in_script.count ? in_words.count : in_script.count;
    submission->components = ARENA_NEW(reader->arena, struct job, submission->count);
    for (size_t i = 0; i < submission->count; i++) {
        struct job *const job = &submission->components[i];
        if (i > 0)
            *job = inherited(job - 1);
        job->origin = origin;
        job->heterogeneous = submission->count > 1;
        if (!apply(reader, &in_script.settings[i], job))
            return false;
        if (!apply(reader, &in_variables, job))
            return reader_refuse(reader, "In the SBATCH_* variables: %s", reader->error);
        if (!apply(reader, &in_words.settings[i], job) || !finish(reader, job))
            return false;
    }
    attach_script(reader->arena, submission, script, &rest);
    return true;
}

/* Builds the jobs that sbatch would send, from the options of all its sources. */
#include "job/sbatch.h"

#include <inttypes.h>
#include <string.h>
#include <strings.h>

#include "job/conflicts.h"
#include "job/derive.h"
#include "job/directives.h"
#include "job/environment.h"
#include "job/foreign.h"
#include "job/gres.h"
#include "job/moment.h"
#include "job/numbers.h"
#include "job/ranges.h"
#include "job/values.h"

/* Like sbatch_option_apply(), but it has the clock, which most spellings of a date need. */
static bool apply_setting(const struct sbatch_reader *reader, const struct setting *setting,
                          struct job *job)
{
    const struct sbatch_option *const option = setting->option;
    int64_t date;

    job_set_named(reader->arena, job, option->name, setting->value);
    if (option->store && !option->store(reader->arena, job, option, setting->value))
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

/* An update may send a count of 0, but sbatch takes none. */
static bool is_zero_count(const struct sbatch_option *option, const struct job *job)
{
    const option_set counts =
        OPTIONS_BETWEEN(OPT_TASKS, OPT_CORES_PER_SOCKET) | OPTION(OPT_THREADS_PER_CORE);

    return option->store && (counts & OPTION(option->target)) &&
           job_number(job, option->target, 1) == 0;
}

/* A licence stays, because the plugins count one however it is spelt. */
static const char *without_equals(struct arena *arena, const char *tres)
{
    const struct list entries = list_split(arena, tres, ",");
    struct list kept = {0};

    for (size_t i = 0; i < entries.count; i++)
        if (!strchr(entries.items[i], '=') || strstr(entries.items[i], "license"))
            list_add(arena, &kept, entries.items[i]);
    return list_join(arena, &kept, ",");
}

static bool apply_one(struct sbatch_reader *reader, struct setting setting, struct job *job)
{
    const struct sbatch_option *const option = setting.option;
    const char *const mail_so_far = job_text(job, OPT_MAIL_TYPE);
    const char *const given = setting.value;

    /* A later NONE takes nothing away. */
    if (option->target == OPT_MAIL_TYPE && option->store && mail_so_far &&
        reader->quirks.mail_types_add_up) {
        const char *const more = mail_type_normalize(reader->arena, given);
        if (more)
            setting.value = text_join(reader->arena, mail_so_far, ',', more);
    }
    if (option->store == store_tres_per_task && reader->quirks.ignores_tres_with_equals)
        setting.value = without_equals(reader->arena, given);
    if (apply_setting(reader, &setting, job) && !is_zero_count(option, job)) {
        job_unset(job, rivals_of(option));
        return true;
    }
    return reader_refuse(reader, "%s\"%s\" is not a valid value for --%s.",
                         setting.by_variable ? "In the SBATCH_* variables: " : "", given,
                         option->name);
}

/* The options replace their rivals among those that the job has already. */
static bool apply(struct sbatch_reader *reader, struct settings *settings, struct job *job)
{
    if (!conflicts_resolve(reader, settings))
        return false;
    for (size_t i = 0; i < settings->count; i++)
        if (!apply_one(reader, settings->items[i], job))
            return false;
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

/* A variable turns a flag on if it is empty, "yes" or a number other than 0. */
static bool turns_on(const char *value)
{
    int64_t number;

    return !*value || strcasecmp(value, "yes") == 0 ||
           (integer_parse(value, &number) && number != 0);
}

static void read_variable(struct arena *arena, const struct sbatch_option *option,
                          const char *value, struct settings *settings)
{
    const bool is_flag = option->argument == NO_ARGUMENT || option->target == OPT_REQUEUE;

    if (!value || (is_flag && !turns_on(value)))
        return;
    *ARENA_PUSH(arena, settings->items, settings->count) =
        (struct setting){option, is_flag ? "" : value, .by_variable = true};
}

static struct settings read_variables(struct arena *arena, char *const *environment)
{
    /* Only a variable can give this apart from the count. */
    static const struct sbatch_option switch_wait = {.name = "switch-wait",
                                                     .argument = ARGUMENT,
                                                     .store = store_wait,
                                                     .target = OPT_SWITCH_WAIT};
    struct settings settings = {0};

    read_variable(arena, sbatch_option_find("hint"), variable(environment, "SLURM_HINT"),
                  &settings);
    for (size_t i = 0; environment && i < sbatch_option_count; i++) {
        const struct sbatch_option *const option = &sbatch_options[i];
        if (!option->variable)
            continue;

        const char *const name = text_format(arena, "SBATCH_%s", option->variable);
        read_variable(arena, option, variable(environment, name), &settings);
    }
    read_variable(arena, sbatch_option_find("clusters"), variable(environment, "SLURM_CLUSTERS"),
                  &settings);
    read_variable(arena, &switch_wait, variable(environment, "SBATCH_WAIT4SWITCH"), &settings);
    return settings;
}

static struct list flags_turned_off(struct arena *arena, char *const *environment)
{
    struct list names = {0};

    for (size_t i = 0; environment && i < sbatch_option_count; i++) {
        const struct sbatch_option *const option = &sbatch_options[i];
        if (!option->variable || option->argument != NO_ARGUMENT)
            continue;

        const char *const value =
            variable(environment, text_format(arena, "SBATCH_%s", option->variable));
        if (value && !turns_on(value))
            list_add(arena, &names, option->name);
    }
    return names;
}

/* Whether sbatch forgets the option before it reads the next component of a heterogeneous job. */
static bool is_for_one_component(const struct sbatch_option *option)
{
    static const char *const names[] = {"distribution", "hint", "resv-ports"};
    const option_set shape =
        LAYOUT_OPTIONS & ~(OPTION(OPT_MEMORY_PER_NODE) | OPTION(OPT_PREFER) | OPTION(OPT_EXCLUDE));
    const option_set own = shape | OPTION(OPT_LICENSES) | OPTION(OPT_MAIL_USER) |
                           OPTION(OPT_MAIL_TYPE) | OPTION(OPT_BURST_BUFFER) | OPTION(OPT_NETWORK) |
                           OPTIONS_BETWEEN(OPT_TRES_BIND, OPT_SWITCHES) | OPTION(OPT_SEGMENT) |
                           OPTION(OPT_CONTIGUOUS) | SPEC_OPTIONS;
    const bool is_sites_own = sbatch_option_find(option->name) != option;

    if (option->store)
        return (own & OPTION(option->target)) != 0;
    return is_sites_own ||
           list_has(&(struct list){(const char **)names, COUNT_OF(names)}, option->name);
}

/* What a component takes over from the one before it: the last use of each option that lasts. */
static struct settings inherited(struct arena *arena, const struct settings *before)
{
    struct settings kept = {0};

    for (size_t i = 0; i < before->count; i++) {
        const struct setting *const setting = &before->items[i];
        if (!is_for_one_component(setting->option) &&
            settings_last(before, setting->option->name) == setting)
            *ARENA_PUSH(arena, kept.items, kept.count) = *setting;
    }
    return kept;
}

/* It stays as it is where the client's directory is unknown. */
static const char *full_path(const struct sbatch_reader *reader, const char *path)
{
    return *path == '/' ? path : text_join(reader->arena, reader->directory, '/', path);
}

/* Only the first component carries the script, whichever of them had --wrap. */
static void attach_script(const struct sbatch_reader *reader, const struct submission *submission,
                          const char *script, const struct list *rest)
{
    struct arena *const arena = reader->arena;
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

    job_set_text(job, OPT_WORK_DIR, given ? full_path(reader, given) : reader->directory);
    sbatch_complete_paths(reader->arena, job);
}

static bool resolve_hosts(struct sbatch_reader *reader, struct job *job, enum job_option option,
                          enum host_form form)
{
    const char *const typed = job_text(job, option);

    if (!typed || !reader->resolve_hosts)
        return true;

    const char *const hosts = reader->resolve_hosts(reader->arena, typed, form);
    if (!hosts)
        return reader_refuse(reader, "\"%s\" is neither a list of hosts nor a file that holds one.",
                             typed);
    job_set_text(job, option, hosts);
    return true;
}

/* With --distribution=arbitrary, the list has a host for each task, in their order. */
static bool read_host_lists(struct sbatch_reader *reader, struct job *job)
{
    const char *const distribution = job_named(job, "distribution");
    const bool lists_tasks = distribution && strcasestr(distribution, "arbitrary");

    if (lists_tasks && !job_has(job, OPT_NODELIST))
        return reader_refuse(reader, "--distribution=arbitrary needs --nodelist.");
    if (!resolve_hosts(reader, job, OPT_EXCLUDE, HOSTS_AS_TYPED) ||
        !resolve_hosts(reader, job, OPT_NODELIST, HOSTS_IN_RANGES))
        return false;

    const char *const in_order = job_text(job, OPT_NODELIST);
    if (!resolve_hosts(reader, job, OPT_NODELIST, HOSTS_ONCE))
        return false;
    if (!lists_tasks)
        return true;
    if (job_has(job, OPT_MIN_NODES) && reader->quirks.sends_arbitrary_hosts)
        return reader_refuse(reader,
                             "--nodes and --distribution=arbitrary cannot be given together.");
    if (!job_has(job, OPT_MIN_NODES))
        job_set_number(job, OPT_MIN_NODES, hostlist_size(job_text(job, OPT_NODELIST)));
    if (reader->quirks.sends_arbitrary_hosts)
        job_set_text(job, OPT_NODELIST, in_order);
    if (!job_has(job, OPT_TASKS))
        job_set_number(job, OPT_TASKS, hostlist_size(job_text(job, OPT_NODELIST)));
    return true;
}

/* sbatch binds to each task the GRES that it asks for, unless the job says how they are bound. */
static void bind_gres_to_tasks(struct arena *arena, struct job *job)
{
    const struct gres_list list = job_gres(arena, job, PER_TASK);

    for (size_t i = 0; i < list.count; i++) {
        const char *const name = list.items[i].name;
        const char *const binding = job_text(job, OPT_TRES_BIND);
        if (binding && strstr(binding, name))
            continue;

        const char *const more =
            text_format(arena, "gres/%s:per_task:%" PRId64, name, gres_total(&list, name));
        job_set_text(job, OPT_TRES_BIND, text_join(arena, binding, '+', more));
    }
}

/* What a request for GPUs lacks, or NULL. Releases differ in which of these they let through. */
static const char *gap_in_gpus(struct arena *arena, const struct job *job)
{
    const bool names_gpus = (job->present & OPTIONS_BETWEEN(OPT_GPUS, OPT_GPUS_PER_TASK)) != 0;
    const bool counts_tasks = job_has(job, OPT_TASKS) || job_has(job, OPT_TASKS_PER_NODE);
    const bool sizes_gpus = job_has(job, OPT_CPUS_PER_GPU) || job_has(job, OPT_MEMORY_PER_GPU);
    bool has_any_type = false;

    for (enum gres_scope scope = 0; scope < SCOPE_COUNT; scope++) {
        const struct gres_list list = job_gres(arena, job, scope);
        for (size_t i = 0; i < list.count; i++)
            has_any_type |= gres_is_gpu(&list.items[i]) && !list.items[i].type;
    }
    if (sizes_gpus && !(job->present & GPU_OPTIONS))
        return "CPUs or memory per GPU in a job with no GPU";
    if (job_has(job, OPT_TASKS_PER_GPU) && !names_gpus && !counts_tasks)
        return "--ntasks-per-gpu with neither GPUs nor tasks";
    if (job_has(job, OPT_GPUS_PER_TASK) && !job_has(job, OPT_GPUS) && !counts_tasks)
        return "GPUs per task with neither --gpus nor --ntasks";
    if (has_any_type && job_gpu_type(arena, job))
        return "a mix of GPUs with and without a type";
    return NULL;
}

/* Does what sbatch does between reading a job's options and sending it. */
static bool finish(struct sbatch_reader *reader, struct job *job)
{
    if (!read_host_lists(reader, job))
        return false;
    complete_paths(reader, job);
    bind_gres_to_tasks(reader->arena, job);
    job_set_text(job, OPT_ALLOC_NODE, reader->host);
    job_derive_as_client(job);

    const char *const contradiction = job_contradiction(reader->arena, job);
    if (contradiction)
        return reader_refuse(reader, "Slurm refuses this: %s.", contradiction);

    const char *const gap = gap_in_gpus(reader->arena, job);
    if (gap)
        reader_note(reader, text_format(reader->arena, "Most releases of Slurm refuse %s.", gap));
    job_settle(reader->arena, job);
    return true;
}

/* Where a job's options come from, in the order in which sbatch reads them. */
struct sources {
    const char *script; /* for its #PBS and #BSUB lines; NULL if sbatch reads none */
    struct components directives;
    struct settings variables;
    struct list turned_off; /* the flags that a variable takes away */
    struct components words;
};

static bool ignores_foreign_lines(const struct sources *sources, char *const *environment)
{
    const char *const by_variable = variable(environment, "SBATCH_IGNORE_PBS");

    for (size_t i = 0; i < sources->words.count; i++)
        if (settings_last(&sources->words.settings[i], "ignore-pbs"))
            return true;
    return (by_variable && turns_on(by_variable)) ||
           settings_last(&sources->directives.settings[0], "ignore-pbs");
}

/* Adds all that the sources give to one component. */
static bool gather(struct sbatch_reader *reader, const struct sources *sources, size_t component,
                   struct settings *settings)
{
    settings_append(reader->arena, settings, &sources->directives.settings[component]);
    if (sources->script && !foreign_directives_read(reader, sources->script, settings))
        return false;
    for (size_t i = 0; i < sources->turned_off.count; i++)
        settings_drop(settings, sources->turned_off.items[i]);
    settings_append(reader->arena, settings, &sources->variables);
    settings_append(reader->arena, settings, &sources->words.settings[component]);
    return true;
}

/* sbatch completes a script's name only if it finds the file under the command line's --chdir, and
 * never one that starts with a dot. The script is taken to be where the command was typed. */
static const char *script_path(const struct sbatch_reader *reader, const struct sources *sources,
                               const char *typed)
{
    if (*typed == '.' || settings_last(&sources->words.settings[0], "chdir"))
        return typed;
    return full_path(reader, typed);
}

bool sbatch_read(struct sbatch_reader *reader, const struct list *words, char *const *environment,
                 const char *script, enum job_origin origin, struct submission *submission)
{
    struct sources sources = {.variables = read_variables(reader->arena, environment),
                              .turned_off = flags_turned_off(reader->arena, environment)};
    struct settings settings = {0};
    struct list rest;

    if (!read_command_line(reader, words, &sources.words, &rest) ||
        !directives_read(reader, script, &sources.directives))
        return false;
    if (!ignores_foreign_lines(&sources, environment))
        sources.script = script;

    submission->count =
        (size_t)larger((int64_t)sources.words.count, (int64_t)sources.directives.count);
    submission->components = ARENA_NEW(reader->arena, struct job, submission->count);
    for (size_t i = 0; i < submission->count; i++) {
        struct job *const job = &submission->components[i];

        *job = (struct job){
            .origin = origin, .heterogeneous = submission->count > 1, .component = (int64_t)i};
        settings = inherited(reader->arena, &settings);
        if (!gather(reader, &sources, i, &settings) || !apply(reader, &settings, job) ||
            !finish(reader, job))
            return false;
        if (environment)
            job_export(reader->arena, job, environment);
    }
    attach_script(reader, submission, script, &rest);
    if (origin == ORIGIN_BATCH && rest.count > 0)
        submission->components[0].script_path = script_path(reader, &sources, rest.items[0]);
    return true;
}

#include "plugins/common/client.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#include "job/derive.h"
#include "job/gres.h"
#include "plugins/common/relay.h"

bool slurm_option_isset(struct client_options *options, const char *name);
char *slurm_option_get(struct client_options *options, const char *name);
bool slurm_option_get_next_set(struct client_options *options, char **name, char **value,
                               size_t *state);
int slurm_option_set(struct client_options *options, const char *name, const char *value,
                     bool early);
bool slurm_option_reset(struct client_options *options, const char *name);
bool spank_option_isset(char *name);
char *spank_option_get(char *name);
/* sbatch, the one client with a --wrap, defines it. */
int spank_set_job_env(const char *name, const char *value, int overwrite) __attribute__((weak));

enum {
    MAX_RIVALS = 4
};

/* Of each row a client keeps one, by where it came from, and no call tells us where that was. */
static const char *const rivals[][MAX_RIVALS] = {
    {"mem", "mem-per-cpu", "mem-per-gpu"},
    {"cpus-per-task", "cpus-per-gpu"},
    {"exclusive", "oversubscribe"},
    {"requeue", "no-requeue"},
    {"hint", "threads-per-core"},
    {"hint", "ntasks-per-core"},
    {"hint", "cpu-bind"},
    {"hint", "sockets-per-node"},
    {"hint", "cores-per-socket"},
};

/* Options whose effect on the request depends on the release, the client or slurm.conf. */
static const char *const inscrutable[] = {"core-spec", "external",    "extra-node-info",
                                          "gid",       "nodefile",    "reboot",
                                          "resources", "thread-spec", "uid"};

/* Whether this client is the one that has the option, which must take no argument. */
static bool has_option(struct client_options *options, const char *name)
{
    char *shown = slurm_option_get(options, name);
    const bool has = shown && strcmp(shown, "invalid-context") != 0;

    slurm_xfree((void **)&shown);
    return has;
}

/* The program's name tells nothing: sites rename a client to put a wrapper in its place. */
enum job_origin client_origin(struct client_options *options)
{
    const bool is_srun = has_option(options, "label");

    if (has_option(options, "ignore-pbs"))
        return ORIGIN_BATCH;
    /* srun takes this option from SLURM_JOB_ID too. */
    if (is_srun && slurm_option_isset(options, "jobid"))
        return ORIGIN_STEP;
    if (is_srun || has_option(options, "no-shell"))
        return ORIGIN_INTERACTIVE;
    return ORIGIN_CRON;
}

/* Slurm gives an option's value as it would display it. NULL if the option is not in effect. */
static const char *as_typed(const char *name, const char *shown)
{
    const struct sbatch_option *const option = sbatch_option_find(name);

    if (!shown)
        return NULL;
    if (strcmp(shown, "0?") == 0 && option && option->store &&
        option_table[option->target].kind == KIND_SIZE)
        return "0";
    if (option && option->argument == ARGUMENT)
        return shown;
    if (strcmp(shown, "unset") == 0)
        return NULL;
    if (strcmp(shown, "set") == 0 || strcmp(shown, name) == 0)
        return "";
    return option && option->argument == NO_ARGUMENT ? "" : shown;
}

static size_t count_given(const struct job *job, const char *const names[], size_t count)
{
    size_t given = 0;

    for (size_t i = 0; i < count && names[i]; i++)
        given += job_named(job, names[i]) != NULL;
    return given;
}

static bool has_word(const char *text, const char *word)
{
    return text && strstr(text, word);
}

static bool has_rival_options(const struct job *job)
{
    const bool counts_cpus = job_named(job, "cpus-per-task") || job_named(job, "cpus-per-gpu");

    for (size_t i = 0; i < COUNT_OF(rivals); i++)
        if (count_given(job, rivals[i], MAX_RIVALS) > 1)
            return true;
    return counts_cpus && has_word(job_named(job, "tres-per-task"), "cpu");
}

/* Clients read hosts from files, drop repeats, and count nodes and tasks from them. */
static bool works_on_hosts(const struct job *job)
{
    const char *const hosts = job_text(job, OPT_NODELIST);
    const bool lists_hosts = hosts && strpbrk(hosts, "/{[, ");
    const bool reads_file = has_word(job_text(job, OPT_EXCLUDE), "/") || getenv("SLURM_HOSTFILE");

    return lists_hosts || reads_file || has_word(job_named(job, "distribution"), "arbitrary");
}

static bool is_exact(const struct job *job)
{
    const bool shapes_nodes =
        (job->present & OPTIONS_BETWEEN(OPT_SOCKETS_PER_NODE, OPT_THREADS_PER_CORE)) != 0;
    const bool srun_counts_tasks =
        job->origin == ORIGIN_INTERACTIVE && shapes_nodes && !job_named(job, "ntasks");
    const bool is_inscrutable = count_given(job, inscrutable, COUNT_OF(inscrutable)) > 0;
    const bool tres_is_ignored =
        !TRES_TAKES_EQUALS && has_word(job_named(job, "tres-per-task"), "=");

    return !has_rival_options(job) && !works_on_hosts(job) && !srun_counts_tasks &&
           !is_inscrutable && !tres_is_ignored;
}

static void read_site_options(struct arena *arena, const struct policy *policy, struct job *job)
{
    for (size_t i = 0; i < policy->option_count; i++) {
        char *const name = (char *)policy->options[i].name;
        if (!spank_option_isset(name))
            continue;
        if (policy->options[i].type == TYPE_BOOL)
            job_set_named(arena, job, name, "");
        else
            job_set_named(arena, job, name, host_text_take(arena, spank_option_get(name)));
    }
}

void client_read(struct arena *arena, struct client_options *options, const struct policy *policy,
                 struct client_job *result)
{
    struct job *const job = &result->job;
    char *slurm_name;
    char *slurm_value;

    *result = (struct client_job){.job.origin = client_origin(options), .exact = true};
    for (size_t state = 0; slurm_option_get_next_set(options, &slurm_name, &slurm_value, &state);) {
        const char *const name = host_text_take(arena, slurm_name);
        const char *const value = as_typed(name, host_text_take(arena, slurm_value));
        if (value && !sbatch_option_apply(arena, job, name, value))
            result->exact = false;
    }
    /* scrontab does not send these on. */
    if (job->origin != ORIGIN_CRON)
        read_site_options(arena, policy, job);
    if (job->origin == ORIGIN_STEP)
        job_set_text(job, OPT_PARTITION,
                     host_running_partition(arena, getenv("SLURM_JOB_PARTITION")));
    job_derive_as_client(job);
    result->exact = result->exact && is_exact(job) && !job_contradiction(arena, job);
    job_settle(arena, job);

    result->unknown = (OPTION(OPT_JOB_NAME) | OPTION(OPT_WORK_DIR)) & ~job->present;
    /* It is shown in the user's own time zone and format. */
    if (job_named(job, "begin") || job->origin == ORIGIN_CRON)
        result->unknown |= OPTION(OPT_BEGIN);
    if (job_named(job, "deadline"))
        result->unknown |= OPTION(OPT_DEADLINE);
    /* A client completes paths and bindings after it has called us. Slurm may drop a priority. */
    result->unknown |= sbatch_complete_paths(arena, job) | OPTION(OPT_TRES_BIND) |
                       (job->present & OPTION(OPT_PRIORITY)) | CONTROLLER_OPTIONS;
}

/* NULL takes the option away. */
static void put(struct client_options *options, const char *name, const char *value)
{
    const struct sbatch_option *const option = sbatch_option_find(name);

    /* Some options add to their old value, as --mail-type does. */
    if (slurm_option_isset(options, name))
        slurm_option_reset(options, name);
    if (value)
        slurm_option_set(options, name,
                         *value || (option && option->argument == ARGUMENT) ? value : NULL, true);
}

/* A client stops if it is given two kinds of memory, or of CPU count. */
static bool has_rival(struct client_options *options, const char *name)
{
    for (size_t i = 0; i < COUNT_OF(rivals); i++) {
        bool member = false;
        bool others = false;
        for (size_t j = 0; j < MAX_RIVALS && rivals[i][j]; j++) {
            const bool same = strcmp(rivals[i][j], name) == 0;
            member |= same;
            others |= !same && slurm_option_isset(options, rivals[i][j]);
        }
        if (member && others)
            return true;
    }
    return false;
}

static void put_unless_rival(struct client_options *options, const char *name, const char *value)
{
    if (!value || !has_rival(options, name))
        put(options, name, value);
}

static const char *flag(bool on)
{
    return on ? "" : NULL;
}

static const char *nodes_of(struct arena *arena, const struct job *job)
{
    const int64_t least = job_number(job, OPT_MIN_NODES, 1);

    if (!(job->present & NODE_OPTIONS))
        return NULL;
    return text_format(arena, "%" PRId64 "-%" PRId64, least, job_number(job, OPT_MAX_NODES, least));
}

static const char *begin_of(struct arena *arena, const struct job *job)
{
    if (!job_has(job, OPT_BEGIN))
        return NULL;
    return text_format(arena, "uts%jd", (intmax_t)host_instant(job_number(job, OPT_BEGIN, 0)));
}

/* The options that have no `flag` in the option table. */
static void write_irregular(struct arena *arena, struct client_options *options,
                            const struct job *job, option_set changed)
{
    const int64_t requeue = job_number(job, OPT_REQUEUE, -1);
    const struct {
        option_set options;
        const char *name;
        const char *value;
    } writes[] = {
        {NODE_OPTIONS, "nodes", nodes_of(arena, job)},
        {OPTION(OPT_USE_MIN_NODES), "use-min-nodes", flag(job_number(job, OPT_USE_MIN_NODES, 0))},
        {OPTION(OPT_OVERCOMMIT), "overcommit", flag(job_number(job, OPT_OVERCOMMIT, 0))},
        {OPTION(OPT_HOLD), "hold", flag(job_number(job, OPT_HOLD, 0))},
        {OPTION(OPT_NICE), "nice", job_format(arena, job, OPT_NICE)},
        {OPTION(OPT_BEGIN), "begin", begin_of(arena, job)},
        {OPTION(OPT_SHARING), "oversubscribe", NULL},
        {OPTION(OPT_SHARING), "exclusive", job_format(arena, job, OPT_SHARING)},
        {OPTION(OPT_REQUEUE), requeue == 0 ? "requeue" : "no-requeue", NULL},
        {OPTION(OPT_REQUEUE), requeue == 0 ? "no-requeue" : "requeue", flag(requeue >= 0)},
    };

    for (size_t i = 0; i < COUNT_OF(writes); i++)
        if (changed & writes[i].options)
            put(options, writes[i].name, writes[i].value);
}

static void write_regular(struct arena *arena, struct client_options *options,
                          const struct job *job, option_set changed)
{
    FOR_EACH_OPTION (option, changed) {
        const char *value = job_format(arena, job, option);

        if (option_table[option].kind == KIND_FLAG)
            value = flag(job_number(job, option, 0));
        if (option_table[option].flag)
            put_unless_rival(options, option_table[option].flag, value);
    }
}

/* The options that a rule wrote by their long names, and that a job holds only in part. */
static option_set written_in_full(const struct job *job, const struct named_option *end)
{
    const option_set held_in_part = OPTION(OPT_SWITCHES) | OPTION(OPT_DELAY_BOOT) |
                                    OPTION(OPT_TRES_BIND) | OPTION(OPT_IMMEDIATE);
    option_set written = 0;

    for (const struct named_option *option = job->named; option != end; option = option->older) {
        const struct sbatch_option *const known = sbatch_option_find(option->name);
        if (known && known->store)
            written |= OPTION(known->target);
    }
    return written & held_in_part;
}

static void write_named(struct client_options *options, const struct job *job,
                        const struct named_option *end)
{
    for (const struct named_option *option = job->named; option != end; option = option->older) {
        const char *const value = job_named(job, option->name);
        put_unless_rival(options, option->name, value);
        /* sbatch has made its script by now, so the job_submit plugin makes it again. */
        if (value && strcmp(option->name, "wrap") == 0 && spank_set_job_env)
            spank_set_job_env(WRAP_VARIABLE, value, 1);
    }
}

void client_write(struct arena *arena, struct client_options *options, const struct job *before,
                  const struct verdict *verdict)
{
    const option_set per_node = OPTION(OPT_GRES) | OPTION(OPT_GPUS_PER_NODE);
    const struct job *const job = &verdict->job;
    option_set changed = verdict->changed & ~written_in_full(job, before->named) &
                         ~sbatch_unsent_options(job->origin);

    /* The user may have given the GPUs in either. */
    if (changed & per_node)
        changed |= per_node;
    /* What goes comes first, so that it is no rival to what takes its place. */
    write_regular(arena, options, job, changed & ~job->present);
    write_named(options, job, before->named);
    write_regular(arena, options, job, changed & job->present);
    write_irregular(arena, options, job, changed);
}

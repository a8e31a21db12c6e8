/* cli_filter/policy: runs the client's rules, and refuses what the controller is sure to refuse.
 * Whatever goes wrong here, the job goes on to the controller. */
#include <grp.h>
#include <pwd.h>
#include <unistd.h>

#include "job/environment.h"
#include "plugins/cli_filter/notes.h"
#include "plugins/common/client.h"
#include "plugins/common/local_policy.h"
#include "plugins/common/quirks.h"

EXPORTED const char plugin_name[] = "Site policy";
EXPORTED const char plugin_type[] = "cli_filter/policy";
EXPORTED const uint32_t plugin_version = SLURM_VERSION_NUMBER;

struct filter {
    struct arena arena;
    struct client_options *options;
    int component;
    const struct policy *policy;
    struct client_job request;
    bool refused;
};

static void add_groups(struct arena *arena, struct context *context)
{
    const int room = getgroups(0, NULL);
    gid_t *const gids = ARENA_NEW(arena, gid_t, (size_t)larger(room, 0) + 1);
    const int count = getgroups(room, gids + 1) + 1;

    gids[0] = getgid();
    for (int i = 0; i < count; i++) {
        const struct group *const group = getgrgid(gids[i]);
        if (group)
            list_add_new(arena, &context->groups, text_clone(arena, group->gr_name));
        if (group && i == 0)
            context->group = context->groups.items[0];
    }
    context->unknown &= ~(unsigned)FACT_GROUPS;
}

/* Then it judges each job again, by a view of the cluster that a client does not have. */
static bool controller_has_plugin(struct arena *arena)
{
    const struct list plugins = list_split(arena, slurm_conf.job_submit_plugins, ",");

    return list_has(&plugins, "policy") || list_has(&plugins, "job_submit/policy");
}

/* What the controller is sure to see the same way. */
static struct context context_of(struct filter *filter)
{
    const struct job *const job = &filter->request.job;
    const bool reads_user = (filter->policy->facts_used & FACT_USER) != 0;
    const struct passwd *const user = reads_user ? getpwuid(getuid()) : NULL;
    struct context context = {
        .unknown = FACT_GROUPS | FACT_DEFAULT_ACCOUNT | FACT_DEFAULT_QOS | FACT_DEFAULT_PARTITION |
                   FACT_TIME_ZONE | FACT_ENVIRONMENT,
        .unknown_options = filter->request.unknown,
        .now = host_now(),
        .uid = getuid(),
        .quirks = quirks_of_this_release(),
    };

    if (user)
        context.user = text_clone(&filter->arena, user->pw_name);
    else
        context.unknown |= FACT_USER;
    if (job->origin == ORIGIN_BATCH || job->origin == ORIGIN_CRON)
        context.unknown |= FACT_SCRIPT;
    if (controller_has_plugin(&filter->arena))
        context.unknown |= FACT_CLUSTER;
    return context;
}

/* Good enough for advice: this machine's time zone and variables, and the policy's own default
 * partition. */
static struct context likely_context_of(struct filter *filter)
{
    struct context context = context_of(filter);

    context.trace = true;
    context.unknown &= ~(unsigned)(FACT_TIME_ZONE | FACT_ENVIRONMENT);
    context.unknown_options &= ~filter->request.job.present;
    if (filter->policy->default_partition && !job_has(&filter->request.job, OPT_RESERVATION)) {
        context.default_partition = filter->policy->default_partition;
        context.unknown &= ~(unsigned)FACT_DEFAULT_PARTITION;
    }
    if (filter->policy->facts_used & FACT_GROUPS)
        add_groups(&filter->arena, &context);
    return context;
}

static void print(const struct filter *filter, void (*log)(const char *format, ...),
                  struct list lines)
{
    for (size_t i = 0; i < lines.count; i++)
        if (filter->component > 0)
            log("%d: %s", filter->component, lines.items[i]);
        else
            log("%s", lines.items[i]);
}

/* Programs that read sbatch's output have been broken by notes. */
static bool person_is_watching(const struct job *job)
{
    return job->origin != ORIGIN_CRON && !job_named(job, "quiet") && !job_named(job, "parsable") &&
           isatty(STDOUT_FILENO) && isatty(STDERR_FILENO);
}

static void read_request(struct filter *filter)
{
    client_read(&filter->arena, filter->options, filter->policy, &filter->request);
    filter->request.job.heterogeneous = filter->component > 0;
    job_export(&filter->arena, &filter->request.job, environ);
}

static void run_client_rules(struct filter *filter)
{
    struct arena *const arena = &filter->arena;
    const struct job *const job = &filter->request.job;
    const struct context context = likely_context_of(filter);
    struct verdict verdict;

    policy_judge_at_client(arena, filter->policy, job, &context, &verdict);
    filter->refused = verdict.refused;
    print(filter, verdict.refused ? slurm_error : slurm_info,
          verdict_lines(arena, filter->policy, &verdict));

    const bool is_rewritten = verdict.changed || verdict.job.named != job->named;
    if (verdict.refused || !is_rewritten)
        return;
    if (person_is_watching(job))
        print(filter, slurm_info, notes_of(arena, filter->policy, job, &verdict));
    client_write(arena, filter->options, job, &verdict);
    read_request(filter);
}

/* The warnings of an accepted job are left to the controller, which sends them anyway. */
static void refuse_if_certain(struct filter *filter)
{
    struct arena *const arena = &filter->arena;
    const struct context context = context_of(filter);
    struct job job = filter->request.job;
    struct verdict verdict;
    struct verdict as_component;

    job_unset(&job, context.unknown_options);
    policy_judge(arena, filter->policy, &job, &context, &verdict);
    if (!verdict.refused)
        return;
    /* Nothing tells the first component that others follow, and --test-only sends each alone. */
    job.heterogeneous = !job.heterogeneous;
    policy_judge(arena, filter->policy, &job, &context, &as_component);
    if (!as_component.refused)
        return;
    filter->refused = true;
    print(filter, slurm_error, verdict_lines(arena, filter->policy, &verdict));
}

static void tell_of_changes(struct filter *filter)
{
    const struct job *const job = &filter->request.job;
    struct context context = likely_context_of(filter);
    struct verdict verdict;

    context.no_advice = true;
    policy_judge(&filter->arena, filter->policy, job, &context, &verdict);
    print(filter, slurm_info, notes_of(&filter->arena, filter->policy, job, &verdict));
}

static bool is_for_another_cluster(const struct job *job)
{
    const char *const plural = job_named(job, "clusters");
    const char *const clusters = plural ? plural : job_named(job, "cluster");

    return clusters && !text_equal(clusters, slurm_conf.cluster_name);
}

static void filter_job(void *data)
{
    struct filter *const filter = data;
    const bool is_step = client_origin(filter->options) == ORIGIN_STEP;

    filter->policy = local_policy_load(&filter->arena);
    if (!filter->policy || (is_step && !filter->policy->has_step_rules))
        return;
    read_request(filter);
    if (is_for_another_cluster(&filter->request.job))
        return;
    if (filter->policy->has_client_rules)
        run_client_rules(filter);
    if (filter->refused || is_step || !filter->request.exact ||
        is_for_another_cluster(&filter->request.job))
        return;
    refuse_if_certain(filter);
    if (!filter->refused && person_is_watching(&filter->request.job))
        tell_of_changes(filter);
}

EXPORTED int cli_filter_p_pre_submit(struct client_options *options, int component)
{
    struct filter filter = {.options = options, .component = component};

    arena_try(&filter.arena, filter_job, &filter);
    arena_free(&filter.arena);
    return filter.refused ? SLURM_ERROR : SLURM_SUCCESS;
}

/* Slurm requires the other two. */

EXPORTED int cli_filter_p_setup_defaults(struct client_options *options, bool early)
{
    (void)options;
    (void)early;
    return SLURM_SUCCESS;
}

EXPORTED void cli_filter_p_post_submit(int component, uint32_t job_id, uint32_t step_id)
{
    (void)component;
    (void)job_id;
    (void)step_id;
}

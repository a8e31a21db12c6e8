/* spolicy replay: what a policy would have done to past jobs. */
#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "report.h"
#include "tools/spolicy/common/command.h"
#include "tools/spolicy/common/progress.h"

struct replay {
    struct arena *arena;
    const char *path;
    const char *old_path;
    struct source where;
    bool csv;
    bool json;
    struct trace trace;
    struct partition_alias *aliases;

    const struct policy *policy;
    const struct policy *old_policy; /* NULL without --against */
    const struct cluster *snapshot;  /* NULL without --snapshot */
    const struct expression *condition;
    const struct table *condition_columns;
    bool condition_failed;
    struct tally *tally;
    bool wrote_header;

    struct progress progress;
};

static void name_bad_line(struct replay *replay, struct arena *scratch, const struct trace_job *job)
{
    if (++replay->tally->bad_lines > MAX_NAMED)
        return;
    progress_clear(&replay->progress);
    fprintf(stderr, "%s:%zu: %s: %s\n", shown(scratch, replay->path), job->line,
            paint(scratch, stderr, YELLOW, "skipped"), job->problem);
}

static void name_loss(struct replay *replay, struct arena *scratch, const struct trace_job *job)
{
    if (++replay->tally->partly_read > MAX_NAMED)
        return;
    progress_clear(&replay->progress);
    fprintf(stderr, "%s:%zu: %s: %s\n", shown(scratch, replay->path), job->line,
            paint(scratch, stderr, YELLOW, "read in part"), job->loss);
}

static bool is_named_by(const struct policy *policy, const char *partition)
{
    return policy && (site_partition(&policy->site, partition)->name ||
                      text_equal(policy->default_partition, partition));
}

static bool names_partition(void *data, const char *name)
{
    const struct replay *const replay = data;

    return is_named_by(replay->policy, name) || is_named_by(replay->old_policy, name) ||
           cluster_partition(replay->snapshot, name);
}

/* The condition's columns depend on the trace's format, so it is compiled at the first job. */
static bool compile_condition(struct replay *replay, const struct table *columns)
{
    struct diagnostic error = {0};

    replay->condition_columns = columns;
    replay->condition =
        policy_condition(replay->arena, replay->policy, &replay->where, columns, &error);
    replay->condition_failed = !replay->condition;
    if (replay->condition_failed)
        print_diagnostic(replay->arena, stderr, "error", &error);
    return replay->condition;
}

static bool is_wanted(const struct replay *replay, struct arena *scratch,
                      const struct trace_job *traced)
{
    struct job job;
    struct context context;

    if (!replay->condition)
        return true;
    judge_prepare(replay->policy, replay->snapshot, traced, &job, &context);
    context.trace = false;
    return policy_condition_holds(scratch, replay->policy, replay->condition, &job, &context,
                                  traced->row);
}

static void note_partition(const struct replay *replay, struct arena *scratch, const char *name)
{
    const struct site *const site = &replay->policy->site;
    struct list *const unlisted = &replay->tally->unlisted_partitions;

    replay->tally->in_default_partition += !name;
    if (name && site->partition_count > 0 && unlisted->count < MAX_NAMED &&
        !site_partition(site, name)->name && !strchr(name, ',') &&
        !list_has(unlisted, shown(scratch, name)))
        list_add(replay->arena, unlisted, shown(replay->arena, name));
}

static void write_csv_header(struct replay *replay)
{
    if (replay->csv && !replay->wrote_header)
        report_csv_header(replay->old_policy);
    replay->wrote_header = true;
}

static void replay_job(struct replay *replay, struct arena *scratch, const struct trace_job *job)
{
    const struct outcome *now = NULL;
    const struct outcome *before = NULL;

    if (job->is_as_made || job->lacks_resources || job_has(&job->job, OPT_TASKS)) {
        now = judge_job(scratch, replay->policy, replay->snapshot, job);
        if (replay->old_policy)
            before = judge_job(scratch, replay->old_policy, replay->snapshot, job);
        tally_job(replay->tally, job, now, before);
        if (!job->is_as_made && !job->lacks_partition)
            note_partition(replay, scratch, job_text(&job->job, OPT_PARTITION));
    } else {
        replay->tally->sizeless++;
    }
    write_csv_header(replay);
    if (replay->csv && (!replay->old_policy || (before && outcomes_differ(now, before))))
        report_csv_row(scratch, replay->policy, job, now, before);
}

static bool visit(void *data, struct arena *scratch, const struct trace_job *job)
{
    struct replay *const replay = data;

    progress_step(&replay->progress, scratch, replay->trace.bytes_read);
    if (job->loss)
        name_loss(replay, scratch, job);
    if (job->problem)
        name_bad_line(replay, scratch, job);
    else if (replay->where.text && job->columns != replay->condition_columns &&
             !compile_condition(replay, job->columns))
        return false;
    else if (is_wanted(replay, scratch, job))
        replay_job(replay, scratch, job);
    else
        replay->tally->filtered++;
    return !replay->csv || !ferror(stdout);
}

static enum exit_status add_aliases(struct replay *replay, const char *map)
{
    struct arena *const arena = replay->arena;
    const struct list pairs = list_split(arena, map, ",");

    for (size_t i = 0; i < pairs.count; i++) {
        const struct list sides = list_split(arena, pairs.items[i], "=");
        if (sides.count != 2)
            return fail("--partition-map takes pairs such as 10=standard,4=large, not \"%s\".",
                        shown(arena, pairs.items[i]));
        *ARENA_PUSH(arena, replay->aliases, replay->trace.alias_count) =
            (struct partition_alias){sides.items[0], sides.items[1]};
    }
    replay->trace.aliases = replay->aliases;
    return EXIT_GOOD;
}

/* Several conditions must all hold. */
static void add_condition(struct replay *replay, const char *text)
{
    if (replay->where.text)
        text = text_format(replay->arena, "(%s) and (%s)", replay->where.text, text);
    replay->where = (struct source){"--where", text, strlen(text)};
}

static enum exit_status read_options(struct replay *replay, const struct invocation *invocation)
{
    static const struct option options[] = {{"against", required_argument, NULL, 'a'},
                                            {"csv", no_argument, NULL, 'c'},
                                            {"format", required_argument, NULL, 'f'},
                                            {"json", no_argument, NULL, 'j'},
                                            {"partition-map", required_argument, NULL, 'p'},
                                            {"where", required_argument, NULL, 'w'},
                                            {0}};

    for (int c; (c = getopt_long(invocation->argc, invocation->argv, "", options, NULL)) != -1;) {
        switch (c) {
        case 'a':
            replay->old_path = optarg;
            break;
        case 'c':
            replay->csv = true;
            break;
        case 'f':
            replay->trace.format = optarg;
            break;
        case 'j':
            replay->json = true;
            break;
        case 'p':
            if (add_aliases(replay, optarg) != EXIT_GOOD)
                return EXIT_USAGE;
            break;
        case 'w':
            add_condition(replay, optarg);
            break;
        default:
            return fail_usage(invocation);
        }
    }
    if (replay->csv && replay->json)
        return fail("Choose one of --csv and --json.");
    if (invocation->argc - optind > 1 || (optind == invocation->argc && isatty(STDIN_FILENO)))
        return fail("replay takes one trace, or - for standard input.");
    if (optind < invocation->argc)
        replay->path = invocation->argv[optind];
    return EXIT_GOOD;
}

static bool open_trace(struct replay *replay)
{
    const bool piped = strcmp(replay->path, "-") == 0;
    struct stat status;

    replay->trace.descriptor = piped ? dup(STDIN_FILENO) : open(replay->path, O_RDONLY | O_CLOEXEC);
    if (replay->trace.descriptor < 0)
        return false;
    if (piped)
        replay->path = "standard input";
    if (fstat(replay->trace.descriptor, &status) == 0 && S_ISREG(status.st_mode))
        replay->progress.total_bytes = status.st_size;
    if (!(replay->csv && isatty(STDOUT_FILENO)))
        progress_start(&replay->progress, "jobs");
    return true;
}

static enum exit_status finish(struct replay *replay, const char *error)
{
    struct tally *const tally = replay->tally;
    const char *const path = shown(replay->arena, replay->path);
    const bool read_a_job = tally->judged.jobs + tally->sizeless + tally->filtered > 0;

    progress_clear(&replay->progress);
    if (tally->bad_lines > MAX_NAMED)
        fprintf(stderr, "%s: %" PRId64 " more lines were skipped.\n", path,
                tally->bad_lines - MAX_NAMED);
    if (!read_a_job && (error || tally->bad_lines > 0))
        return fail("%s: %s", path, error ? error : "No line of it could be read as a job.");
    tally->steps = replay->trace.steps;
    tally->updates = replay->trace.updates;
    tally_finish(tally);
    write_csv_header(replay);
    if (replay->json)
        report_json(tally);
    else if (!replay->csv)
        report_text(tally, replay->policy);
    if (error)
        return fail("%s: %s The report covers only the jobs before that.", path, error);

    const int64_t findings = tally->against ? tally->newly_rejected.jobs +
                                                  tally->newly_accepted.jobs + tally->altered.jobs
                                            : tally->rejected.jobs;
    return findings > 0 ? EXIT_FINDINGS : EXIT_GOOD;
}

static enum exit_status run(const struct invocation *invocation)
{
    struct arena *const arena = invocation->arena;
    struct replay replay = {
        .arena = arena,
        .path = "-",
        .snapshot = invocation->snapshot,
        .trace = {.time_format = getenv("SLURM_TIME_FORMAT"),
                  .visit = visit,
                  .names_partition = names_partition,
                  .data = &replay},
    };

    if (read_options(&replay, invocation) != EXIT_GOOD ||
        !(replay.policy = load_usable_policy(arena, invocation->policy_path)))
        return EXIT_USAGE;
    if (replay.old_path) {
        replay.old_policy = load_usable_policy(arena, replay.old_path);
        if (!replay.old_policy)
            return EXIT_USAGE;
    }
    replay.tally = tally_new(arena, replay.old_policy);
    if (!open_trace(&replay))
        return fail("%s: %s.", shown(arena, replay.path), strerror(errno));

    const char *const error = trace_read(arena, &replay.trace);
    return replay.condition_failed ? EXIT_USAGE : finish(&replay, error);
}

const struct command replay_command = {
    "replay",
    "judge past jobs from sacct or a workload log",
    "Usage: spolicy replay [OPTION]... TRACE\n"
    "Judge each job of a trace, and report the jobs, users and core-hours that each rule affects.\n"
    "TRACE is sacct's output, a Standard Workload Format log or the controller's journal,\n"
    "plain or gzipped, or - for standard input. The exit status is 1 if a job is refused or, with\n"
    "--against, is treated differently.\n\n"
    "  --against OLD        show only what differs from the policy OLD\n"
    "  --where CONDITION    judge only these jobs. It may read the rules' fields, and job, user,\n"
    "                       group, submit, elapsed, state and cluster (in SWF: status and queue;\n"
    "                       in a journal: submit and verdict)\n"
    "  --partition-map MAP  name the trace's partitions, as in 10=standard,4=large\n"
    "  --format COLUMNS     the columns of sacct output that has no header\n"
    "  --csv                print a row for each job\n"
    "  --json               print the report as JSON\n\n"
    "Examples:\n"
    "  sacct -aXP -S now-30days -o JobID,User,Account,QOS,Partition,Submit,Elapsed,Timelimit,\\\n"
    "ReqTRES,AllocTRES > month.sacct\n"
    "  spolicy replay month.sacct\n"
    "  spolicy -c new.yaml replay --against /etc/slurm/policy.yaml --csv month.sacct\n"
    "  spolicy replay --partition-map 10=standard,4=large --where 'user != 204' curie.swf.gz\n",
    run,
};

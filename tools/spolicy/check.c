/* spolicy check: does the policy load, and does it look right? */
#include <pwd.h>
#include <unistd.h>

#include "tools/spolicy/live/cluster.h"
#include "tools/spolicy/live/compare.h"

static json_object *diagnostics_json(const struct diagnostic *diagnostics, size_t count)
{
    json_object *const array = json_object_new_array();

    for (size_t i = 0; i < count; i++) {
        json_object *const object = json_object_new_object();
        json_add_place(object, diagnostics[i].place);
        json_object_object_add(object, "message", json_text(diagnostics[i].message));
        json_object_array_add(array, object);
    }
    return array;
}

static struct list policy_notes(struct arena *arena, const struct policy *policy)
{
    struct list notes = {0};

    if (policy->error.message)
        return notes;
    if (policy->mode == MODE_AUDIT)
        list_add(arena, &notes,
                 "The mode is audit, so nothing is enforced: no job is refused or changed.");
    for (size_t i = 0; i < policy_rule_count(policy); i++)
        if (policy_rule(policy, i)->at_client)
            list_add(
                arena, &notes,
                text_format(arena,
                            "Rule %s runs at the client, so it is advice that a user can bypass.",
                            policy_rule(policy, i)->name));
    return notes;
}

/* What check has found. */
struct report {
    const struct policy *policy;
    const struct diagnostic *warnings;
    size_t warning_count;
    struct list notes;
    struct list differences;
    const char *compared_with; /* the subject of a sentence; NULL if nothing was compared */
};

static bool is_good(const struct report *report)
{
    return !report->policy->error.message && report->differences.count == 0;
}

static void print_json(const struct report *report)
{
    const struct policy *const policy = report->policy;
    const size_t error_count = policy->error.message ? 1 : 0;
    json_object *const object = json_object_new_object();

    json_object_object_add(object, "ok", json_object_new_boolean(is_good(report)));
    json_object_object_add(object, "errors", diagnostics_json(&policy->error, error_count));
    json_object_object_add(object, "warnings",
                           diagnostics_json(report->warnings, report->warning_count));
    json_object_object_add(object, "notes", json_list(&report->notes));
    json_object_object_add(object, "differences", json_list(&report->differences));
    json_print(object);
}

static const char *counted(struct arena *arena, size_t count, const char *noun)
{
    return text_format(arena, "%zu %s%s", count, noun, plural((int64_t)count));
}

static void print_plain(struct arena *arena, const struct report *report)
{
    const struct policy *const policy = report->policy;

    if (policy->error.message) {
        print_diagnostic(arena, stderr, "error", &policy->error);
        return;
    }
    for (size_t i = 0; i < report->warning_count; i++)
        print_diagnostic(arena, stderr, "warning", &report->warnings[i]);
    for (size_t i = 0; i < report->notes.count; i++)
        printf("note: %s\n", report->notes.items[i]);
    for (size_t i = 0; i < report->differences.count; i++)
        printf("%s %s\n", paint(arena, stdout, RED, "differs:"), report->differences.items[i]);

    printf("%s loads: %s, %s, %s.", policy->sources[0]->path,
           counted(arena, policy->site.partition_count, "partition"),
           counted(arena, policy_rule_count(policy), "rule"),
           counted(arena, policy->test_count, "test"));
    if (report->compared_with && is_good(report))
        printf(" %s agrees with it.", report->compared_with);
    putchar('\n');
}

/* With no cluster to ask, SlurmUser is taken to have its usual name. */
static uid_t likely_slurm_user(void)
{
    const struct passwd *const entry = getpwnam("slurm");

    return entry ? entry->pw_uid : 0;
}

/* The controller refuses files that others can write. That is an error in its own files, and only a
 * warning in a draft. */
static const struct policy *load_as_controller(struct arena *arena, const char *path, bool is_draft)
{
    return load_policy_with(arena, (struct load_options){.path = path,
                                                         .check_owners = !is_draft,
                                                         .warn_of_owners = is_draft,
                                                         .trusted_uid = slurm_user()});
}

/* Returns false, having said why, if Slurm cannot be asked. */
static bool check_live(const struct invocation *invocation, const char *path, bool is_draft,
                       struct report *report)
{
    struct comparison comparison = {.arena = invocation->arena,
                                    .cluster = cluster_get_with_names(invocation),
                                    .notes = report->notes};

    if (!comparison.cluster)
        return false;
    report->compared_with = "The snapshot";
    if (!invocation->snapshot) {
        report->compared_with = "The running Slurm";
        report->policy = load_as_controller(invocation->arena, path, is_draft);
        comparison.slurm_conf = slurm_conf_path();
    }
    if (report->policy->error.message)
        return true;

    comparison.policy = report->policy;
    compare(&comparison);
    report->notes = comparison.notes;
    report->differences = comparison.differences;
    return true;
}

static enum exit_status run(const struct invocation *invocation)
{
    static const struct option options[] = {
        {"json", no_argument, NULL, 'j'}, {"live", no_argument, NULL, 'l'}, {0}};
    struct arena *const arena = invocation->arena;
    struct report report = {0};
    bool json = false;
    bool live = false;

    for (int option;
         (option = getopt_long(invocation->argc, invocation->argv, "", options, NULL)) != -1;) {
        if (option == '?')
            return fail_usage(invocation);
        json |= option == 'j';
        live |= option == 'l';
    }
    if (invocation->argc - optind > 1)
        return fail("check takes one policy.");

    const bool has_argument = optind < invocation->argc;
    const char *const path = has_argument ? invocation->argv[optind] : invocation->policy_path;
    report.policy = load_policy_with(
        arena, (struct load_options){
                   .path = path, .warn_of_owners = true, .trusted_uid = likely_slurm_user()});
    report.notes = policy_notes(arena, report.policy);
    if (live && !report.policy->error.message &&
        !check_live(invocation, path, has_argument || invocation->names_policy, &report))
        return EXIT_USAGE;

    if (!report.policy->error.message)
        report.warnings =
            policy_warnings_on(arena, report.policy, date_now(), &report.warning_count);
    if (json)
        print_json(&report);
    else
        print_plain(arena, &report);
    /* A policy that is not there has no errors: it is no policy. */
    if (report.policy->error.message && access(report.policy->watched.items[0], R_OK) != 0)
        return EXIT_USAGE;
    return is_good(&report) ? EXIT_GOOD : EXIT_FINDINGS;
}

const struct command check_command = {
    "check",
    "load the policy, and report its errors and warnings",
    "Usage: spolicy check [--live] [--json] [POLICY]\n"
    "Load the policy as the controller would. Exit 1 for an error; warnings alone exit 0.\n\n"
    "  --live  also list where the running Slurm disagrees with it, and exit 1 if it does;\n"
    "          advice comes as notes, which leave the exit status alone\n"
    "  --json  print JSON\n\n"
    "Examples:\n"
    "  spolicy check new.yaml && mv new.yaml /etc/slurm/policy.yaml\n"
    "  spolicy check --live\n",
    run,
};

/* spolicy check: does the policy load, and does it look right? */
#include <unistd.h>

#include "tools/spolicy/live/live.h"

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

static struct list client_rule_notes(struct arena *arena, const struct policy *policy)
{
    struct list notes = {0};

    for (size_t i = 0; !policy->error.message && i < policy_rule_count(policy); i++)
        if (policy_rule(policy, i)->at_client)
            list_add(
                arena, &notes,
                text_format(arena,
                            "Rule %s runs at the client, so it is advice that a user can bypass.",
                            policy_rule(policy, i)->name));
    return notes;
}

static void print_json(const struct policy *policy, const struct list *notes,
                       const struct list *differences)
{
    const bool broken = policy->error.message != NULL;
    json_object *const object = json_object_new_object();

    json_object_object_add(object, "ok",
                           json_object_new_boolean(!broken && differences->count == 0));
    json_object_object_add(object, "errors", diagnostics_json(&policy->error, broken));
    json_object_object_add(object, "warnings",
                           diagnostics_json(policy->warnings, policy->warning_count));
    json_object_object_add(object, "notes", json_list(notes));
    json_object_object_add(object, "differences", json_list(differences));
    json_print(object);
}

static void print_plain(struct arena *arena, const struct policy *policy, const struct list *notes,
                        const struct list *differences, bool live)
{
    if (policy->error.message) {
        print_diagnostic(arena, stderr, "error", &policy->error);
        return;
    }
    for (size_t i = 0; i < policy->warning_count; i++)
        print_diagnostic(arena, stderr, "warning", &policy->warnings[i]);
    for (size_t i = 0; i < notes->count; i++)
        printf("note: %s\n", notes->items[i]);
    for (size_t i = 0; i < differences->count; i++)
        printf("%s %s\n", paint(arena, stdout, RED, "differs:"), differences->items[i]);

    const int64_t partitions = (int64_t)policy->site.partition_count;
    const int64_t rules = (int64_t)policy_rule_count(policy);
    const int64_t tests = (int64_t)policy->test_count;
    printf("%s loads: %d partition%s, %d rule%s, %d test%s.%s\n", policy->sources[0]->path,
           (int)partitions, plural(partitions), (int)rules, plural(rules), (int)tests,
           plural(tests),
           live && differences->count == 0 ? " The running Slurm agrees with it." : "");
}

static enum exit_status run(const struct invocation *invocation)
{
    static const struct option options[] = {
        {"json", no_argument, NULL, 'j'}, {"live", no_argument, NULL, 'l'}, {0}};
    struct arena *const arena = invocation->arena;
    struct list differences = {0};
    bool json = false;
    bool live = false;

    for (int option;
         (option = getopt_long(invocation->argc, invocation->argv, "", options, NULL)) != -1;) {
        if (option == '?')
            return fail_usage(invocation);
        *(option == 'j' ? &json : &live) = true;
    }
    if (invocation->argc - optind > 1)
        return fail("check takes one policy.");

    const struct policy *const policy = load_policy(
        arena, optind < invocation->argc ? invocation->argv[optind] : invocation->policy_path);
    const struct list notes = client_rule_notes(arena, policy);
    if (live && !policy->error.message && live_compare(arena, policy, &differences) == EXIT_USAGE)
        return EXIT_USAGE;
    if (json)
        print_json(policy, &notes, &differences);
    else
        print_plain(arena, policy, &notes, &differences, live);
    /* A policy that is not there has no errors: it is no policy. */
    if (policy->error.message && access(policy->watched.items[0], R_OK) != 0)
        return EXIT_USAGE;
    return policy->error.message || differences.count > 0 ? EXIT_FINDINGS : EXIT_GOOD;
}

const struct command check_command = {
    "check",
    "load the policy, and report its errors and warnings",
    "Usage: spolicy check [--live] [--json] [POLICY]\n"
    "Load the policy as the controller would. Exit 1 for an error; warnings alone exit 0.\n\n"
    "  --live  also list where the running Slurm disagrees with it, and exit 1 if it does\n"
    "  --json  print JSON\n\n"
    "Examples:\n"
    "  spolicy check new.yaml && mv new.yaml /etc/slurm/policy.yaml\n"
    "  spolicy check --live\n",
    run,
};

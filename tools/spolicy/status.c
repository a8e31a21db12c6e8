/* spolicy status: what the controller has in force, and whether the files on disk are that. */
#include <errno.h>
#include <glob.h>
#include <inttypes.h>
#include <time.h>
#include <unistd.h>

#include "journal/digest.h"
#include "journal/entry.h"
#include "journal/jsonl.h"
#include "plugins/common/host.h"
#include "plugins/watch/status_file.h"
#include "tools/spolicy/common/sheet.h"
#include "tools/spolicy/live/cluster.h"

enum {
    /* A status file that is older is from a controller that has stopped, or lost the plugin. */
    STALE_STATUS_S = 6 * STATUS_FILE_INTERVAL_S,
    STALE_VIEW_S = 180,
    /* A controller that has only just started needs a moment to write its first. */
    FIRST_STATUS_TRIES = 20,
    TRY_PAUSE_US = 100 * 1000,
    MAX_LISTED_FILES = 10
};

struct controller {
    const char *host;
    const char *text; /* of its status file */
    const struct jsonl_value *state;
};

struct inspection {
    struct arena *arena;
    const char *folder;        /* StateSaveLocation */
    const struct policy *disk; /* as the files are now */
    struct controller *controllers;
    size_t controller_count;
    const char *unreadable; /* why some status file could not be read */
    struct list problems;
};

#define PROBLEM(inspection, ...)                                                                   \
    list_add_new((inspection)->arena, &(inspection)->problems,                                     \
                 text_printable((inspection)->arena,                                               \
                                text_format((inspection)->arena, __VA_ARGS__), SIZE_MAX))

static const char *text_at(const struct jsonl_value *object, const char *key)
{
    const struct jsonl_value *const member = jsonl_get(object, key);

    return member ? member->text : NULL;
}

/* 0 if there is none. */
static int64_t number_at(const struct jsonl_value *object, const char *key)
{
    const struct jsonl_value *const member = jsonl_get(object, key);

    return member ? member->number : 0;
}

static void read_status_file(struct inspection *inspection, const char *path)
{
    struct arena *const arena = inspection->arena;
    const char *const text = read_file(arena, path).text;

    if (!text) {
        inspection->unreadable = strerror(errno);
        return;
    }

    const struct jsonl_value *const state = jsonl_parse(arena, text_clone(arena, text));
    if (number_at(state, "version") != STATUS_FILE_VERSION)
        inspection->unreadable = "It is damaged, or from another release of spolicy";
    else if (time(NULL) - number_at(state, "written_at") <= STALE_STATUS_S)
        *ARENA_PUSH(arena, inspection->controllers, inspection->controller_count) =
            (struct controller){shown(arena, strrchr(path, '/') + 1 + strlen(STATUS_FILE_PREFIX)),
                                text, state};
}

static void find_controllers(struct inspection *inspection)
{
    const char *const pattern =
        text_format(inspection->arena, "%s/" STATUS_FILE_PREFIX "*", inspection->folder);
    glob_t found = {0};

    if (access(inspection->folder, R_OK | X_OK) != 0) {
        inspection->unreadable = strerror(errno);
        return;
    }
    glob(pattern, 0, NULL, &found);
    for (size_t i = 0; i < found.gl_pathc; i++)
        read_status_file(inspection, found.gl_pathv[i]);
    globfree(&found);
}

static void await_controllers(struct inspection *inspection)
{
    for (int tries = 0; tries < FIRST_STATUS_TRIES; tries++) {
        find_controllers(inspection);
        if (inspection->controller_count > 0 || inspection->unreadable)
            return;
        usleep(TRY_PAUSE_US);
    }
}

/* The policy with that digest, from the last-good copy. NULL if it cannot be had. */
static const struct policy *load_copy(const struct inspection *inspection, const char *path,
                                      const char *digest)
{
    struct arena *const arena = inspection->arena;
    const struct source copy =
        read_file(arena, text_format(arena, "%s/spolicy_last_good", inspection->folder));

    if (!copy.text || !path)
        return NULL;

    const struct policy *const policy = policy_load_into(
        arena,
        &(struct load_options){.path = path, .packed = copy.text, .packed_length = copy.length});
    return !policy->error.message && text_equal(policy_digest(arena, policy), digest) ? policy
                                                                                      : NULL;
}

/* A file's name within the folder of the policy's main file, which may be another with -c. */
static const char *relative(const char *path, const char *main_path)
{
    const char *const slash = strrchr(main_path, '/');
    const size_t folder = slash ? (size_t)(slash - main_path) + 1 : 0;

    return strncmp(path, main_path, folder) == 0 ? path + folder : path;
}

static const struct source *source_named(const struct policy *policy, const char *name)
{
    for (size_t i = 0; policy && i < policy->source_count; i++)
        if (text_equal(relative(policy->sources[i]->path, policy->sources[0]->path), name))
            return policy->sources[i];
    return NULL;
}

static void report_edit(struct inspection *inspection, const struct source *now,
                        const struct source *before)
{
    size_t offset = 0;

    if (!before) {
        PROBLEM(inspection, "%s: It differs from what is in force.", now->path);
        return;
    }
    while (now->text[offset] && now->text[offset] == before->text[offset])
        offset++;
    PROBLEM(inspection, "%s:%zu: From this line on, it differs from what is in force.", now->path,
            place_at(now, offset).line);
}

static void compare_files(struct inspection *inspection, const struct jsonl_value *in_force)
{
    struct arena *const arena = inspection->arena;
    const struct policy *const disk = inspection->disk;
    const struct jsonl_value *const files = jsonl_get(in_force, "files");
    const char *const main_path = text_at(jsonl_first(files), "path");
    const struct policy *const copy = load_copy(inspection, main_path, text_at(in_force, "digest"));
    const char *const main_on_disk = disk->sources[0]->path;
    struct list names = {0};

    FOR_EACH_JSONL (file, main_path ? files : NULL) {
        const char *const path = text_at(file, "path");
        if (!path)
            continue;

        const char *const name = relative(path, main_path);
        const struct source *const now =
            names.count == 0 ? disk->sources[0] : source_named(disk, name);
        if (!now)
            PROBLEM(inspection, "%s: It is in force, but no longer part of the policy.", path);
        else if (!text_equal(source_digest(arena, now), text_at(file, "digest")))
            report_edit(inspection, now, source_named(copy, name));
        list_add(arena, &names, name);
    }
    for (size_t i = 1; i < disk->source_count; i++)
        if (!list_has(&names, relative(disk->sources[i]->path, main_on_disk)))
            PROBLEM(inspection, "%s:1: This file is not in force.", disk->sources[i]->path);
}

static void check_output(struct inspection *inspection, const struct controller *controller,
                         const char *key)
{
    const struct jsonl_value *const output = jsonl_get(controller->state, key);

    if (text_at(output, "problem") && text_at(output, "path"))
        PROBLEM(inspection, "%s: %s cannot write the %s. %s", text_at(output, "path"),
                controller->host, key, text_at(output, "problem"));
}

static void check_controller(struct inspection *inspection, const struct controller *controller)
{
    const struct jsonl_value *const state = controller->state;
    const struct jsonl_value *const in_force = jsonl_get(state, "policy");
    const struct policy *const disk = inspection->disk;
    const bool can_compare = in_force && !disk->error.message;
    const char *const load_error = text_at(state, "load_error");

    if (load_error)
        PROBLEM(inspection, "%s", load_error);
    if (!in_force)
        PROBLEM(inspection, "No policy is in force on %s, so only operators can submit jobs.",
                controller->host);
    if (can_compare &&
        !text_equal(policy_digest(inspection->arena, disk), text_at(in_force, "digest")))
        compare_files(inspection, in_force);
    if (number_at(state, "view_age_seconds") > STALE_VIEW_S && inspection->controller_count == 1)
        PROBLEM(inspection, "The plugin's copy of Slurm's nodes and partitions is stale. See "
                            "slurmctld's log for why.");
    check_output(inspection, controller, "journal");
    check_output(inspection, controller, "metrics");
}

/* A witness in the wrong place, or with nothing to do, would look like agreement. */
static void check_witness(struct inspection *inspection, const struct list *plugins,
                          const struct controller *controller)
{
    const struct jsonl_value *const state = controller->state;
    const bool audits = text_equal(text_at(jsonl_get(state, "policy"), "mode"), "audit");

    if (!list_has(plugins, "policy_witness"))
        return;
    if (!text_equal(plugins->items[0], "policy") || plugins->count < 3 ||
        !text_equal(plugins->items[plugins->count - 1], "policy_witness"))
        PROBLEM(inspection, "JobSubmitPlugins must start with policy and end with policy_witness, "
                            "with the script between them.");
    else if (!number_at(state, "witness"))
        PROBLEM(inspection, "The witness did not start. See slurmctld's log for why.");
    else if (!audits || !jsonl_get(state, "journal"))
        PROBLEM(inspection, "The witness records nothing without \"mode: audit\" and a journal.");
}

static void print_row(const char *label, const char *text)
{
    printf("%-11s%s\n", label, text);
}

static const char *moment_format(struct arena *arena, int64_t instant)
{
    const char *const text = journal_date_format(arena, host_date((time_t)instant));

    return text ? text : "an unknown time";
}

static const char *shown_at(struct arena *arena, const struct jsonl_value *object, const char *key)
{
    return text_at(object, key) ? shown(arena, text_at(object, key)) : "?";
}

static void print_policy(struct arena *arena, const struct jsonl_value *policy)
{
    size_t count = 0;

    print_row("Policy", shown_at(arena, policy, "digest"));
    print_row("Mode", shown_at(arena, policy, "mode"));
    print_row("Loaded",
              text_format(arena, "%s%s", moment_format(arena, number_at(policy, "loaded_at")),
                          number_at(policy, "from_copy") ? ", from the last-good copy" : ""));
    FOR_EACH_JSONL (file, jsonl_get(policy, "files"))
        if (++count <= MAX_LISTED_FILES)
            print_row(count == 1 ? "Files" : "", shown_at(arena, file, "path"));
    if (count > MAX_LISTED_FILES)
        print_row("", text_format(arena, "and %zu more", count - MAX_LISTED_FILES));
}

static void print_controller(struct arena *arena, const struct controller *controller)
{
    const struct jsonl_value *const state = controller->state;
    const struct jsonl_value *const journal = jsonl_get(state, "journal");
    const struct jsonl_value *const metrics = jsonl_get(state, "metrics");
    const struct jsonl_value *const view_age = jsonl_get(state, "view_age_seconds");

    print_row("Controller", controller->host);
    if (jsonl_get(state, "policy"))
        print_policy(arena, jsonl_get(state, "policy"));
    print_row("View",
              view_age ? text_format(arena, "%" PRId64 " s old", view_age->number) : "none yet");
    print_row("Journal",
              journal ? text_format(arena,
                                    "%s (%" PRId64 " written, %" PRId64 " waiting, %" PRId64
                                    " dropped)",
                                    shown_at(arena, journal, "path"), number_at(journal, "written"),
                                    number_at(journal, "waiting"), number_at(journal, "dropped"))
                      : "none");
    print_row("Metrics", metrics ? shown_at(arena, metrics, "path") : "none");
    if (number_at(state, "witness"))
        print_row("Witness", "loaded");
    putchar('\n');
}

static void print_text(const struct inspection *inspection)
{
    for (size_t i = 0; i < inspection->controller_count; i++)
        print_controller(inspection->arena, &inspection->controllers[i]);
    for (size_t i = 0; i < inspection->problems.count; i++)
        printf("%s %s\n", paint(inspection->arena, stdout, RED, "Problem:"),
               inspection->problems.items[i]);
    if (inspection->problems.count == 0)
        puts(paint(inspection->arena, stdout, GREEN, "The files on disk are in force."));
}

static void print_json(const struct inspection *inspection)
{
    json_object *const object = json_object_new_object();
    json_object *const controllers = json_object_new_object();

    for (size_t i = 0; i < inspection->controller_count; i++)
        json_object_object_add(controllers, inspection->controllers[i].host,
                               json_tokener_parse(inspection->controllers[i].text));
    json_object_object_add(object, "ok", json_object_new_boolean(inspection->problems.count == 0));
    json_object_object_add(object, "problems", json_list(&inspection->problems));
    json_object_object_add(object, "controllers", controllers);
    json_print(object);
}

/* Returns false, having said why, if the controller's state cannot be had. */
static bool inspect(struct inspection *inspection, const struct list *plugins)
{
    const struct diagnostic *const error = &inspection->disk->error;

    if (error->message)
        PROBLEM(inspection, "%s: %s", place_format(inspection->arena, error->place),
                error->message);
    if (!list_has(plugins, "policy")) {
        PROBLEM(inspection, "No policy is in force, as JobSubmitPlugins lacks \"policy\".");
        return true;
    }
    await_controllers(inspection);
    if (inspection->controller_count == 0) {
        fail("Cannot read the plugin's status in %s: %s. Run this on the controller, as root or "
             "SlurmUser.",
             shown(inspection->arena, inspection->folder),
             inspection->unreadable ? inspection->unreadable : "None is up to date");
        return false;
    }
    for (size_t i = 0; i < inspection->controller_count; i++) {
        check_controller(inspection, &inspection->controllers[i]);
        check_witness(inspection, plugins, &inspection->controllers[i]);
    }
    return true;
}

static enum exit_status run(const struct invocation *invocation)
{
    static const struct option options[] = {{"json", no_argument, NULL, 'j'}, {0}};
    struct inspection inspection = {.arena = invocation->arena};
    bool json = false;

    for (int c; (c = getopt_long(invocation->argc, invocation->argv, "", options, NULL)) != -1;) {
        if (c != 'j')
            return fail_usage(invocation);
        json = true;
    }
    if (optind < invocation->argc)
        return fail("status takes no argument. To compare another policy, give it with -c.");
    if (invocation->snapshot)
        return fail("status asks the running controller, so it takes no --snapshot.");

    const struct cluster *const cluster = cluster_get(invocation);
    if (!cluster)
        return EXIT_USAGE;
    inspection.folder = slurm_conf.state_save_location;
    inspection.disk = load_policy(invocation->arena, invocation->policy_path);
    if (!inspect(&inspection, &cluster->job_submit_plugins))
        return EXIT_USAGE;
    if (json)
        print_json(&inspection);
    else
        print_text(&inspection);
    return inspection.problems.count > 0 ? EXIT_FINDINGS : EXIT_GOOD;
}

const struct command status_command = {
    "status",
    "say which policy the controller has in force",
    "Usage: spolicy status [--json]\n"
    "Say what the controller has in force: the files, their digest, when they were loaded, the\n"
    "mode, and how long ago it read Slurm's nodes and partitions. Run it on the controller.\n"
    "The exit status is 1 if the files on disk are broken or are not those in force, or if the\n"
    "plugin has a problem, such as a journal that cannot be written.\n\n"
    "  --json  print the same as JSON\n\n"
    "Examples:\n"
    "  spolicy status\n"
    "  spolicy -c checkout/policy.yaml status\n",
    run,
};

#include <glob.h>
#include <string.h>
#include <strings.h>

#include "compare.h"

enum {
    MAX_INCLUDE_DEPTH = 8
};

/* A plugin that runs after the policy can change what it judged, but these change no job. */
static void advise_of_later_plugins(struct comparison *comparison)
{
    static const char *harmless[] = {"policy", "policy_witness", "logging", "require_timelimit",
                                     "throttle"};
    const struct list *const plugins = &comparison->cluster->job_submit_plugins;
    bool is_later = false;

    for (size_t i = 0; i < plugins->count; i++) {
        const char *const name = plugins->items[i];
        if (is_later && !list_has(&(struct list){harmless, COUNT_OF(harmless)}, name))
            advise(comparison,
                   "JobSubmitPlugins runs \"%s\" after \"policy\", so it can undo the policy. To "
                   "enforce the policy, put \"policy\" last.",
                   name);
        is_later |= text_equal(name, "policy");
    }
}

static bool loads_spank(struct arena *arena, const char *beside, const char *pattern, int depth);

static bool file_loads_spank(struct arena *arena, const char *path, int depth)
{
    const struct list lines = list_split(arena, read_file(arena, path).text, "\n");

    for (size_t i = 0; i < lines.count; i++) {
        const struct list words = list_split(arena, lines.items[i], " \t");
        if (words.count < 2 || *words.items[0] == '#')
            continue;

        const bool is_include = strcasecmp(words.items[0], "include") == 0;
        if (is_include && loads_spank(arena, path, words.items[1], depth + 1))
            return true;
        if (!is_include && text_glob("*spank_policy.so", words.items[1]))
            return true;
    }
    return false;
}

static void release_files(void *files)
{
    globfree(files);
}

/* `pattern` names plugstack files, relative to the folder of `beside`. */
static bool loads_spank(struct arena *arena, const char *beside, const char *pattern, int depth)
{
    const char *const slash = strrchr(beside, '/');
    glob_t *const files = ARENA_NEW(arena, glob_t, 1);

    if (*pattern != '/' && slash)
        pattern = text_format(arena, "%.*s/%s", (int)(slash - beside), beside, pattern);
    arena_defer(arena, release_files, files);
    glob(pattern, 0, NULL, files);
    for (size_t i = 0; i < files->gl_pathc && depth < MAX_INCLUDE_DEPTH; i++)
        if (file_loads_spank(arena, files->gl_pathv[i], depth))
            return true;
    return false;
}

static bool row_needs_spank(const struct partition *row)
{
    return row->env_count > 0 || row->modules_at_runtime;
}

static bool needs_spank(const struct policy *policy)
{
    for (size_t i = 0; i < policy->site.partition_count; i++)
        if (row_needs_spank(&policy->site.partitions[i]))
            return true;
    return policy->option_count > 0 || row_needs_spank(&policy->site.defaults);
}

void compare_plugins(struct comparison *comparison)
{
    const struct cluster *const cluster = comparison->cluster;
    const char *const plugstack = cluster->plugstack ? cluster->plugstack : "plugstack.conf";

    if (!list_has(&cluster->job_submit_plugins, "policy"))
        differ(comparison, "JobSubmitPlugins lacks \"policy\", so nothing is enforced.");
    advise_of_later_plugins(comparison);
    if (comparison->policy->has_client_rules && !list_has(&cluster->cli_filter_plugins, "policy"))
        differ(comparison, "CliFilterPlugins lacks \"policy\", so the rules marked \"at: client\" "
                           "do not run.");
    /* Without a slurm.conf here, there is no plugstack.conf to read either. */
    if (comparison->slurm_conf && needs_spank(comparison->policy) &&
        !loads_spank(comparison->arena, comparison->slurm_conf, plugstack, 0))
        differ(comparison, "plugstack.conf lacks spank_policy.so, which the policy's options, env "
                           "and enforce_at_runtime need.");
}

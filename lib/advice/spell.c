/* Writes a change to a job as options to add to its command, where the last of a name holds. */
#include "advice/search.h"

/* NULL if the option has no flag of its own. */
static const char *spell_option(struct arena *arena, const struct job *job, enum job_option option)
{
    const char *const value = job_has(job, option) ? job_format(arena, job, option) : "";

    if (option == OPT_MIN_NODES)
        return text_format(arena, "--nodes=%s", value);
    if (option == OPT_SHARING)
        return job_is_exclusive(job) ? "--exclusive" : "--exclusive=user";
    if (option_table[option].flag)
        return text_format(arena, "--%s=%s", option_table[option].flag, value);
    return NULL;
}

struct list spell_options(struct arena *arena, const struct job *asked, const struct job *wanted,
                          option_set restated)
{
    /* Only a constraint can be taken back, by an empty one. */
    option_set changed =
        job_differences(asked, wanted) & (wanted->present | OPTION(OPT_CONSTRAINT));
    struct list options = {0};

    changed |= restated & wanted->present;
    if (changed & NODE_OPTIONS)
        changed |= OPTION(OPT_MIN_NODES);

    /* The user's GPUs per node may be in --gres, which does not mix with --gpus-per-node. So --gres
     * is given anew without them. To srun, --gres=none would mean a step with no GPU. */
    if (changed & OPTION(OPT_GPUS_PER_NODE)) {
        const char *const other_gres = job_text(wanted, OPT_GRES);

        if (asked->origin != ORIGIN_BATCH)
            return options;
        list_add(arena, &options,
                 text_format(arena, "--gres=%s", other_gres ? other_gres : "none"));
    }
    FOR_EACH_OPTION (option, changed) {
        const char *const word = spell_option(arena, wanted, option);
        if (word)
            list_add(arena, &options, word);
    }
    return options;
}

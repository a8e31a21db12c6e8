#include "plugins/cli_filter/notes.h"

#include <string.h>

enum {
    MAX_VALUE_BYTES = 200
};

/* Any other option goes by its name in the option table. */
static const struct {
    const char *label;
    const char *before;
    const char *after;
} wordings[OPTION_COUNT] = {
    [OPT_MEMORY_PER_NODE] = {"memory", "", " per node"},
    [OPT_MEMORY_PER_CPU] = {"memory", "", " per CPU"},
    [OPT_MEMORY_PER_GPU] = {"memory", "", " per GPU"},
    [OPT_MIN_NODES] = {"nodes", "at least ", ""},
    [OPT_MAX_NODES] = {"nodes", "at most ", ""},
};

static const char *label_of(struct arena *arena, enum job_option option)
{
    char *const label = text_clone(arena, option_table[option].name);

    for (char *gap = label; (gap = strchr(gap, '_'));)
        *gap = ' ';
    return label;
}

static const char *change_of(struct arena *arena, const struct policy *policy,
                             const struct reason *reason, const struct job *job,
                             enum job_option option)
{
    const struct partition *const partition = site_partition(&policy->site, reason->partition);

    if (!job_has(job, option))
        return text_format(arena, "%s: none", label_of(arena, option));

    const char *const value =
        text_printable(arena, job_format(arena, job, option), MAX_VALUE_BYTES);
    /* A site speaks of cores, and where a core is one CPU the two amounts are the same. */
    if (option == OPT_MEMORY_PER_CPU &&
        job_number(job, option, 0) == partition->default_memory_per_core_mib)
        return text_format(arena, "memory: %s per core", value);
    if (!wordings[option].label)
        return text_format(arena, "%s: %s", label_of(arena, option), value);
    return text_format(arena, "%s: %s%s%s", wordings[option].label, wordings[option].before, value,
                       wordings[option].after);
}

/* Whether a rule that could not be judged here might rewrite the job. */
static bool may_change_otherwise(const struct policy *policy, const struct verdict *verdict)
{
    for (size_t i = 0; i < policy_rule_count(policy); i++) {
        const struct rule_summary *const rule = policy_rule(policy, i);
        if (!rule->refusal && !rule->warning && list_has(&verdict->unchecked, rule->name))
            return true;
    }
    return false;
}

static const char *named_change(struct arena *arena, const char *value)
{
    if (!value)
        return "removed";
    if (!*value)
        return "added";
    return text_printable(arena, value, MAX_VALUE_BYTES);
}

/* The options that only a client has. */
static void add_named(struct arena *arena, const struct job *job, const struct named_option *end,
                      struct list *notes)
{
    for (const struct named_option *option = job->named; option != end; option = option->older) {
        const struct sbatch_option *const known = sbatch_option_find(option->name);
        if (!known || !known->store)
            list_add_new(arena, notes,
                         text_format(arena, "--%s: %s, by the site's rules", option->name,
                                     named_change(arena, job_named(job, option->name))));
    }
}

/* NULL if nothing changed the option. */
static const struct reason *last_reason(const struct verdict *verdict, enum job_option option)
{
    for (size_t i = verdict->reason_count; i-- > 0;)
        if (verdict->reasons[i].changed & OPTION(option))
            return &verdict->reasons[i];
    return NULL;
}

static const char *cause_of(struct arena *arena, const struct reason *reason)
{
    if (reason->note)
        return reason->note;
    return text_format(arena, "by the rule %s", reason->rule);
}

struct list notes_of(struct arena *arena, const struct policy *policy, const struct job *before,
                     const struct verdict *verdict)
{
    const struct job *const job = &verdict->job;
    const char *const doubt = may_change_otherwise(policy, verdict) ? " (probably)" : "";
    option_set worth_telling = verdict->changed & ~OPTION(OPT_USE_MIN_NODES);
    struct list notes = {0};

    /* It goes without saying that one kind of memory replaces another. */
    if (job->present & MEMORY_OPTIONS)
        worth_telling &= ~(MEMORY_OPTIONS & ~job->present);
    FOR_EACH_OPTION (option, worth_telling) {
        const struct reason *const reason = last_reason(verdict, option);
        if (reason)
            list_add(arena, &notes,
                     text_format(arena, "%s, %s%s", change_of(arena, policy, reason, job, option),
                                 cause_of(arena, reason), doubt));
    }
    if (!verdict->refused)
        add_named(arena, job, before->named, &notes);
    return notes;
}

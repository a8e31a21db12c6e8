/* The front door: load a policy, judge jobs by it (verdict.h), free it.
 *
 * A loaded policy never changes, so any number of threads may judge by it at once. */
#ifndef SPOLICY_POLICY_H
#define SPOLICY_POLICY_H

#include <sys/types.h>

#include "job/sbatch.h"
#include "judge/update.h"
#include "rules/mention.h"
#include "verdict.h"

/* A value that a test expects of a field. */
struct expectation {
    const char *name;
    const struct expression *actual;
    struct value value;
};

/* One entry of `tests:`. */
struct policy_test {
    struct place place;
    const char *name;
    const char *submit;
    size_t command; /* an index into command_names */
    const char *script;
    char *const *environment; /* of the submitting shell: NAME=VALUE, up to a NULL */
    const char *update;       /* scontrol's fields. The expectations are then about the update. */
    const char *user;
    struct list groups;
    const char *default_account;
    const char *alloc_node;
    const char *default_qos;
    int64_t date; /* 0 for now */
    bool accepts;
    struct list rejects; /* rules that must be among those that refuse it; may be none */
    bool checks_warnings;
    struct list warnings; /* exactly the rules that warn */
    const char *advice;   /* the Try: line's options */
    const char *message;  /* words that some finding must hold */
    const struct expectation *expectations;
    size_t expectation_count;
};

/* Everything in it belongs to its arena. A text that the policy leaves out is NULL. */
struct policy {
    struct arena arena;
    const char *cluster;
    const char *help;
    const char *default_partition;
    const char *journal; /* full paths of files that the controller writes */
    const char *metrics;
    enum mode mode;
    struct site site;
    const struct rulebook *rules;
    const struct site_option *options;
    const struct sbatch_option *option_syntax; /* the same options, for a struct sbatch_reader */
    size_t option_count;
    const struct policy_test *tests;
    size_t test_count;

    /* enum fact: those that expressions and exemptions read. A context needs `now` in any case, for
     * the rules' own dates. */
    unsigned facts_used;
    option_set options_in_rules; /* those that a rule reads, writes or freezes */
    option_set options_used;     /* an update of no other option needs judging */
    struct list client_options;  /* long options that client rules read by name */
    bool has_client_rules;
    bool has_step_rules;
    /* What rules name of Slurm's: each once, where it first stands, sorted by kind and name. */
    const struct mention *mentions;
    size_t mention_count;

    const struct source **sources; /* every file that was read, policy.yaml first */
    size_t source_count;
    struct list watched; /* the paths whose change calls for a reload: files and policy.d */
    const struct diagnostic *warnings;
    size_t warning_count;

    /* Set if the policy did not load. Then only `watched` may be used. */
    struct diagnostic error;
    bool error_may_pass; /* a file could not be read, so the same files may load another time */
};

/* Where a policy comes from, and how far its files are trusted. */
struct load_options {
    const char *path; /* of policy.yaml */
    /* If not NULL, the files come from this result of policy_pack() and the disk is not read. */
    const char *packed;
    size_t packed_length;
    /* Refuse what the controller would: files that anyone but root and `trusted_uid` can write, or
     * that `trusted_uid` cannot read. With `warn_of_owners` instead, they only get a warning. */
    bool check_owners;
    bool warn_of_owners;
    uid_t trusted_uid; /* SlurmUser */
};

/* Returns NULL only if memory ran out. Look at `error.message` first. */
struct policy *policy_load(const struct load_options *options);
/* Takes NULL. */
void policy_free(struct policy *policy);
/* Loads a policy that is freed with the arena. Runs inside arena_try(). */
const struct policy *policy_load_into(struct arena *arena, const struct load_options *options);

/* All of the policy's files in one string of *length bytes: the last-good copy. */
const char *policy_pack(struct arena *arena, const struct policy *policy, size_t *length);

/* The policy's *count warnings on that date: its own, and one for each rule and exception that has
 * run out. The policy must have loaded. */
const struct diagnostic *policy_warnings_on(struct arena *arena, const struct policy *policy,
                                            int64_t now, size_t *count);

/* The rules, in the order in which they run. */
size_t policy_rule_count(const struct policy *policy);
const struct rule_summary *policy_rule(const struct policy *policy, size_t index);

#endif

/* What a rule or a built-in check has to say about a job. */
#ifndef SPOLICY_SITE_FINDING_H
#define SPOLICY_SITE_FINDING_H

#include "site/site.h"

/* What a finding of each enum mode is called: "reject", "warn", "audit". */
extern const char *const level_names[MODE_AUDIT + 1];

/* The refusals that are no rule's and no check's. No rule can have one of their names. */
enum own_refusal {
    REFUSAL_REQUEST, /* it is past a limit of ours, or cannot be read */
    REFUSAL_NO_POLICY,
    REFUSAL_NO_IDENTITY,
    REFUSAL_GRES_SYNTAX,
    REFUSAL_OPERATOR_ONLY,
    REFUSAL_RESUBMIT,
    OWN_REFUSAL_COUNT
};
extern const char *const own_refusals[OWN_REFUSAL_COUNT];

/* Which of Slurm's error codes fits a refusal. */
enum refusal_code {
    CODE_DENIED,
    CODE_TIME,
    CODE_NODES,
    CODE_CPUS,
    CODE_TASKS,
    CODE_MEMORY,
    CODE_GRES,
    CODE_PARTITION,
    CODE_ACCOUNT,
    CODE_QOS,
    CODE_FEATURE,
    CODE_LICENSES,
    CODE_WCKEY,
    CODE_RESERVATION,
    CODE_NODE_CONFIG,
    CODE_ARRAY,
    CODE_TOO_LONG,
    CODE_LIMIT,
    CODE_COUNT
};
extern const char *const refusal_code_names[CODE_COUNT];

/* A value that a condition read. */
struct evidence {
    const char *name;
    const char *value; /* NULL for no value */
    double number;     /* its size, if it has one; else NAN */
    option_set given;  /* for given(x), the options that x stands for */
};

struct finding {
    const char *rule;
    enum mode level;
    enum refusal_code code;
    const char *message;   /* one printable line, without the rule's name */
    const char *partition; /* of the candidate that it is about; may be NULL */
    enum check_id check;   /* CHECK_COUNT for a rule */
    int64_t amount;        /* how much was asked, to tell whether an update makes it worse */
    const char *advice;    /* a rule's own `try` */
    bool repeats_slurm;    /* the limit that is broken only repeats one of Slurm's */
    bool left_to_slurm;    /* it explains a refusal that Slurm is about to make */
    const struct evidence *evidence;
    size_t evidence_count;
};

enum {
    MAX_FINDINGS = 256 /* in one verdict */
};

struct findings {
    struct finding *items;
    size_t count;
};

/* Whether any of them is enforced. */
bool findings_refuse(const struct findings *findings);

/* The first that is, or NULL. */
const struct finding *findings_first_refusal(const struct findings *findings);

/* Adds those of `more` that say something new, up to MAX_FINDINGS in all. */
void findings_add_new(struct arena *arena, struct findings *findings, const struct findings *more);

/* Adds a copy of the finding, and returns it. */
struct finding *findings_add(struct arena *arena, struct findings *findings,
                             const struct finding *finding);

/* Adds a refusal of the request as such, which is no rule's or check's, and returns it. */
struct finding *findings_refuse_request(struct arena *arena, struct findings *findings,
                                        enum refusal_code code, const char *message);

/* A rule that fired, or a default or a rewrite that changed the job. */
struct reason {
    const char *rule; /* or the check that the default or rewrite serves */
    const char *partition;
    const char *note; /* the words of a default or rewrite: "the nextgen default" */
    option_set changed;
    const struct evidence *evidence;
    size_t evidence_count;
};

/* A copy with at most so many findings of each rule at each level. */
struct findings findings_first_of_each_rule(struct arena *arena, const struct findings *findings,
                                            size_t most);

#endif

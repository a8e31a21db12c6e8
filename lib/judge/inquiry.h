/* Judging a request one partition at a time, and making one job of the results. */
#ifndef SPOLICY_JUDGE_INQUIRY_H
#define SPOLICY_JUDGE_INQUIRY_H

#include "policy.h"
#include "rules/rule.h"

enum {
    MAX_MEMBERS =
        256, /* the partitions tried for one request, those that rules send it to included */
    MAX_JOB_GRES = 16,  /* entries in all of its options */
    MAX_STEPS = 300000, /* the work that a request may add to the policy's own: see scope_spend() */
    MAX_PROBES = 256    /* the trials spent on advice */
};

/* One member of a partition list, or one that a rule has sent the job to. */
struct member {
    struct trial trial;
    struct scope scope;
    struct outcome outcome;
    size_t first_rule;
    struct job ruled; /* after the rules, before the tables */
    bool refused;
};

/* One request, judged once in each of its partitions. */
struct inquiry {
    struct hearing hearing;
    const struct policy *policy;
    struct arena *arena;
    bool at_client; /* only the client's rules run, and no tables */
    const char *default_partition;
    bool list_changed;
    size_t members_tried;
    struct member **members;
    size_t member_count;
};

void inquiry_start(struct inquiry *inquiry, struct arena *arena, const struct policy *policy,
                   const struct job *job, const struct context *context);

/* The job's partitions, or else the default one, if that is known. */
struct list asked_partitions(struct arena *arena, const struct job *job,
                             const struct context *context);

/* Adds a finding for each limit on a request that the hearing's job is past. */
void check_request(const struct inquiry *inquiry, struct findings *findings);

/* Judges the hearing's job. All of the verdict is filled in but the advice. */
void inquiry_judge(struct inquiry *inquiry, struct verdict *verdict);

/* Runs the rules and the tables for each partition, and fills in the inquiry's members. */
void members_judge(struct inquiry *inquiry);

/* Whether the member accepts *job with no change beyond narrowing, which is then made in *job. */
bool member_lives_with(struct inquiry *inquiry, const struct member *member, struct job *job);

/* A refusal that is no rule's or check's. */
void add_request_finding(struct arena *arena, struct findings *findings, enum refusal_code code,
                         const char *message);

/* The options for a Try: line, proven to cure the refusal, or NULL. */
const char *find_advice(const struct inquiry *inquiry);

#endif

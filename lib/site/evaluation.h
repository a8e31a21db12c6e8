/* One request on its way to a verdict: what all of its candidates share.
 * lib/judge/pipeline.c starts an evaluation and takes it through each stage. */
#ifndef SPOLICY_SITE_EVALUATION_H
#define SPOLICY_SITE_EVALUATION_H

#include "site/constraint.h"
#include "site/context.h"
#include "site/finding.h"
#include "site/job_log.h"
#include "site/shared_work.h"

/* Each request has an allowance of work, counted in steps of about 10 ns. */
enum {
    MAX_STEPS = 300000, /* what a request may add to the cost of the policy itself */
    STEPS_PER_ITEM_SPLIT = 12,
    STEPS_PER_FINDING = 64,
    STEPS_PER_CANDIDATE = 200,
    STEPS_PER_NODE_TYPE = 32
};

struct evaluation {
    struct arena *arena;
    /* For the candidates themselves and their workings, from which no verdict borrows. It is
     * `arena`, or one that is freed sooner. */
    struct arena *scratch;
    const struct policy *policy; /* only lib/judge looks inside */
    const struct site *site;
    const struct context *context;
    const struct job *asked;
    bool at_client; /* only the client's rules run, and no defaults or checks */
    bool gives_advice;
    bool tracing; /* keep the reason for each change, and the evidence for each finding */

    const char *default_partition;       /* where a job goes that names none; may be NULL */
    const struct partition *default_row; /* if not NULL, it is judged by this row */

    /* For an update. */
    bool updating;            /* the job is queued already, be it judged as it is or as asked */
    const struct job *stored; /* NULL unless the job is judged as the update asks for it */
    option_set touched;       /* by the update */
    option_set changing;      /* those of them that it gives a new value */
    struct findings excuses;  /* what the stored job was guilty of before */
    struct findings frozen;   /* refusals by `freeze`, which hold for the job as a whole */

    struct job_log log;
    /* The policy's defaults for these are written even where they equal Slurm's. */
    option_set must_write;

    int64_t steps_left;
    bool allowance_is_fixed; /* it does not grow with the candidates */

    struct candidate **candidates;
    size_t candidate_count;
    size_t candidates_made;    /* also counts those that a rule sent elsewhere */
    option_set member_options; /* what tells them apart: the partition, and any other list */
    bool was_rerouted;         /* a rule changed the partition */

    /* A second evaluation of the same request may share these with the first. */
    struct long_texts *long_texts;
    struct matcher *matcher; /* for the rules' patterns; NULL until one is needed */
};

/* A new record of what has been read from a request's script and array, which can be long. */
struct long_texts *long_texts_new(struct arena *arena);

/* What rules keep of their work on one request. Each part is NULL until it is needed. */
struct rule_memory {
    struct text_work *text_work;
    struct slurm_rows *slurm_rows;
};
/* It is shared just as the long texts are. */
struct rule_memory *evaluation_rule_memory(const struct evaluation *evaluation);

/* Takes steps off the allowance. Returns false once it is used up. */
bool evaluation_spend(struct evaluation *evaluation, size_t steps);

/* Whether the job may have stated some of these options without our knowing, as in a trace. */
bool evaluation_lacks(const struct evaluation *evaluation, option_set options);

/* Whether the job names no partition, and which one is the default cannot be known here. A client's
 * rules are only advice, so for them the policy's word is good enough. */
bool evaluation_guesses_partition(const struct evaluation *evaluation);

/* The tasks of the request's --array; 1 for any other job. */
int64_t evaluation_array_size(const struct evaluation *evaluation);

/* What the request's candidates share. It is NULL the first few times, so that a plain job
 * does not pay for its memory. */
struct shared_work *evaluation_shared_work(const struct evaluation *evaluation);

/* shared_work_demand(), for this request. */
struct demand evaluation_demand(const struct evaluation *evaluation, const struct job *job);

/* Which of these nodes the job's --constraint allows. */
struct constraint evaluation_constraint(const struct evaluation *evaluation, const struct job *job,
                                        const struct hardware *hardware);

/* The nodes of the cluster view that a host list names. */
struct named_nodes {
    const char *hosts; /* the list */
    enum job_option option;
    const uint64_t *node_bits; /* as in struct slurm_partition */
    size_t count;              /* 0 too if one of them is not known */
    /* What they leave of each of the cluster's partitions; NULL until usable_hardware() asks. */
    const struct hardware **usable;
    struct named_nodes *next;
};

/* Those of the job's OPT_NODELIST or OPT_EXCLUDE. */
const struct named_nodes *evaluation_nodes(const struct evaluation *evaluation,
                                           const struct job *job, enum job_option option);

/* The modules that the request's script loads. */
const struct module_loads *evaluation_modules(const struct evaluation *evaluation);

/* A sentence for each of the first few of those that break this policy. */
const struct list *evaluation_module_problems(const struct evaluation *evaluation,
                                              const struct module_policy *policy);

#endif

/* The ways in which advice may change a request, and which of them can get it past each check. */
#ifndef SPOLICY_ADVICE_ADJUSTMENTS_H
#define SPOLICY_ADVICE_ADJUSTMENTS_H

#include "site/candidate.h"

/* One amount of a request that can be lowered. An option that is only on or off counts as 1. */
struct adjustment {
    /* The highest amount worth trying for this refused candidate; below 1 if there is none. */
    int64_t (*highest)(const struct candidate *refused);
    /* Sets the amount in *job, which is that candidate's without its defaults. */
    void (*set)(const struct candidate *refused, struct job *job, int64_t amount);
};

extern const struct adjustment less_memory, less_time;

/* Those for a check, the likeliest first. The list ends with NULL. */
const struct adjustment *const *adjustments_for(enum check_id check);

/* Lowers --mincpus to the CPUs of a node's tasks, where Slurm might refuse more. */
void lower_min_cpus_to_tasks(struct job *job);

#endif

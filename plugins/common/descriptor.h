/* Between Slurm's job descriptor and the library's job. Slurm's sentinels stop here. */
#ifndef SPOLICY_PLUGINS_DESCRIPTOR_H
#define SPOLICY_PLUGINS_DESCRIPTOR_H

#include "job/job.h"
#include "plugins/common/host.h"

/* The options that Slurm's own counts of tasks and CPUs follow from. */
#define SHAPE_OPTIONS                                                                              \
    (NODE_OPTIONS | OPTIONS_BETWEEN(OPT_TASKS, OPT_MIN_CPUS_PER_NODE) | OPTION(OPT_OVERCOMMIT))

struct reading {
    struct job job;         /* borrows the descriptor's strings, and is not settled */
    option_set stated;      /* more than job.present where an update clears an option */
    const char *unreadable; /* a TRES string that Slurm might read differently, or NULL */
};

void descriptor_read(struct arena *arena, const job_desc_msg_t *descriptor,
                     struct reading *reading);

/* Clients fill in the CPUs of the job and of each node. This drops those two options where they
 * say no more than the others do. */
void job_drop_implied_cpus(struct arena *arena, struct job *job);

/* The CPUs that Slurm must find for the job in all, and on each of its nodes. */
uint32_t descriptor_min_cpus(const struct job *job);
uint16_t descriptor_min_cpus_per_node(const struct job *job);

/* How to write an option that the job does not state. */
enum absence {
    AS_UNSET,  /* in a submission */
    AS_CLEARED /* in an update, where unset means that the stored value stays */
};

/* Writes `options` of the job. Their strings in the descriptor are freed, so `job` must not be
 * used afterwards if it borrows them. */
void descriptor_write(struct arena *arena, job_desc_msg_t *descriptor, const struct job *job,
                      option_set options, enum absence absence);

/* The node counts that the descriptor lists, as in --nodes=1,2,4, or NULL. */
const char *descriptor_sizes(const job_desc_msg_t *descriptor);
/* Makes it list these, which may be NULL. A release that has no such lists ignores them. */
void descriptor_set_sizes(job_desc_msg_t *descriptor, const char *sizes);

/* Keeps the sizes of --nodes=1,2,4 that the descriptor's node range has room for, and tightens the
 * range to them. Returns false if none is left. */
bool descriptor_fit_sizes(struct arena *arena, job_desc_msg_t *descriptor);

/* Saves and puts back every field that the functions above can write. */
const job_desc_msg_t *descriptor_save(struct arena *arena, const job_desc_msg_t *descriptor);
void descriptor_restore(job_desc_msg_t *descriptor, const job_desc_msg_t *saved);

#endif

/* The Slurm program that a plugin is loaded into: how its releases differ, and the calls that it
 * exports but no public header declares. No plugin links a Slurm library; the host resolves all. */
#ifndef SPOLICY_PLUGINS_HOST_H
#define SPOLICY_PLUGINS_HOST_H

#include <slurm/slurm.h>
#include <slurm/slurm_errno.h>
/* Its declarations of the entry points must not hide them. */
#pragma GCC visibility push(default)
#include <slurm/spank.h>
#pragma GCC visibility pop

#include "base/text.h"

#define EXPORTED __attribute__((visibility("default")))

#define SLURM_SINCE(major, minor) (SLURM_VERSION_NUMBER >= SLURM_VERSION_NUM(major, minor, 0))
#define SLURM_BETWEEN(major, minor, first, last)                                                   \
    (SLURM_VERSION_NUMBER >= SLURM_VERSION_NUM(major, minor, first) &&                             \
     SLURM_VERSION_NUMBER <= SLURM_VERSION_NUM(major, minor, last))

#if SLURM_SINCE(23, 11)
#define GRES_PREFIX "gres/"
#define LICENSE_PREFIX "license/"
#define TRES_PER_TASK_HAS_CPUS true
#define TRES_TAKES_EQUALS true
#else
#define GRES_PREFIX "gres:"
#define LICENSE_PREFIX "license:"
#define TRES_PER_TASK_HAS_CPUS false
#define TRES_TAKES_EQUALS false
#endif

#if SLURM_SINCE(24, 5)
#define TRES_PER_TASK_SEPARATOR '='
#else
#define TRES_PER_TASK_SEPARATOR ':'
#endif

/* job_modify() has a fourth parameter from 23.02. Before that there is nowhere to put a message. */
#if SLURM_SINCE(23, 2)
#define MODIFY_MESSAGE_PARAMETER , char **message
#define MODIFY_MESSAGE message
#else
#define MODIFY_MESSAGE_PARAMETER
#define MODIFY_MESSAGE NULL
#endif

/* On any update of a job with a count of tasks per node or per GPU, even a release, these releases
 * set its tasks to that count times its nodes, unless the update states the tasks. */
#define UPDATES_RECOUNT_TASKS                                                                      \
    (SLURM_SINCE(23, 2) && SLURM_VERSION_NUMBER < SLURM_VERSION_NUM(25, 5, 3))

/* In these versions, an update of the QOS that states no time gives the job the QOS's MaxWall, or
 * else no limit at all. */
#define NEW_QOS_RESETS_TIME (SLURM_BETWEEN(25, 5, 6, 255) || SLURM_BETWEEN(25, 11, 1, 4))

/* Older releases pass over an update's StdErr, StdIn and Extra, and its MCSLabel. */
#define UPDATES_TAKE_ALL_FILES SLURM_SINCE(23, 2)
#define UPDATES_TAKE_MCS_LABEL SLURM_SINCE(25, 5)

#if SLURM_SINCE(25, 11)
#define JOB_ID_OF(message) ((message)->step_id.job_id)
#else
#define JOB_ID_OF(message) ((message)->job_id)
#endif

/* Flags that an older release never sets. */
#ifndef EXTERNAL_JOB
#define EXTERNAL_JOB 0
#endif
#ifndef JOB_IMPLICIT_MAX_NODES
#define JOB_IMPLICIT_MAX_NODES 0
#endif

#ifndef CONF_FLAG_ASRU
#define CONF_FLAG_ASRU CTL_CONF_ASRU
#endif

extern slurm_conf_t slurm_conf;

/* Whatever Slurm frees must come from its own allocator, which aborts when memory runs out. */
char *slurm_xstrdup(const char *text);
void *slurm_xcalloc(size_t count, size_t size, bool clear, bool may_fail, const char *file,
                    int line, const char *function);
void slurm_xfree(void **pointer);
char *slurm_get_extra_conf_path(char *name);

/* Replaces one of Slurm's strings by a copy of `text`, which may be NULL or the string itself. */
void host_text_set(char **field, const char *text);

/* Moves a string that Slurm allocated into the arena. NULL stays NULL. */
const char *host_text_take(struct arena *arena, char *text);

/* policy.yaml, beside slurm.conf. */
const char *host_policy_path(struct arena *arena);

/* From SLURM_JOB_PARTITION, which in 22.05 may be the job's whole list with this one first. */
const char *host_running_partition(struct arena *arena, const char *partitions);

/* Between an instant and a date, which is what the wall clock shows: see date_parse(). */
int64_t host_date(time_t instant);
time_t host_instant(int64_t date);
/* The date at this instant. */
int64_t host_now(void);

#endif

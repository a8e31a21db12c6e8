/* What the policy has to tell the admins about a job, and not its owner. */
#ifndef SPOLICY_SITE_JOB_LOG_H
#define SPOLICY_SITE_JOB_LOG_H

#include "base/text.h"

/* A rule's `log`, or the use of an exception. */
struct log_entry {
    const char *rule;      /* the one that logs, or the rule or check that is waived */
    const char *exception; /* NULL for a `log` */
    const char *partition; /* of the first candidate that it is true of; may be NULL */
    const char *message;   /* of an exception, its reason or NULL */
};

struct job_log {
    struct log_entry *items;
    size_t count;
};

/* Adds a copy, unless another candidate has logged the same or the log has 256 entries. */
void job_log_add(struct arena *arena, struct job_log *log, const struct log_entry *entry);

/* The log of a job that is refused, which has had no use of any exception. */
struct job_log job_log_without_exceptions(struct arena *arena, const struct job_log *log);

/* The names of the exceptions in it, once each. */
struct list job_log_exceptions(struct arena *arena, const struct job_log *log);

#endif

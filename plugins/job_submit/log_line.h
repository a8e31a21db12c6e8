/* The key=value lines in slurmctld's log. No text can end a value or a line early. */
#ifndef SPOLICY_PLUGINS_LOG_LINE_H
#define SPOLICY_PLUGINS_LOG_LINE_H

#include "site/finding.h"
#include "site/job_log.h"

/* The text in double quotes. NULL is empty. */
const char *log_quote(struct arena *arena, const char *text);

/* `event` is "submit" or "update". */
const char *log_finding(struct arena *arena, const char *event, const struct finding *finding,
                        int64_t uid, const struct job *job);

/* The line for a rule's `log`, or for the use of an exception. */
const char *log_entry(struct arena *arena, const struct log_entry *entry, int64_t uid,
                      const struct job *job);

#endif

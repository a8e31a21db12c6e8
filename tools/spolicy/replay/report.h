/* What a replay prints: a report for people, JSON, or a CSV row for each job. */
#ifndef SPOLICY_TOOL_REPLAY_REPORT_H
#define SPOLICY_TOOL_REPLAY_REPORT_H

#include "tally.h"

void report_text(const struct tally *tally, const struct policy *policy);
void report_json(const struct tally *tally);

void report_csv_header(bool against);
/* `now` is NULL for a job that was skipped, and `before` where there is no old policy. */
void report_csv_row(struct arena *scratch, const struct policy *policy, const struct trace_job *job,
                    const struct outcome *now, const struct outcome *before);

#endif

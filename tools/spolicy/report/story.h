/* Single decisions, told in full. */
#ifndef SPOLICY_TOOL_REPORT_STORY_H
#define SPOLICY_TOOL_REPORT_STORY_H

#include "journal/entry.h"
#include "tools/spolicy/common/command.h"

/* Printable lines, each ending in a newline: who asked for what and when, and what came of it. */
const char *story_of(struct arena *arena, const struct journal_entry *entry);

/* The search for one job's lines. Slurm numbers a job only after the plugins have run, so its
 * submission is known by its owner, its time and its name. Its updates do have its number. */
struct job_search {
    struct arena *arena;
    int64_t id;
    struct submission_record *records; /* what Slurm has of the job; a requeue adds one */
    size_t record_count;

    int64_t best_distance;
    struct list submissions; /* the stories of the lines that fit best */
    struct list updates;
};

/* Asks squeue and sacct about the job. Returns false if `id` is no job's number. */
bool job_search_start(struct arena *arena, struct job_search *search, const char *id);

void job_search_offer(struct job_search *search, struct arena *scratch,
                      const struct journal_entry *entry);

/* Prints what was found. Returns EXIT_FINDINGS if the submission was not. */
enum exit_status job_search_print(const struct job_search *search);

#endif

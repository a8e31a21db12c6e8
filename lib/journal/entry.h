/* A line of the journal, written and read. doc/watching.md describes the format. */
#ifndef SPOLICY_JOURNAL_ENTRY_H
#define SPOLICY_JOURNAL_ENTRY_H

#include "verdict.h"

enum {
    /* It rises only when a member changes its meaning. Readers pass over what they do not know. */
    JOURNAL_VERSION = 1,
    MAX_JOURNAL_LINE_BYTES = 250 * 1024
};

enum journal_event {
    JOURNAL_SUBMIT,
    JOURNAL_UPDATE,
    JOURNAL_POLICY,  /* names the policy by which the decisions after it were made */
    JOURNAL_DROPPED, /* lines were lost before this one */
    JOURNAL_LATE,    /* jobs reached the witness after their lines had said that they did not */
    JOURNAL_UNKNOWN  /* of a later release */
};
extern const char *const journal_event_names[JOURNAL_UNKNOWN];
extern const char *const origin_names[ORIGIN_CRON + 1];

struct journal_time {
    int64_t date;       /* what the controller's wall clock showed: see date_parse() */
    int64_t utc_offset; /* the seconds by which that is ahead of UTC */
};

struct journal_entry {
    enum journal_event event;
    struct journal_time time;
    enum mode mode; /* of the policy */

    /* A submission or an update. */
    int64_t uid;
    const char *user;     /* NULL if the name could not be had */
    struct job request;   /* as it was made; for an update, the job as it was */
    option_set cut;       /* its texts that were too long to be kept whole; only reading sets it */
    struct job context;   /* what Slurm gives a job that does not state it */
    int64_t max_wall_min; /* of the job's association; 0 or UNLIMITED for none */
    struct verdict verdict;
    const struct verdict *if_enforced; /* under `mode: audit`, what the policy would have done */
    struct list exceptions;            /* those that were used; of a policy, all that it has */

    /* An update. */
    int64_t job_id; /* 0 if it is unknown */
    struct job update;
    option_set touched;

    /* What the plugins between the policy and the witness made of a submission. */
    bool witnessed;
    const struct job *witnessed_job; /* NULL if they refused it */

    /* A policy. */
    const char *digest;
    struct list rules; /* those that run in the controller */

    int64_t count; /* of what was dropped or late */
};

/* A line is written in three parts, as its user's name and what the witness saw are known only
 * after the decision. The first part is all of the entry but for those two and its time. */
const char *journal_write_entry(struct arena *arena, const struct journal_entry *entry);

/* The witness's part: the job that it saw, or NULL for one that never reached it. */
const char *journal_write_witness(struct arena *arena, const struct job *job);

/* The whole line, without its newline. `user` and `witness_part` may be NULL. */
const char *journal_write_line(struct arena *arena, struct journal_time time, const char *user,
                               const char *entry_part, const char *witness_part);

/* Reads a line, which it cuts up and borrows. Returns NULL, or a sentence that says why it cannot
 * be read. Of a verdict it fills in what was done and which rules did it. */
const char *journal_read_line(struct arena *arena, char *line, struct journal_entry *entry);

/* The user's name, or failing that their number. */
const char *journal_user(struct arena *arena, const struct journal_entry *entry);

/* "2026-03-01T14:05:09", or NULL if the year has not four digits. */
const char *journal_date_format(struct arena *arena, int64_t date);

#endif

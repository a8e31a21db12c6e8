/* What a job remembers of its submission, for judging its updates. Queued jobs hold the text of a
 * record across upgrades, so its format never changes: doc/updates.md describes it. */
#ifndef SPOLICY_JUDGE_UPDATE_RECORD_H
#define SPOLICY_JUDGE_UPDATE_RECORD_H

#include "job/job.h"

/* All zeros is a job that was queued with no record. */
struct submit_record {
    bool exists;
    option_set stated;      /* the options that the user gave */
    bool held_for_approval; /* by `hold: admin` */
    const char *qos_list; /* if the job was queued with several QOS; Slurm shows only one of them */
};

/* The record of a job that was `asked` for, and is queued as `accepted`. */
struct submit_record submit_record_make(struct arena *arena, const struct job *asked,
                                        const struct job *accepted);

/* "stated=qos,time;hold=admin;qos=normal,urgent" */
const char *submit_record_format(struct arena *arena, const struct submit_record *record);

/* Reads such a text, and passes over the keys and options that it does not know. NULL is no record.
 */
struct submit_record submit_record_parse(struct arena *arena, const char *text);

#endif

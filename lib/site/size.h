/* A job against max_cpus, max_gpus and max_memory. What it is given depends on the nodes that it
 * gets, so its check and its narrowing both look at each node type. */
#ifndef SPOLICY_SITE_SIZE_H
#define SPOLICY_SITE_SIZE_H

#include "site/candidate.h"

/* The node types that a job might get, by what so many of each would give it. */
struct size_survey {
    bool any_within;
    bool any_over;
    struct type_set over;
    struct layout example; /* of one that is over */
};

/* Surveys `demand`, which need not be the candidate's own, on that many nodes. */
struct size_survey size_survey(const struct candidate *candidate, const struct demand *demand,
                               int64_t nodes);

/* Surveys the most that Slurm could give the candidate's job on that many nodes. */
struct size_survey size_survey_most(const struct candidate *candidate, int64_t nodes);

/* Whether the job is over a limit even on the fewest nodes, of whichever type. */
bool size_is_always_over(const struct candidate *candidate);

/* Adds a refusal for each limit that the layout is over. */
void size_report(const struct candidate *candidate, struct findings *findings,
                 const struct layout *layout);

/* The same for a layout that the job does not need, but that Slurm could give it. */
void size_report_surplus(const struct candidate *candidate, struct findings *findings,
                         const struct layout *layout);

#endif

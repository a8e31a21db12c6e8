/* One call from slurmctld: a submission or an update, from its descriptor to the answer. */
#ifndef SPOLICY_PLUGINS_REQUEST_H
#define SPOLICY_PLUGINS_REQUEST_H

#include "plugins/common/controller.h"
#include "plugins/job_submit/names.h"

struct request {
    struct arena arena;
    const struct policy *policy;   /* NULL if there has never been a good one */
    const struct cluster *cluster; /* the view of it; NULL if there is none */
    struct names *names;
    job_desc_msg_t *descriptor;
    struct job_record *record;  /* NULL for a submission */
    const job_desc_msg_t *copy; /* of that record, once it has been needed */
    uid_t sender;
    char **message; /* NULL where Slurm takes none */
    int result;
    struct decision *decision; /* for the journal and the metrics; NULL if the policy has neither */
};

/* These take a struct request, and run inside arena_try() on its arena. */
void request_submit(void *data);
void request_update(void *data);

#endif

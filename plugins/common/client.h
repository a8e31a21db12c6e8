/* The options of sbatch, salloc, srun or scrontab, as a cli_filter plugin can reach them. */
#ifndef SPOLICY_PLUGINS_CLIENT_H
#define SPOLICY_PLUGINS_CLIENT_H

#include "plugins/common/host.h"
#include "policy.h"

/* Slurm's slurm_opt_t, which has no public layout. */
struct client_options;

struct client_job {
    struct job job; /* settled, with every option also under its long name */
    /* False if the request that the client is about to send may differ from `job`. */
    bool exact;
    option_set unknown; /* options that the client fills in later */
};

/* Which client this is, whatever its file is called. */
enum job_origin client_origin(struct client_options *options);

/* Reads the options as they now stand, the site's own included. */
void client_read(struct arena *arena, struct client_options *options, const struct policy *policy,
                 struct client_job *result);

/* Gives the client what rules made of the job `before`. */
void client_write(struct arena *arena, struct client_options *options, const struct job *before,
                  const struct verdict *verdict);

#endif

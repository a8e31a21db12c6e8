/* How job_submit/policy_witness reaches job_submit/policy, which Slurm has loaded apart from it. */
#ifndef SPOLICY_PLUGINS_WITNESS_CALLS_H
#define SPOLICY_PLUGINS_WITNESS_CALLS_H

#include "plugins/common/host.h"

struct witness_calls {
    void (*set_present)(bool is_present);
    /* Shows the policy's plugin a submission that the plugins between the two have accepted. */
    void (*saw)(const job_desc_msg_t *descriptor);
};

/* The policy's plugin exports this. The number in its name changes whenever the struct does. */
extern EXPORTED const struct witness_calls spolicy_witness_calls_1;

#endif

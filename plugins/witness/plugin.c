/* job_submit/policy_witness: stands last in JobSubmitPlugins, and tells job_submit/policy what the
 * plugins between them made of each job. It changes nothing and refuses nothing. */
#include <dlfcn.h>

#include "plugins/witness/calls.h"

EXPORTED const char plugin_name[] = "Witness for the site policy";
EXPORTED const char plugin_type[] = "job_submit/policy_witness";
EXPORTED const uint32_t plugin_version = SLURM_VERSION_NUMBER;

struct job_record;

static void *policy_plugin;
static const struct witness_calls *calls; /* NULL if there is nobody to tell */

/* Never fails, as that would stop slurmctld. */
EXPORTED int init(void)
{
    /* This finds a library that is loaded already, by its own name, and loads none. */
    policy_plugin = dlopen("job_submit_policy.so", RTLD_NOW | RTLD_NOLOAD);
    calls = policy_plugin ? dlsym(policy_plugin, "spolicy_witness_calls_1") : NULL;
    if (calls)
        calls->set_present(true);
    else
        slurm_error("spolicy: event=witness-failed error=\"policy_witness must come after policy "
                    "in JobSubmitPlugins, and be of the same release\"");
    return SLURM_SUCCESS;
}

EXPORTED void fini(void)
{
    if (calls)
        calls->set_present(false);
    if (policy_plugin)
        dlclose(policy_plugin);
    calls = policy_plugin = NULL;
}

EXPORTED int job_submit(job_desc_msg_t *descriptor, __attribute__((unused)) uint32_t sender,
                        __attribute__((unused)) char **message)
{
    if (calls)
        calls->saw(descriptor);
    return SLURM_SUCCESS;
}

/* Later releases pass a fourth argument, which does no harm. */
EXPORTED int job_modify(__attribute__((unused)) job_desc_msg_t *descriptor,
                        __attribute__((unused)) struct job_record *record,
                        __attribute__((unused)) uint32_t sender)
{
    return SLURM_SUCCESS;
}

/* spank_policy: the entry points. Each reports success, since a failure can drain a node. The
 * policy is never read in slurmd or slurmstepd itself, only in a client or a task's own process. */
#include "plugins/spank/environment.h"
#include "plugins/spank/options.h"

#pragma GCC visibility push(default)
SPANK_PLUGIN(policy, 1)
#pragma GCC visibility pop

EXPORTED int slurm_spank_init(spank_t spank, int argument_count, char **arguments)
{
    if (spank_context() == S_CTX_ALLOCATOR || spank_context() == S_CTX_LOCAL)
        options_register(spank, argument_count, arguments);
    return ESPANK_SUCCESS;
}

EXPORTED int slurm_spank_task_init(spank_t spank, int argument_count, char **arguments)
{
    (void)argument_count;
    (void)arguments;
    environment_set(spank);
    return ESPANK_SUCCESS;
}

EXPORTED int slurm_spank_exit(spank_t spank, int argument_count, char **arguments)
{
    (void)spank;
    (void)argument_count;
    (void)arguments;
    options_free();
    return ESPANK_SUCCESS;
}

/* Preloaded into slurmctld 23.11 and 24.05. With no slurmdbd, their main scheduler holds each job
 * for "InvalidAccount", and leaves it to backfill. This gives the answer that other releases give:
 * where associations are not enforced, any will do. */
#include <dlfcn.h>
#include <stdint.h>

int assoc_mgr_validate_assoc_id(void *connection, uint32_t association, int enforced);

int assoc_mgr_validate_assoc_id(void *connection, uint32_t association, int enforced)
{
    int (*slurms_own)(void *, uint32_t, int);

    if (!enforced)
        return 0;
    *(void **)&slurms_own = dlsym(RTLD_NEXT, __func__);
    return slurms_own(connection, association, enforced);
}

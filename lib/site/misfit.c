#include "site/misfit.h"

#include "site/check.h"
#include "site/nodes.h"

/* What the checks of the hardware find, were the candidate on these nodes. */
static struct candidate checked_on(const struct candidate *candidate,
                                   const struct hardware *hardware)
{
    struct candidate variant = candidate_with_job(candidate, &candidate->job);

    variant.hardware = hardware;
    /* Without the reserve's check, a job is not sent to a cpu_only_partition. */
    if (hardware == candidate_placement(candidate)->hardware &&
        !candidate->partition->cpu_only_partition)
        variant.workings = candidate->workings;
    variant.uncertain = candidate->uncertain;
    variant.waived |= ~HARDWARE_CHECKS;
    checks_run(&variant);
    return variant;
}

/* Whether the fault that was found lies with each node, so that no number of them would help. */
static bool no_node_will_do(const struct candidate *checked)
{
    return candidate_fit(checked, FIT_COUNTS)->misfit < MISFIT_TOTAL;
}

void misfit_leave_to_slurm(struct candidate *candidate)
{
    if (candidate->evaluation->site->hardware_source != HARDWARE_FROM_SLURM ||
        candidate_fits(candidate, FIT_COUNTS | FIT_MEMORY))
        return;

    const struct hardware *const hardware = candidate_placement(candidate)->hardware;
    const struct candidate as_they_are = checked_on(candidate, hardware);

    if (as_they_are.findings.count == 0)
        return;

    /* Slurm may queue a job for which there are only too few nodes, and more may come. */
    const struct hardware *const endless =
        no_node_will_do(&as_they_are) ? NULL
                                      : endless_hardware(candidate->evaluation->scratch, hardware);
    if (endless && checked_on(candidate, endless).findings.count == 0) {
        candidate->hardware = endless;
    } else {
        candidate->hardware = &unknown_hardware;
        candidate->misfits = as_they_are.findings;
    }
    candidate_job_changed(candidate);
    for (size_t i = 0; i < candidate->misfits.count; i++) {
        struct finding *const misfit = &candidate->misfits.items[i];
        misfit->left_to_slurm = misfit->level == MODE_ENFORCE;
        misfit->level = milder_mode(misfit->level, MODE_WARN);
    }
}

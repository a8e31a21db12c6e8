/* Under `hardware: slurm`, a job that fits no node is explained and left to Slurm. So a view that
 * is a moment old refuses nothing. */
#ifndef SPOLICY_SITE_MISFIT_H
#define SPOLICY_SITE_MISFIT_H

#include "site/candidate.h"

/* If the candidate fits none of Slurm's nodes, gives it the reasons as its `misfits`, and has it
 * judged from here on by what its request alone shows. */
void misfit_leave_to_slurm(struct candidate *candidate);

#endif

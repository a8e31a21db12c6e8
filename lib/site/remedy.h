/* The search for options that cure a job's violations of the tables. */
#ifndef SPOLICY_SITE_REMEDY_H
#define SPOLICY_SITE_REMEDY_H

#include "site/trial.h"

/* Adds to `options` the sbatch options that make `job` pass the resource checks in the trial's
 * partition. Returns false if it finds none. */
bool remedy_find(const struct trial *trial, const struct job *job, struct list *options);

/* Whether `job`, which the trial has accepted, mixes options in a way that some release of Slurm
 * refuses. The checks leave such a job to Slurm, but nobody should be advised to submit one. */
bool remedy_is_doubtful(struct trial *trial, const struct job *job);

#endif

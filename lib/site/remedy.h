/* The search for options that cure a job's violations of the tables. */
#ifndef SPOLICY_SITE_REMEDY_H
#define SPOLICY_SITE_REMEDY_H

#include "site/trial.h"

/* Adds to `options` the sbatch options that make `job` pass the resource checks in the trial's
 * partition. Returns false if it finds none. */
bool remedy_find(const struct trial *trial, const struct job *job, struct list *options);

#endif

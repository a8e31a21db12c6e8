/* What a partition's row gives a job that does not say. */
#ifndef SPOLICY_SITE_DEFAULTS_H
#define SPOLICY_SITE_DEFAULTS_H

#include "site/candidate.h"

/* Writes the partition's defaults into the candidate's job: whole nodes, time and memory. A check
 * in audit mode gives none. */
void defaults_apply(struct candidate *candidate);

#endif

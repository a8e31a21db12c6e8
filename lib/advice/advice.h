/* The last stage: what a refused user can do about it. */
#ifndef SPOLICY_ADVICE_ADVICE_H
#define SPOLICY_ADVICE_ADVICE_H

#include "site/evaluation.h"
#include "verdict.h"

/* Adds to each finding of node-fit the partitions that would hold the job, and to a refusal its
 * Try: line. No line is given until the request, with those options added, has been judged.
 * Where no options will do, it adds a sentence on what to change. */
void advice_give(const struct evaluation *evaluation, struct verdict *verdict);

#endif

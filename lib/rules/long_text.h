/* A job's script and environment, which can run to megabytes. Work on them comes out of an
 * allowance of its own, and is done once however often the request is judged. A plain pass over
 * them is no fault of the request, so each one is granted what it costs. */
#ifndef SPOLICY_RULES_LONG_TEXT_H
#define SPOLICY_RULES_LONG_TEXT_H

#include "rules/expression.h"

enum {
    MAX_LONG_TEXT_STEPS = 12000000 /* for all rules together, beyond what is granted */
};

/* Has `evaluate` work out an expression that `is_long`, unless its value is known from before. */
struct value long_text_evaluate(const struct expression *expression, struct rule_run *run,
                                struct value (*evaluate)(const struct expression *expression,
                                                         struct rule_run *run));

/* Pays for a pass over `texts` by the expression that long_text_evaluate() is working out. What
 * that expression leaves unspent is taken back. */
void long_text_grant(struct rule_run *run, struct list texts, size_t steps_per_byte,
                     size_t steps_per_text);

/* The value of the field `script_lines`. */
struct value read_script_lines(struct rule_run *run, const struct field *field);

/* The value of env(name). */
struct value read_variable(struct rule_run *run, const char *name);

#endif

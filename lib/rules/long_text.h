/* A job's script and environment, which can run to megabytes. Work on them comes out of an
 * allowance of its own, and is done once however often the request is judged. */
#ifndef SPOLICY_RULES_LONG_TEXT_H
#define SPOLICY_RULES_LONG_TEXT_H

#include "rules/expression.h"

enum {
    MAX_LONG_TEXT_STEPS = 12000000
};

/* Has `evaluate` work out an expression that `is_long`, unless its value is known from before. */
struct value long_text_evaluate(const struct expression *expression, struct rule_run *run,
                                struct value (*evaluate)(const struct expression *expression,
                                                         struct rule_run *run));

/* The value of the field `script_lines`. */
struct value read_script_lines(struct rule_run *run, const struct field *field);

/* The value of env(name). */
struct value read_variable(struct rule_run *run, const char *name);

#endif

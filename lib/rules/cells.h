/* The parts of an expression that read tables. */
#ifndef SPOLICY_RULES_CELLS_H
#define SPOLICY_RULES_CELLS_H

#include "rules/expression.h"

/* The row that an expression of a table stands for: the selected one, the job's own, or the one
 * with its keys. NULL if there is none. */
const struct value *expression_row(const struct expression *expression, struct rule_run *run);

/* The expression's column in that row. */
struct value expression_cell(const struct expression *expression, struct rule_run *run);

/* Its column in all selected rows, as a list with no repeats. */
struct value expression_column(const struct expression *expression, struct rule_run *run);

#endif

/* Conditions and templates: compiled and typed at load, evaluated for each job. */
#ifndef SPOLICY_RULES_EXPRESSION_H
#define SPOLICY_RULES_EXPRESSION_H

#include "rules/fields.h"

enum operation {
    OP_CONSTANT,
    OP_FIELD,
    OP_GIVEN,  /* of a field */
    OP_OPTION, /* option("name") */
    OP_OPTION_GIVEN,
    OP_OLD,
    OP_CAPTURE,
    OP_ROW,           /* a cell of the selected row */
    OP_ROWS,          /* a column of all selected rows */
    OP_PARTITION_ROW, /* of the job's partition, or of the one that the operand names */
    OP_LOOKUP,
    OP_NOT,
    OP_AND,
    OP_OR,
    OP_IF,
    OP_COMPARE,
    OP_IN_LIST,
    OP_IN_TABLE,
    OP_ONE_OF, /* the first operand equals one of the others */
    OP_LIKE,
    OP_MATCHES,
    OP_ARITHMETIC,
    OP_CALL,
    OP_LIST,
    OP_TEMPLATE
};

/* The outcomes for which a comparison holds. */
enum {
    WHEN_LESS = 1,
    WHEN_EQUAL = 2,
    WHEN_MORE = 4
};

/* One operation, and its operands. The members after those serve only some operations. */
struct expression {
    enum operation operation;
    enum type type;
    bool any_case;
    bool as_text;     /* a cell, read as it is written */
    bool is_long;     /* it works on the script or the environment: see long_text.h */
    const char *name; /* as evidence shows it; NULL if it is not worth showing */
    size_t offset;    /* in its text */
    size_t depth;
    struct expression **operands;
    size_t operand_count;
    struct value constant;
    const struct field *field;
    const struct site_option *option; /* NULL for one of Slurm's, which `constant` names */
    const struct table *table;
    size_t index; /* of a column or a capture; a comparison's outcomes; an operator's character */
    const struct pattern *pattern;
    const struct function *function;
};

/* The value for the run's candidate. The run notes what was read, and whether anything failed. */
struct value expression_evaluate(const struct expression *expression, struct rule_run *run);

/* Whether a condition is true, and the run has not failed. NULL is a condition that always holds.
 */
bool condition_holds(const struct expression *condition, struct rule_run *run);

enum {
    MAX_ARGUMENTS = 8,
    /* What decides whether a partition lets a job in. */
    ACCESS_FACTS = FACT_CLUSTER | FACT_GROUPS | FACT_DEFAULT_ACCOUNT | FACT_DEFAULT_QOS
};

/* A function of values alone. given(), old(), option() and if() are the compiler's own. */
struct function {
    const char *name;
    /* One letter an argument: t text, l list, n number, a any amount (all alike), c text or list,
     * x anything. A final + repeats the last. */
    const char *takes;
    enum type returns; /* TYPE_NONE: as its first argument */
    struct value (*call)(struct rule_run *run, const struct value *arguments, size_t count);
    bool takes_no_value; /* otherwise no value in gives no value out */
    option_set reads;
    unsigned facts; /* enum fact: those that it needs looked up */
    const char *synopsis;
    const char *meaning;
    bool is_long; /* it reads the environment */
};
extern const struct function functions[];
extern const size_t function_count;

#endif

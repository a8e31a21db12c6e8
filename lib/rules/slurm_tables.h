/* What rules can read of the cluster view: Slurm's partitions, QOS and reservations, and the job's
 * association. The columns are known at load, and the rows only when a job is judged. */
#ifndef SPOLICY_RULES_SLURM_TABLES_H
#define SPOLICY_RULES_SLURM_TABLES_H

#include "rules/run.h"

enum slurm_table_id {
    SLURM_PARTITIONS,
    SLURM_QOS,
    SLURM_RESERVATIONS,
    SLURM_ASSOCIATIONS,
    SLURM_TABLE_COUNT
};

struct slurm_table {
    struct table table;    /* with no rows */
    const char *row_name;  /* what a condition calls the job's own row */
    const char *key_field; /* the field that names that row */
    bool can_be_listed;    /* a rule can name other rows than the job's own */
    unsigned facts;        /* enum fact: what its cells follow from */
};
extern const struct slurm_table slurm_tables[SLURM_TABLE_COUNT];

/* The table of that name, or NULL. */
const struct slurm_table *slurm_table_named(const char *name);
/* The table in which the job's own row has that name, or NULL. */
const struct slurm_table *slurm_table_of_row(const char *row_name);

/* The row with that key. NULL if Slurm has none, or there is no view. */
const struct value *slurm_row(struct rule_run *run, const struct slurm_table *table,
                              const char *key);

/* All rows of a table that can be listed, by name, in an array that is the caller's own. */
struct row_list slurm_all_rows(struct rule_run *run, const struct slurm_table *table);

#endif

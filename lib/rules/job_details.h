/* How rules read and write the fields of a job that have nothing to do with its size. They are rows
 * of the table in fields.c. */
#ifndef SPOLICY_RULES_JOB_DETAILS_H
#define SPOLICY_RULES_JOB_DETAILS_H

#include "rules/fields.h"

/* The owner's default account, and the default QOS of the job's association. */
field_getter get_default_account;
field_getter get_default_qos;
field_getter get_component;
field_getter get_spank_env;
field_getter get_script_path;

/* A file's name as a full path, where the job has a working directory. */
field_getter get_path;
/* The names in a host list. */
field_getter get_hosts;
field_getter get_licenses;
field_getter get_array_size;
field_getter get_array_throttle;
/* What Slurm's request says of CPUs, in all or on each node, whatever nodes the job will get. */
field_getter get_least_cpus;

field_writer write_licenses;
field_writer write_array_throttle;
/* --core-spec or --thread-spec, of which a job has at most one. */
field_writer write_spec;
field_writer write_sharing;

/* How many of a licence the job takes. */
struct value licenses_counted(struct rule_run *run, const char *name);

/* One of the job's variables, as rules have left it. */
const char *variable_text(struct rule_run *run, const char *name);

/* `add` or `remove` for licences, which are the same if their names are. */
void edit_licenses(struct rule_run *run, const struct list *items, bool adding);

/* Gives a batch job a variable, or with no value takes it away. */
void write_variable(struct rule_run *run, const char *name, const struct value *value);

#endif

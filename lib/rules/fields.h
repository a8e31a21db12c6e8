/* The one table of fields: what conditions read, actions write, and the manual lists. */
#ifndef SPOLICY_RULES_FIELDS_H
#define SPOLICY_RULES_FIELDS_H

#include "rules/run.h"

struct field;
typedef struct value field_getter(struct rule_run *run, const struct field *field);
typedef void field_writer(struct rule_run *run, const struct field *field,
                          const struct value *value);

/* Starts the definition of a field_getter. Few of them need to know their field. */
#define GETTER(name)                                                                               \
    struct value name(struct rule_run *run, __attribute__((unused)) const struct field *field)

struct field {
    const char *name;
    enum type type;
    const char *meaning;
    /* The value that will take effect. NULL reads `option` as it stands. */
    field_getter *get;
    /* NULL for a field that rules cannot write. No value takes the request away. */
    field_writer *set;
    enum job_option option;
    option_set given;   /* any of these makes given() true; 0 if it makes no sense */
    option_set depends; /* what else the value follows */
    unsigned facts;     /* enum fact */
    bool any_case;
    bool is_long; /* it can run to megabytes: see long_text.h */
    bool is_list; /* `add` and `remove` edit it */
};
extern const struct field fields[];
extern const size_t field_count;

const struct field *field_find(const char *name);

struct value field_get(struct rule_run *run, const struct field *field);

/* The options that a write to the field may change. */
option_set field_writes(const struct field *field);

/* Whether `default` leaves the field alone: the job states it, or something that rules it out. */
bool field_is_stated(const struct field *field, const struct job *job);

/* The writers, in writers.c. */
void write_option(struct rule_run *run, const struct field *field, const struct value *value);
void write_nodes(struct rule_run *run, const struct field *field, const struct value *value);
void write_exclusive(struct rule_run *run, const struct field *field, const struct value *value);
void write_gpus(struct rule_run *run, const struct field *field, const struct value *value);
void write_gpu_type(struct rule_run *run, const struct field *field, const struct value *value);
void write_gres(struct rule_run *run, const struct field *field, const struct value *value);

/* Adds items to a list field, or removes them, and keeps the rest of what the user gave. */
void field_edit_list(struct rule_run *run, const struct field *field, const struct list *items,
                     bool adding);

#endif

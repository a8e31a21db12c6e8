/* What the readers of a policy's sections share: tables of keys, and readers of plain values. */
#ifndef SPOLICY_CONF_LOADER_H
#define SPOLICY_CONF_LOADER_H

#include "conf/files.h"
#include "conf/tree.h"
#include "rules/rule.h"

enum {
    MAX_COLUMNS = 256,
    MAX_CELLS = 1000000
};

/* The state of one load. */
struct loader {
    struct reporter reporter;
    struct arena *arena;
    struct files files;
    struct policy *policy;
    struct rulebook *rulebook;
    const struct node *root; /* of all YAML files, merged */
    struct compiler compiler;
    size_t cells;   /* of all tables so far */
    size_t spliced; /* items copied from sets so far */
    /* The module catalogue that was read last. */
    const struct source *catalog_source;
    const struct catalog *catalog;
};

/* Ends the load with an error at the node. */
#define LOAD_FAIL(loader, node, ...) report_error(&(loader)->reporter, (node)->place, __VA_ARGS__)

/* Stores the node's value at `target`. */
typedef void key_reader(struct loader *loader, const struct node *node, void *target);

/* One key of a map, and the member of a struct that its value goes to. */
struct key {
    const char *name;
    key_reader *read; /* NULL for a key that the caller reads by itself */
    size_t offset;
};

/* The keys that one kind of map may have, ending in an empty one. */
struct section {
    const char *name; /* as in the JSON schema */
    const char *noun; /* for messages: "a partition" */
    const struct key *keys;
};
extern const struct section policy_section, node_type_section, partition_section, modules_section,
    limits_section, totals_section, check_section, option_section, file_section, exempt_section,
    rule_section, actions_section, select_section, bounds_section, exception_section, test_section;

/* Refuses a key that is in neither section. `more` may be NULL. A null counts as an empty map. */
void check_keys(struct loader *loader, const struct node *map, const struct section *section,
                const struct section *more);
/* Reads the section's keys in its own order, each into its member of `base`. */
void read_known_keys(struct loader *loader, const struct node *map, const struct section *section,
                     void *base);
/* check_keys(), and then read_known_keys(). */
void read_keys(struct loader *loader, const struct node *map, const struct section *section,
               void *base);

/* These fail unless the node is of that kind. A null is an empty map or list. */
void expect_map(struct loader *loader, const struct node *node, const char *what);
void expect_list(struct loader *loader, const struct node *node, const char *what);
/* The map under a top-level key; an empty one if the policy leaves it out. */
const struct node *optional_map(struct loader *loader, const char *key);

/* The node's text. It fails unless the node is a single value. */
const char *node_text(struct loader *loader, const struct node *node);
/* The same without blanks at its ends, and with its place, for the compiler. */
struct snippet node_snippet(struct loader *loader, const struct node *node);
/* The node's text as a value of that type. It fails if the text is none. */
struct value node_value(struct loader *loader, const struct node *node, enum type type);
/* The position of the node's word among `words`, whatever its case. */
size_t node_choice(struct loader *loader, const struct node *node, const char *const *words,
                   size_t count);
/* A list's items, or else the node itself as the only one. */
size_t node_item_count(const struct node *node);
const struct node *node_item(const struct node *node, size_t index);
/* Where to report a fault in one of the names that read_names() got from the node. */
const struct node *node_of_name(const struct node *node, size_t index);
/* The file of a `{file: NAME}`. */
const struct source *node_file(struct loader *loader, const struct node *node);

key_reader read_text;     /* const char * */
key_reader read_bool;     /* bool */
key_reader read_count;    /* int64_t, 0 or more */
key_reader read_positive; /* int64_t, 1 or more */
key_reader read_size;     /* int64_t, MiB */
key_reader read_duration; /* int64_t, minutes, 1 or more */
key_reader read_date;     /* int64_t */
key_reader read_until;    /* int64_t: a date, where a whole day stands for its last second */
key_reader read_mode;     /* enum mode */
key_reader read_names;    /* struct list, from a list or from "a, b"; $name stands for a set */

/* Reads `sets`, `tables` and `define` into the rulebook's vocabulary. */
void read_symbols(struct loader *loader);
key_reader read_node_types, read_limits, read_checks; /* struct site */
key_reader read_options;                              /* struct policy */
/* Reads `partition_defaults` and `partitions`, once the node types are known. */
void read_partitions(struct loader *loader);
/* Reads an `exempt`. `node` may be NULL. */
void read_exemption(struct loader *loader, const struct node *node, struct exemption *exemption);
/* Reads and compiles `rules`, once all that they can name is known. */
void read_rules(struct loader *loader, const struct node *node);
/* Reads a rule's `select`, and leaves the compiler able to read the selected rows. */
void read_select(struct loader *loader, const struct node *node, struct selection *select);
/* Notes where the rule's rows send a job, once its actions are read. */
void find_destination(struct loader *loader, struct rule *rule);
/* Reads the actions among the map's keys. Returns whether they do anything. */
bool read_actions(struct loader *loader, const struct node *map, struct actions *actions);
/* Reads and indexes `exceptions`, once the rules are known. */
void read_exceptions(struct loader *loader, const struct node *node);
/* Reads `tests`, once the rules are known. */
void read_tests(struct loader *loader, const struct node *node);

/* Fails unless the node is a name that a log line can carry with no quotes. */
void check_name(struct loader *loader, const struct node *node);
/* Fails at `node` unless a rule or a check has the name. */
void expect_rule_or_check(struct loader *loader, const struct node *node, const char *name);
/* Fails at `node` if there is no such check. */
enum check_id node_check(struct loader *loader, const struct node *node, const char *name);

/* A cell as it is written, before its column has a type. */
struct raw_cell {
    const char *text; /* NULL if empty */
    struct place place;
    bool is_list;
    struct list list;
};
/* A cell from YAML. `node` may be NULL, for an empty one. */
struct raw_cell node_cell(struct loader *loader, const struct node *node);
/* Gives one column the type that its cells have in common, and fills it. `cells` has one a row. */
void table_fill_column(struct loader *loader, struct table *table, size_t column,
                       const struct raw_cell *cells, size_t count);
/* Fills a table that has its name and place, from a list of rows or a `{file: NAME}`. */
void read_table(struct loader *loader, const struct node *node, struct table *table);
/* Adds a name to a list, or the items of the set that "$name" stands for. */
void add_name(struct loader *loader, struct list *list, const char *name, struct place place);

/* Adds the keys of a row to the names of its table's columns. */
void gather_columns(struct loader *loader, const struct node *row, struct list *names);

/* A partition's own `columns`, and the row that it takes the others from. */
struct lineage {
    const struct node *columns;
    const struct lineage *parent;
};
/* Builds the tables `partitions` and `node_types`, from one lineage for each partition.row. */
void build_site_tables(struct loader *loader, const struct lineage *lineages);

/* Warns of what is legal but surely wrong. */
void lint_policy(struct loader *loader);

#endif

/* A YAML file as a tree that remembers where each value stood. The only user of libyaml. */
#ifndef SPOLICY_CONF_TREE_H
#define SPOLICY_CONF_TREE_H

#include "base/diagnostic.h"

enum {
    STEPS_TO_SORT = 16, /* one item: see report_steps() */
    MAX_YAML_DEPTH = 32,
    MAX_YAML_NODES = 1000000 /* in one file */
};

/* One value of the file. */
struct node {
    enum node_kind {
        NODE_NULL,
        NODE_SCALAR,
        NODE_LIST,
        NODE_MAP
    } kind;
    struct place place;
    const char *text; /* of a scalar, or of a null as it was written */
    bool quoted;
    bool cut_by_comment;    /* " #word" follows, with no blank after the # */
    const struct node *key; /* of a map's item */
    struct node **items;    /* in the file's order */
    size_t count;
    struct node **sorted; /* a map's items, by key */
    size_t position;      /* among its parent's items */
};

/* Tags, aliases and repeated keys are errors. An empty file is a null. */
struct node *tree_parse(struct reporter *reporter, const struct source *source);

/* Makes one tree of several, out of their own nodes: maps merge and lists grow, but no value
 * replaces another. */
struct node *tree_merge(struct reporter *reporter, struct node *const *trees, size_t count);

/* A map's item, or NULL. `map` may be NULL. */
struct node *node_get(const struct node *map, const char *key);

#endif

/* Things found by name. Each is a struct whose first member is `const char *name`. */
#ifndef SPOLICY_TOOL_REPORT_INDEX_H
#define SPOLICY_TOOL_REPORT_INDEX_H

#include <stdint.h>

#include "base/text.h"

/* All zeros is empty. It must stay where it is, and is freed with the arena that it is used with.
 */
struct index {
    void *tree;
    void **items; /* the oldest first, until they are sorted */
    size_t count;
};

/* The thing with that name, or NULL. */
void *index_find(const struct index *index, const char *name);

/* The same, but a new name gets a zeroed thing of `size` bytes, with its own copy of the name. */
void *index_get(struct arena *arena, struct index *index, const char *name, size_t size);

/* Orders the items. `compare` is given the addresses of two of them, as by qsort(). */
void index_sort(const struct index *index, int (*compare)(const void *a, const void *b));

/* For such a function: the larger count first, and equal ones by name. */
int order_by_count(int64_t a_count, const char *a_name, int64_t b_count, const char *b_name);

/* Some decisions, and whose they were. All zeros is none. */
struct reach {
    int64_t jobs;
    struct index users; /* struct user_share */
};

struct user_share {
    const char *name;
    int64_t jobs;
};

/* Counts one more, and returns how many of them are this user's. */
int64_t reach_add(struct arena *arena, struct reach *reach, const char *user);

#endif

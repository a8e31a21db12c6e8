#include "index.h"

#include <search.h>
#include <stdlib.h>

static int compare_names(const void *a, const void *b)
{
    return strcmp(*(const char *const *)a, *(const char *const *)b);
}

static void leave_item(__attribute__((unused)) void *item)
{
}

static void free_tree(void *data)
{
    const struct index *const index = data;

    tdestroy(index->tree, leave_item);
}

void *index_find(const struct index *index, const char *name)
{
    void **const found = tfind(&name, &index->tree, compare_names);

    return found ? *found : NULL;
}

void *index_get(struct arena *arena, struct index *index, const char *name, size_t size)
{
    const char **item = index_find(index, name);

    if (item)
        return item;
    if (index->count == 0)
        arena_defer(arena, free_tree, index);
    item = arena_alloc(arena, 1, size);
    *item = text_clone(arena, name);
    *ARENA_PUSH(arena, index->items, index->count) = item;
    if (!tsearch(item, &index->tree, compare_names))
        arena_escape(arena);
    return item;
}

void index_sort(const struct index *index, int (*compare)(const void *a, const void *b))
{
    if (index->count > 0)
        qsort(index->items, index->count, sizeof(*index->items), compare);
}

int order_by_count(int64_t a_count, const char *a_name, int64_t b_count, const char *b_name)
{
    if (a_count == b_count)
        return strcmp(a_name, b_name);
    return a_count > b_count ? -1 : 1;
}

int64_t reach_add(struct arena *arena, struct reach *reach, const char *user)
{
    struct user_share *const share = index_get(arena, &reach->users, user, sizeof(*share));

    reach->jobs++;
    return ++share->jobs;
}

/* Lists of strings. */
#include "base/text.h"

#include <stdlib.h>

void list_add(struct arena *arena, struct list *list, const char *item)
{
    *ARENA_PUSH(arena, list->items, list->count) = item;
}

void list_add_new(struct arena *arena, struct list *list, const char *item)
{
    if (!list_has(list, item))
        list_add(arena, list, item);
}

bool list_has(const struct list *list, const char *item)
{
    for (size_t i = 0; i < list->count; i++)
        if (strcmp(list->items[i], item) == 0)
            return true;
    return false;
}

struct list list_split(struct arena *arena, const char *text, const char *separators)
{
    struct list list = {0};

    while (text && *text) {
        const size_t length = strcspn(text, separators);
        const char *const item = text_trim(arena, text, length);
        if (*item)
            list_add(arena, &list, item);
        text += length;
        text += strspn(text, separators);
    }
    return list;
}

char *list_join(struct arena *arena, const struct list *list, const char *separator)
{
    size_t length = 0;

    for (size_t i = 0; i < list->count; i++)
        length += strlen(list->items[i]) + strlen(separator);

    char *const text = arena_alloc(arena, length + 1, 1);
    char *end = text;
    for (size_t i = 0; i < list->count; i++) {
        if (i > 0)
            end = stpcpy(end, separator);
        end = stpcpy(end, list->items[i]);
    }
    return text;
}

static int compare_items(const void *a, const void *b)
{
    return strcmp(*(const char *const *)a, *(const char *const *)b);
}

void list_sort(const struct list *list)
{
    if (list->count > 0)
        qsort(list->items, list->count, sizeof(*list->items), compare_items);
}

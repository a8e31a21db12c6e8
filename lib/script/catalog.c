#include "script/catalog.h"

#include <string.h>

enum {
    SHOWN_BYTES = 60
};

struct catalog {
    struct list modules; /* sorted, and each once */
};

/* Whether the text holds nothing but marks such as "(default)" and "<L>". */
static bool is_only_marks(const char *text)
{
    for (text += strspn(text, " \t"); *text; text += strspn(text, " \t")) {
        const char *end = NULL;
        if (*text == '(')
            end = strchr(text, ')');
        else if (*text == '<')
            end = strchr(text, '>');
        if (!end)
            return false;
        text = end + 1;
    }
    return true;
}

/* Cuts a trimmed line down to its module, which may be nothing. False if it holds more. */
static bool cut_to_module(char *line)
{
    const size_t length = strcspn(line, "#");
    const bool is_lmod_heading = length > 0 && line[length - 1] == ':';
    const bool is_tcl_heading = line[0] == '-';

    line[length] = '\0';
    if (is_lmod_heading || is_tcl_heading)
        *line = '\0';

    char *const end = line + strcspn(line, " \t(<");
    if (!is_only_marks(end))
        return false;
    *end = '\0';

    /* Lmod lists "gcc/" above the versions of gcc. */
    const bool is_folder = end > line && end[-1] == '/';
    if (is_folder)
        *line = '\0';
    return true;
}

static void sort_and_merge(struct list *list)
{
    size_t kept = 1;

    list_sort(list);
    for (size_t i = 1; i < list->count; i++)
        if (strcmp(list->items[i], list->items[kept - 1]) != 0)
            list->items[kept++] = list->items[i];
    list->count = kept;
}

const struct catalog *catalog_parse(struct arena *arena, const char *text, size_t *bad_line,
                                    const char **problem)
{
    struct catalog *const catalog = ARENA_NEW(arena, struct catalog, 1);

    *bad_line = 0;
    *problem = NULL;
    for (size_t number = 1; *text; number++) {
        const size_t length = strcspn(text, "\n");
        char *const line = text_trim(arena, text, length);

        if (!cut_to_module(line)) {
            *bad_line = number;
            *problem = text_format(
                arena, "\"%s\" is not one name/version, as \"module -t avail\" prints them.",
                text_printable(arena, line, SHOWN_BYTES));
            return NULL;
        }
        if (*line)
            list_add(arena, &catalog->modules, line);
        text += length;
        if (*text == '\n')
            text++;
    }
    if (catalog->modules.count == 0) {
        *bad_line = 1;
        *problem = "The catalogue lists no modules. \"module -t avail\" prints to standard error, "
                   "so save its output with \"2>\".";
        return NULL;
    }
    sort_and_merge(&catalog->modules);
    return catalog;
}

/* How many modules sort before those that start with the prefix, with or without these. */
static size_t count_before(const struct list *modules, const char *prefix, bool inclusive)
{
    const size_t length = strlen(prefix);
    size_t low = 0;
    size_t high = modules->count;

    while (low < high) {
        const size_t middle = low + (high - low) / 2;
        const int order = strncmp(modules->items[middle], prefix, length);
        if (order < 0 || (order == 0 && inclusive))
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

struct list catalog_starting_with(const struct catalog *catalog, const char *prefix)
{
    if (!catalog)
        return (struct list){0};

    const size_t first = count_before(&catalog->modules, prefix, false);
    return (struct list){catalog->modules.items + first,
                         count_before(&catalog->modules, prefix, true) - first};
}

bool catalog_has(const struct catalog *catalog, const char *module)
{
    const struct list longer = catalog_starting_with(catalog, module);

    return longer.count > 0 && strcmp(longer.items[0], module) == 0;
}

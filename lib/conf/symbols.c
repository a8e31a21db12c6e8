/* sets, tables and define: the names that a policy gives to things. */
#include "conf/loader.h"

#include <stdlib.h>
#include <string.h>

enum {
    MAX_SET_ITEMS = 1000000
};

void add_name(struct loader *loader, struct list *list, const char *name, struct place place)
{
    if (*name != '$') {
        list_add(loader->arena, list, name);
        return;
    }

    struct symbol *const symbol = vocabulary_find(&loader->rulebook->vocabulary, name + 1);
    if (!symbol || symbol->set.type != TYPE_LIST)
        report_error(&loader->reporter, place, "There is no set \"%s\" above this.", name + 1);
    loader->spliced += symbol->set.list.count;
    if (loader->spliced > MAX_SET_ITEMS)
        report_error(&loader->reporter, place,
                     "Sets are copied into lists more than %d items in all.", MAX_SET_ITEMS);
    symbol->used = true;
    for (size_t i = 0; i < symbol->set.list.count; i++)
        list_add(loader->arena, list, symbol->set.list.items[i]);
}

/* One name a line, or several between commas, semicolons or tabs, as a spreadsheet saves them. */
static struct list read_set_file(struct loader *loader, const struct source *source)
{
    struct list names = {0};

    report_steps(&loader->reporter, (struct place){source, 0, 0}, source->length);
    for (const char *at = source->text; *at;) {
        const size_t length = strcspn(at, ",;\t\r\n#");
        const char *name = text_trim(loader->arena, at, length);
        const size_t end = strlen(name);
        if (end >= 2 && strchr("\"'", *name) && name[end - 1] == *name)
            name = text_trim(loader->arena, name + 1, end - 2);
        if (strpbrk(name, " \"") || strstr(name, "\xc2\xa0") || strstr(name, "\xe2\x80") ||
            strcmp(name, text_printable(loader->arena, name, strlen(name))) != 0)
            report_error(
                &loader->reporter, place_at(source, (size_t)(at - source->text)),
                "A name cannot hold a blank, a quote or an invisible character. Put one name on "
                "each line, and # before a title.");
        if (*name)
            list_add(loader->arena, &names, name);
        at += length;
        at += *at == '#' ? strcspn(at, "\r\n") : *at != '\0';
    }
    return names;
}

static void read_symbol(struct loader *loader, const struct node *node, struct symbol *symbol)
{
    struct list names;

    if (symbol->kind == SYMBOL_DEFINITION) {
        symbol->definition = node_snippet(loader, node);
    } else if (symbol->kind == SYMBOL_TABLE) {
        struct table *const table = ARENA_NEW(loader->arena, struct table, 1);
        *table = (struct table){.name = symbol->name, .place = symbol->place};
        read_table(loader, node, table);
        symbol->table = table;
    } else if (node->kind == NODE_MAP) {
        symbol->set = set_value(loader->arena, read_set_file(loader, node_file(loader, node)));
    } else {
        read_names(loader, node, &names);
        symbol->set = set_value(loader->arena, names);
    }
}

static int compare_symbols(const void *a, const void *b)
{
    return strcmp(((const struct symbol *)a)->name, ((const struct symbol *)b)->name);
}

static void declare(struct loader *loader, const struct node *key, enum symbol_kind kind)
{
    struct vocabulary *const vocabulary = &loader->rulebook->vocabulary;

    if (!is_identifier(key->text))
        LOAD_FAIL(loader, key,
                  "Conditions use this name, so it can hold only letters, digits and _.");
    if (name_is_reserved(key->text))
        LOAD_FAIL(loader, key,
                  "\"%s\" already means something in a condition. Choose another name.", key->text);
    *ARENA_PUSH(loader->arena, vocabulary->symbols, vocabulary->symbol_count) =
        (struct symbol){.name = key->text, .place = key->place, .kind = kind};
}

void read_symbols(struct loader *loader)
{
    static const char *const keys[] = {
        [SYMBOL_SET] = "sets", [SYMBOL_TABLE] = "tables", [SYMBOL_DEFINITION] = "define"};
    struct vocabulary *const vocabulary = &loader->rulebook->vocabulary;

    for (enum symbol_kind kind = 0; kind < COUNT_OF(keys); kind++) {
        const struct node *const map = node_get(loader->root, keys[kind]);
        if (map)
            expect_map(loader, map, keys[kind]);
        for (size_t i = 0; map && i < map->count; i++)
            declare(loader, map->items[i]->key, kind);
    }
    if (!vocabulary->symbols)
        return;
    qsort(vocabulary->symbols, vocabulary->symbol_count, sizeof(struct symbol), compare_symbols);
    for (size_t i = 1; i < vocabulary->symbol_count; i++)
        if (compare_symbols(&vocabulary->symbols[i - 1], &vocabulary->symbols[i]) == 0)
            report_error(&loader->reporter, vocabulary->symbols[i].place,
                         "\"%s\" is also the name given at %s.", vocabulary->symbols[i].name,
                         place_format(loader->arena, vocabulary->symbols[i - 1].place));
    for (enum symbol_kind kind = 0; kind < COUNT_OF(keys); kind++) {
        const struct node *const map = node_get(loader->root, keys[kind]);
        for (size_t i = 0; map && i < map->count; i++)
            read_symbol(loader, map->items[i],
                        vocabulary_find(vocabulary, map->items[i]->key->text));
    }
}

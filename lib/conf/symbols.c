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
        report_error(&loader->reporter, place, "No set \"%s\" is defined above this line.",
                     name + 1);
    loader->spliced += symbol->set.list.count;
    if (loader->spliced > MAX_SET_ITEMS)
        report_error(&loader->reporter, place,
                     "The policy copies more than %d items from sets into lists.", MAX_SET_ITEMS);
    symbol->used = true;
    for (size_t i = 0; i < symbol->set.list.count; i++)
        list_add(loader->arena, list, symbol->set.list.items[i]);
}

static const char *unquoted(struct arena *arena, const char *name)
{
    const size_t length = strlen(name);
    const bool is_quoted = length >= 2 && strchr("\"'", *name) && name[length - 1] == *name;

    if (!is_quoted)
        return name;
    return text_trim(arena, name + 1, length - 2);
}

/* A name that only looks right would never match, and a rule about it would never hold. */
static void check_name_in_file(struct loader *loader, const char *name, struct place place)
{
    const bool has_no_break_space = strstr(name, "\xc2\xa0");
    const bool has_typographic_mark = strstr(name, "\xe2\x80"); /* U+2000 to U+203F */

    if (strpbrk(name, " \"") || has_no_break_space || has_typographic_mark || !text_is_plain(name))
        report_error(&loader->reporter, place,
                     "A name cannot hold a space, a quote or an invisible character. Put one name "
                     "on each line, and # before a title.");
    if (strcmp(name, text_printable(loader->arena, name, strlen(name))) != 0)
        report_warning(&loader->reporter, place, "\"%s\" holds an invisible character.", name);
}

/* One name a line, or several between commas, semicolons or tabs, as a spreadsheet saves them. */
static struct list read_set_file(struct loader *loader, const struct source *source)
{
    struct place place = place_at(source, 0);
    struct list names = {0};

    report_steps(&loader->reporter, (struct place){.source = source}, source->length);
    for (const char *at = source->text; *at;) {
        const size_t length = strcspn(at, ",;\t\r\n#");
        const char *const name = unquoted(loader->arena, text_trim(loader->arena, at, length));
        place = place_ahead(place, at);
        if (*name) {
            check_name_in_file(loader, name, place);
            list_add(loader->arena, &names, name);
        }
        at += length;
        if (*at == '#')
            at += strcspn(at, "\r\n");
        else if (*at)
            at++;
    }
    return names;
}

static struct list read_set(struct loader *loader, const struct node *node)
{
    struct list names;

    if (node->kind == NODE_MAP)
        return read_set_file(loader, node_file(loader, node));
    read_names(loader, node, &names);
    return names;
}

static void read_symbol(struct loader *loader, const struct node *node, struct symbol *symbol)
{
    if (symbol->kind == SYMBOL_DEFINITION) {
        symbol->definition = node_snippet(loader, node);
    } else if (symbol->kind == SYMBOL_TABLE) {
        struct table *const table = ARENA_NEW(loader->arena, struct table, 1);
        *table = (struct table){.name = symbol->name, .place = symbol->place};
        read_table(loader, node, table);
        symbol->table = table;
    } else {
        symbol->set = set_value(loader->arena, read_set(loader, node));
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
    if (name_is_keyword(key->text))
        LOAD_FAIL(loader, key,
                  "\"%s\" already means something in a condition. Choose another name.", key->text);
    *ARENA_PUSH(loader->arena, vocabulary->symbols, vocabulary->symbol_count) =
        (struct symbol){.name = key->text, .place = key->place, .kind = kind};
}

static void sort_symbols(struct loader *loader)
{
    struct symbol *const symbols = loader->rulebook->vocabulary.symbols;
    const size_t count = loader->rulebook->vocabulary.symbol_count;

    if (count == 0)
        return;
    qsort(symbols, count, sizeof(struct symbol), compare_symbols);
    for (size_t i = 1; i < count; i++)
        if (compare_symbols(&symbols[i - 1], &symbols[i]) == 0)
            report_error(&loader->reporter, symbols[i].place, "\"%s\" is already defined at %s.",
                         symbols[i].name, place_format(loader->arena, symbols[i - 1].place));
}

/* All names are declared and sorted first, so that a set can look up those that it copies. */
void read_symbols(struct loader *loader)
{
    static const char *const keys[] = {
        [SYMBOL_SET] = "sets", [SYMBOL_TABLE] = "tables", [SYMBOL_DEFINITION] = "define"};
    const struct vocabulary *const vocabulary = &loader->rulebook->vocabulary;

    for (enum symbol_kind kind = 0; kind < COUNT_OF(keys); kind++) {
        const struct node *const map = optional_map(loader, keys[kind]);
        for (size_t i = 0; i < map->count; i++)
            declare(loader, map->items[i]->key, kind);
    }
    sort_symbols(loader);
    for (enum symbol_kind kind = 0; kind < COUNT_OF(keys); kind++) {
        const struct node *const map = optional_map(loader, keys[kind]);
        for (size_t i = 0; i < map->count; i++)
            read_symbol(loader, map->items[i],
                        vocabulary_find(vocabulary, map->items[i]->key->text));
    }
}

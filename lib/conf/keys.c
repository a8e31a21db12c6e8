/* Reading a map by its table of keys, and the plain values that keys have. */
#include "conf/loader.h"

#include <math.h>
#include <string.h>
#include <strings.h>

#include "site/check.h"

static const char *const kind_names[] = {"empty", "a single value", "a list", "a map"};

void expect_map(struct loader *loader, const struct node *node, const char *what)
{
    const char *hint = "";

    if (node->kind == NODE_MAP || node->kind == NODE_NULL)
        return;
    if (node->text && strchr(node->text, ':'))
        hint = " Is a space missing after the colon?";
    LOAD_FAIL(loader, node, "This is %s, but %s is written as \"key: value\" pairs.%s",
              kind_names[node->kind], what, hint);
}

const struct node *optional_map(struct loader *loader, const char *key)
{
    static const struct node nothing;
    const struct node *const map = node_get(loader->root, key);

    if (!map)
        return &nothing;
    expect_map(loader, map, key);
    return map;
}

void expect_list(struct loader *loader, const struct node *node, const char *what)
{
    if (node->kind != NODE_LIST && node->kind != NODE_NULL)
        LOAD_FAIL(loader, node, "This is %s, but %s is a list: start each item with \"- \".",
                  kind_names[node->kind], what);
}

static bool has_key(const struct section *section, const char *name)
{
    for (const struct key *key = section->keys; key->name; key++)
        if (strcmp(key->name, name) == 0)
            return true;
    return false;
}

static void offer_keys(struct guess *guess, const struct section *section)
{
    for (const struct key *key = section->keys; key->name; key++)
        guess_offer(guess, key->name);
}

static _Noreturn void fail_unknown_key(struct loader *loader, const struct node *item,
                                       const struct section *section, const struct section *more)
{
    struct guess guess = {.word = item->key->text};

    offer_keys(&guess, section);
    if (more)
        offer_keys(&guess, more);

    const char *hint = guess_hint(loader->arena, &guess);
    /* YAML reads {a: b, c} and {a:b} as having a key with no value. */
    if (!guess.best && item->kind == NODE_NULL)
        hint = " Inside {...}, a value with a comma goes in quotes, and a colon needs a space "
               "after it.";
    LOAD_FAIL(loader, item->key, "\"%s\" is not a key of %s.%s", guess.word, section->noun, hint);
}

void check_keys(struct loader *loader, const struct node *map, const struct section *section,
                const struct section *more)
{
    expect_map(loader, map, section->noun);
    for (size_t i = 0; i < map->count; i++) {
        const char *const name = map->items[i]->key->text;
        const bool is_known = has_key(section, name) || (more && has_key(more, name));
        if (!is_known)
            fail_unknown_key(loader, map->items[i], section, more);
    }
}

void read_keys(struct loader *loader, const struct node *map, const struct section *section,
               void *base)
{
    check_keys(loader, map, section, NULL);
    read_known_keys(loader, map, section, base);
}

void read_known_keys(struct loader *loader, const struct node *map, const struct section *section,
                     void *base)
{
    for (const struct key *key = section->keys; key->name; key++) {
        const struct node *const item = node_get(map, key->name);
        if (item && key->read)
            key->read(loader, item, (char *)base + key->offset);
    }
}

const char *node_text(struct loader *loader, const struct node *node)
{
    if (node->kind == NODE_NULL)
        LOAD_FAIL(loader, node->key ? node->key : node,
                  "A value is missing. Text that starts with # goes in quotes.");
    if (node->kind != NODE_SCALAR)
        LOAD_FAIL(
            loader, node,
            "This is %s, where one value is needed. If it is meant as text, put it in quotes.",
            kind_names[node->kind]);
    return node->text;
}

struct snippet node_snippet(struct loader *loader, const struct node *node)
{
    const char *const text = node_text(loader, node);

    /* A block of several lines ends in a newline that nobody means. */
    return (struct snippet){
        strchr(text, '\n') ? text_trim(loader->arena, text, strlen(text)) : text, node->place};
}

struct value node_value(struct loader *loader, const struct node *node, enum type type)
{
    struct value value;
    const char *const problem = value_parse(loader->arena, node_text(loader, node), type, &value);

    if (problem)
        LOAD_FAIL(loader, node, "\"%s\" is not %s. %s", node->text, type_names[type], problem);
    return value;
}

size_t node_choice(struct loader *loader, const struct node *node, const char *const *words,
                   size_t count)
{
    const char *const word = node_text(loader, node);
    /* A tool that rewrites YAML turns off into false. */
    const char *const meant = strcasecmp(word, "false") == 0 ? "off" : word;

    for (size_t i = 0; i < count; i++)
        if (strcasecmp(meant, words[i]) == 0)
            return i;
    LOAD_FAIL(loader, node, "\"%s\" is not one of: %s.", word,
              list_join(loader->arena, &(struct list){(const char **)words, count}, ", "));
}

size_t node_item_count(const struct node *node)
{
    if (node->kind == NODE_NULL)
        return 0;
    if (node->kind == NODE_LIST)
        return node->count;
    return 1;
}

const struct node *node_item(const struct node *node, size_t index)
{
    return node->kind == NODE_LIST ? node->items[index] : node;
}

const struct node *node_of_name(const struct node *node, size_t index)
{
    if (index >= node_item_count(node))
        return node;
    return node_item(node, index);
}

const struct section file_section = {"file", "a {file: NAME}",
                                     (const struct key[]){{"file", read_text, 0}, {0}}};

const struct source *node_file(struct loader *loader, const struct node *node)
{
    const struct node *naming = node;
    const char *name = node->text;

    if (node->kind == NODE_MAP) {
        read_keys(loader, node, &file_section, &name);
        naming = node_get(node, "file");
    }
    if (!name || !*name)
        LOAD_FAIL(loader, node, "A file's name is missing.");
    return files_read(&loader->files, name, naming->place);
}

void read_text(struct loader *loader, const struct node *node, void *target)
{
    *(const char **)target = node_snippet(loader, node).text;
}

void read_bool(struct loader *loader, const struct node *node, void *target)
{
    *(bool *)target = node_value(loader, node, TYPE_BOOL).number > 0;
}

static int64_t whole_number(struct loader *loader, const struct node *node, int least)
{
    const double number = node_value(loader, node, TYPE_NUMBER).number;

    /* 5.000 may be five thousand. */
    if (number < least || floor(number) < number || strchr(node->text, '.'))
        LOAD_FAIL(loader, node, "This must be a whole number, %d or more, with no decimal point.",
                  least);
    return (int64_t)number;
}

void read_count(struct loader *loader, const struct node *node, void *target)
{
    *(int64_t *)target = whole_number(loader, node, 0);
}

void read_positive(struct loader *loader, const struct node *node, void *target)
{
    *(int64_t *)target = whole_number(loader, node, 1);
}

void read_size(struct loader *loader, const struct node *node, void *target)
{
    *(int64_t *)target = (int64_t)node_value(loader, node, TYPE_SIZE).number;
}

void read_duration(struct loader *loader, const struct node *node, void *target)
{
    const int64_t minutes = (int64_t)ceil(node_value(loader, node, TYPE_DURATION).number);
    const bool is_too_long = minutes > option_table[OPT_TIME].max && minutes < UNLIMITED;

    if (minutes < 1 || is_too_long)
        LOAD_FAIL(loader, node,
                  "Slurm does not accept this time limit. For no limit, write \"unlimited\".");
    *(int64_t *)target = minutes;
}

void read_date(struct loader *loader, const struct node *node, void *target)
{
    *(int64_t *)target = (int64_t)node_value(loader, node, TYPE_DATE).number;
}

void read_mode(struct loader *loader, const struct node *node, void *target)
{
    *(enum mode *)target = (enum mode)node_choice(loader, node, mode_names, COUNT_OF(mode_names));
}

void read_names(struct loader *loader, const struct node *node, void *target)
{
    struct list *const names = target;

    *names = (struct list){0};
    for (size_t i = 0; i < node_item_count(node); i++) {
        const struct node *const item = node_item(node, i);
        const struct list parts = list_split(loader->arena, node_text(loader, item), ",");
        for (size_t j = 0; j < parts.count; j++)
            add_name(loader, names, parts.items[j], item->place);
    }
}

enum check_id node_check(struct loader *loader, const struct node *node, const char *name)
{
    struct guess guess = {.word = name};

    if (check_named(name) < CHECK_COUNT)
        return check_named(name);
    for (size_t i = 0; i < CHECK_COUNT; i++)
        guess_offer(&guess, checks[i]->name);
    LOAD_FAIL(loader, node, "\"%s\" is not a built-in check.%s", name,
              guess_hint(loader->arena, &guess));
}

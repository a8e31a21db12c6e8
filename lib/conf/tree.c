#include "conf/tree.h"

#include <stdlib.h>
#include <string.h>
#include <yaml.h>

struct reader {
    struct reporter *reporter;
    const struct source *source;
    yaml_parser_t parser;
    yaml_event_t event;
    size_t nodes;
    const char *unwanted;
    bool cut_short;
    const char *at;    /* after the last scalar */
    size_t characters; /* before `at` */
};

static void release_reader(void *data)
{
    struct reader *const reader = data;

    yaml_event_delete(&reader->event);
    yaml_parser_delete(&reader->parser);
}

static struct place place_of(const struct reader *reader, yaml_mark_t mark)
{
    return (struct place){reader->source, mark.line + 1, mark.column + 1};
}

static const char *syntax_hint(struct arena *arena, struct place place, const char *problem)
{
    const char *const at = place.source->text + place_offset(place);
    const char *start = at;

    while (start > place.source->text && start[-1] != '\n')
        start--;

    const char *const line = text_copy(arena, start, strcspn(start, "\n"));
    if (strstr(place.source->text, "\xc2\xa0"))
        return " The file has a no-break space, as text from a web page does. Use plain spaces.";
    if (*at == '`')
        return " Take out the ``` lines.";
    if (*at == '\t' || strstr(problem, "tab"))
        return " Indent with spaces, not tabs.";
    if (strstr(line, "${") && strstr(problem, "','"))
        return " Inside {...} or [...], put a value with ${...} in quotes.";
    if (strstr(problem, "mapping values"))
        return " Check the indentation. If this is one value with \": \" in it, put it in quotes.";
    if (strpbrk(line, "\"'[{@`%*&"))
        return " If this is meant as one text, put all of it in quotes.";
    return " Check the indentation.";
}

static void advance(struct reader *reader)
{
    const yaml_parser_t *const parser = &reader->parser;

    yaml_event_delete(&reader->event);
    if (yaml_parser_parse(&reader->parser, &reader->event))
        return;
    if (!parser->problem)
        arena_escape(reader->reporter->arena);
    if (parser->error == YAML_READER_ERROR)
        report_error(reader->reporter, place_at(reader->source, parser->problem_offset),
                     "This is not UTF-8 text: %s.", parser->problem);

    /* For something never closed, where it was opened says more than the end of the file. */
    const bool unclosed = parser->context && place_offset(place_of(reader, parser->problem_mark)) >=
                                                 reader->source->length;
    const struct place place =
        place_of(reader, unclosed ? parser->context_mark : parser->problem_mark);
    report_error(reader->reporter, place, "This is not YAML: %s%s%s.%s", parser->problem,
                 parser->context ? " " : "", parser->context ? parser->context : "",
                 syntax_hint(reader->reporter->arena, place, parser->problem));
}

static int compare_items(const void *left, const void *right)
{
    const struct node *const a = *(const struct node *const *)left;
    const struct node *const b = *(const struct node *const *)right;
    const int order = strcmp(a->key->text, b->key->text);

    return order ? order : (a->position > b->position) - (a->position < b->position);
}

static _Noreturn void fail_repeated(struct reporter *reporter, const struct node *first,
                                    const struct node *again)
{
    report_error(reporter, again->key->place, "\"%s\" is already set at %s.", again->key->text,
                 place_format(reporter->arena, first->key->place));
}

static void index_map(struct reporter *reporter, struct node *map)
{
    if (map->count == 0)
        return;
    report_steps(reporter, map->place, STEPS_TO_SORT * map->count);
    map->sorted = memcpy(ARENA_NEW(reporter->arena, struct node *, map->count), map->items,
                         map->count * sizeof(struct node *));
    qsort(map->sorted, map->count, sizeof(struct node *), compare_items);
    for (size_t i = 1; i < map->count; i++)
        if (strcmp(map->sorted[i - 1]->key->text, map->sorted[i]->key->text) == 0)
            fail_repeated(reporter, map->sorted[i - 1], map->sorted[i]);
}

static void append(struct arena *arena, struct node *parent, struct node *item)
{
    item->position = parent->count;
    *ARENA_PUSH(arena, parent->items, parent->count) = item;
}

static void read_scalar(struct reader *reader, struct node *node)
{
    const char *const text = (const char *)reader->event.data.scalar.value;
    const size_t length = reader->event.data.scalar.length;

    if (strlen(text) != length)
        report_error(reader->reporter, node->place, "A value cannot hold a NUL.");
    node->quoted = reader->event.data.scalar.style != YAML_PLAIN_SCALAR_STYLE;
    /* libyaml counts characters, and its marks only move forward. */
    for (; reader->characters < reader->event.end_mark.index && *reader->at; reader->characters++)
        while ((*++reader->at & 0xc0) == 0x80) {
        }
    node->cut_by_comment = text_starts_with(reader->at, " #") && !strchr(" \r\n", reader->at[2]);
    node->text = text_copy(reader->reporter->arena, text, length);
    node->kind = !node->quoted && (!*text || !strcmp(text, "~") || !strcmp(text, "null"))
                     ? NODE_NULL
                     : NODE_SCALAR;
}

/* Whether the key that has just been read is unwanted, and no later line can start another. */
static bool can_stop_at(const struct reader *reader, const struct node *key)
{
    if (key->place.column != 1 || !text_equal(key->text, reader->unwanted))
        return false;
    for (const char *at = reader->at; (at = strpbrk(at, "\r\n")); at++)
        if (!strchr(" #\r\n", at[1]) && !text_starts_with(at + 1, "- "))
            return false;
    return true;
}

static struct node *read_node(struct reader *reader, int depth)
{
    struct reporter *const reporter = reader->reporter;
    const yaml_event_t *const event = &reader->event;
    struct node *const node = ARENA_NEW(reporter->arena, struct node, 1);
    const bool scalar = event->type == YAML_SCALAR_EVENT;
    const bool map = event->type == YAML_MAPPING_START_EVENT;

    node->place = place_of(reader, event->start_mark);
    if (depth > MAX_YAML_DEPTH || ++reader->nodes > MAX_YAML_NODES)
        report_error(reporter, node->place, "A file can hold %d values, nested %d deep.",
                     MAX_YAML_NODES, MAX_YAML_DEPTH);
    if (event->type == YAML_ALIAS_EVENT || (scalar ? event->data.scalar.anchor
                                            : map  ? event->data.mapping_start.anchor
                                                   : event->data.sequence_start.anchor))
        report_error(reporter, node->place,
                     "YAML's anchors and aliases are not taken. Use \"like\", a set or \"define\"; "
                     "or, if this is text, put it in quotes.");
    if (scalar ? event->data.scalar.tag
        : map  ? event->data.mapping_start.tag
               : event->data.sequence_start.tag)
        report_error(reporter, node->place,
                     "YAML reads \"!\" as a tag, and tags are not taken. Write \"not\"; or, if "
                     "this is text, put it in quotes.");
    if (scalar) {
        read_scalar(reader, node);
        return node;
    }
    node->kind = map ? NODE_MAP : NODE_LIST;
    for (advance(reader);
         event->type != YAML_MAPPING_END_EVENT && event->type != YAML_SEQUENCE_END_EVENT;
         advance(reader)) {
        const struct node *const key = map ? read_node(reader, depth + 1) : NULL;
        if (key && !key->text)
            report_error(reporter, key->place, "A key must be a plain name.");
        reader->cut_short = key && depth == 1 && can_stop_at(reader, key);
        if (reader->cut_short)
            break;
        if (key)
            advance(reader);

        struct node *const item = read_node(reader, depth + 1);
        item->key = key;
        append(reporter->arena, node, item);
    }
    if (map)
        index_map(reporter, node);
    return node;
}

struct node *tree_parse(struct reporter *reporter, const struct source *source,
                        const char *unwanted)
{
    struct reader *const reader = ARENA_NEW(reporter->arena, struct reader, 1);
    struct node *root = ARENA_NEW(reporter->arena, struct node, 1);

    *reader = (struct reader){
        .reporter = reporter, .source = source, .unwanted = unwanted, .at = source->text};
    root->place = (struct place){source, 0, 0};
    arena_defer(reporter->arena, release_reader, reader);
    if (!yaml_parser_initialize(&reader->parser)) {
        memset(&reader->parser, 0, sizeof(reader->parser));
        arena_escape(reporter->arena);
    }
    yaml_parser_set_input_string(&reader->parser, (const unsigned char *)source->text,
                                 source->length);
    yaml_parser_set_encoding(&reader->parser, YAML_UTF8_ENCODING);
    for (advance(reader), advance(reader); reader->event.type != YAML_STREAM_END_EVENT;
         advance(reader)) {
        advance(reader);

        struct node *const document = read_node(reader, 1);
        if (root->kind != NODE_NULL && document->kind != NODE_NULL)
            report_error(reporter, document->place,
                         "This is a second YAML document. Take out the \"---\" above it.");
        if (document->kind != NODE_NULL)
            root = document;
        if (reader->cut_short)
            break;
        advance(reader);
    }
    release_reader(reader);
    return root;
}

void tree_merge(struct reporter *reporter, struct node *into, const struct node *from)
{
    struct node added = {0};

    for (size_t i = 0; i < from->count; i++) {
        struct node *const item = from->items[i];
        struct node *const mine = into->kind == NODE_MAP ? node_get(into, item->key->text) : NULL;
        if (!mine) {
            append(reporter->arena, &added, item);
        } else if (mine->kind == NODE_NULL) {
            item->position = mine->position;
            *mine = *item;
        } else if (mine->kind == item->kind && item->kind >= NODE_LIST) {
            tree_merge(reporter, mine, item);
        } else if (item->kind != NODE_NULL && !text_equal(mine->text, item->text)) {
            fail_repeated(reporter, mine, item);
        }
    }
    for (size_t i = 0; i < added.count; i++)
        append(reporter->arena, into, added.items[i]);
    if (into->kind == NODE_MAP && added.count > 0)
        index_map(reporter, into);
}

static int compare_key(const void *key, const void *item)
{
    return strcmp(key, (*(const struct node *const *)item)->key->text);
}

struct node *node_get(const struct node *map, const char *key)
{
    struct node *const *const found =
        map && map->sorted
            ? bsearch(key, map->sorted, map->count, sizeof(struct node *), compare_key)
            : NULL;

    return found ? *found : NULL;
}

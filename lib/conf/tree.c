/* Builds the tree from libyaml's events, so that its size and depth are capped as it grows. */
#include "conf/tree.h"

#include <stdlib.h>
#include <string.h>
#include <yaml.h>

#include "conf/old_libyaml.h"

struct reader {
    struct reporter *reporter;
    const struct source *source;
    const char *input; /* what the parser reads: the source's text, or a copy with stand-ins */
    yaml_parser_t parser;
    yaml_event_t event;
    size_t node_count;
    /* libyaml's marks count characters, not bytes, so this follows them through the text. */
    const char *at;
    size_t characters_before;
};

static void release_reader(void *data)
{
    struct reader *const reader = data;

    yaml_event_delete(&reader->event);
    yaml_parser_delete(&reader->parser);
}

static struct place place_of(const struct reader *reader, yaml_mark_t mark)
{
    return (struct place){
        .source = reader->source, .line = mark.line + 1, .column = mark.column + 1};
}

/* The byte at a mark. The marks of successive values only move forward. */
static const char *move_to(struct reader *reader, yaml_mark_t mark)
{
    for (; reader->characters_before < mark.index && *reader->at; reader->characters_before++)
        do
            reader->at++;
        while (byte_continues_character(*reader->at));
    return reader->at;
}

/* The first bytes of a text from the parser, as the source has them. */
static const char *as_written(const struct reader *reader, const char *text, size_t length)
{
    if (reader->input == reader->source->text)
        return text_copy(reader->reporter->arena, text, length);
    return stand_ins_remove(reader->reporter->arena, text, length);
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

static _Noreturn void fail_to_parse(const struct reader *reader)
{
    const yaml_parser_t *const parser = &reader->parser;
    struct arena *const arena = reader->reporter->arena;
    const char *problem = parser->problem;
    struct place place = place_of(reader, parser->problem_mark);

    if (!problem) /* memory ran out */
        arena_escape(arena);
    if (parser->error == YAML_READER_ERROR) {
        const size_t offset = strlen(as_written(reader, reader->input, parser->problem_offset));

        report_error(reader->reporter, place_at(reader->source, offset),
                     "This is not UTF-8 text: %s.", problem);
    }
    if (parser->context) {
        problem = text_join(arena, problem, ' ', parser->context);
        /* For something never closed, where it was opened says more than the end of the file. */
        if (place_offset(place) >= reader->source->length)
            place = place_of(reader, parser->context_mark);
    }
    report_error(reader->reporter, place, "This is not YAML: %s.%s", problem,
                 syntax_hint(arena, place, parser->problem));
}

/* Reads the next event, and returns its type. */
static yaml_event_type_t advance(struct reader *reader)
{
    yaml_event_delete(&reader->event);
    if (!yaml_parser_parse(&reader->parser, &reader->event))
        fail_to_parse(reader);
    return reader->event.type;
}

static int compare_items(const void *left, const void *right)
{
    const struct node *const a = *(const struct node *const *)left;
    const struct node *const b = *(const struct node *const *)right;
    const int order = strcmp(a->key->text, b->key->text);

    if (order != 0)
        return order;
    return (a->position > b->position) - (a->position < b->position);
}

static _Noreturn void fail_repeated(struct reporter *reporter, const struct node *first,
                                    const struct node *again)
{
    report_error(reporter, again->key->place, "\"%s\" is already set at %s.", again->key->text,
                 place_format(reporter->arena, first->key->place));
}

/* Items with the same key end up side by side, in the order in which they were written. */
static void sort_items(struct reporter *reporter, struct node *map)
{
    if (map->count == 0)
        return;
    report_steps(reporter, map->place, STEPS_TO_SORT * map->count);
    map->sorted = memcpy(ARENA_NEW(reporter->arena, struct node *, map->count), map->items,
                         map->count * sizeof(struct node *));
    qsort(map->sorted, map->count, sizeof(struct node *), compare_items);
}

static bool have_same_key(const struct node *a, const struct node *b)
{
    return strcmp(a->key->text, b->key->text) == 0;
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
    const char *const after = move_to(reader, reader->event.end_mark);
    const bool spells_null = !*text || text_equal(text, "~") || text_equal(text, "null");

    if (strlen(text) != length)
        report_error(reader->reporter, node->place, "A value cannot hold a NUL.");
    node->quoted = reader->event.data.scalar.style != YAML_PLAIN_SCALAR_STYLE;
    node->cut_by_comment = text_starts_with(after, " #") && !strchr(" \r\n", after[2]);
    node->text = as_written(reader, text, length);
    node->kind = spells_null && !node->quoted ? NODE_NULL : NODE_SCALAR;
}

static void refuse_anchors_and_tags(const struct reader *reader, struct place place)
{
    const yaml_event_t *const event = &reader->event;
    const yaml_char_t *anchor = NULL;
    const yaml_char_t *tag = NULL;

    if (event->type == YAML_ALIAS_EVENT) {
        anchor = event->data.alias.anchor;
    } else if (event->type == YAML_SCALAR_EVENT) {
        anchor = event->data.scalar.anchor;
        tag = event->data.scalar.tag;
    } else if (event->type == YAML_MAPPING_START_EVENT) {
        anchor = event->data.mapping_start.anchor;
        tag = event->data.mapping_start.tag;
    } else {
        anchor = event->data.sequence_start.anchor;
        tag = event->data.sequence_start.tag;
    }
    if (anchor)
        report_error(reader->reporter, place,
                     "YAML's anchors and aliases are not supported. Use \"like\", a set or "
                     "\"define\"; or, if this is text, put it in quotes.");
    if (tag)
        report_error(reader->reporter, place,
                     "YAML reads \"!\" as a tag, and tags are not supported. Write \"not\"; or, if "
                     "this is text, put it in quotes.");
}

static struct node *read_node(struct reader *reader, int depth);

static void read_list(struct reader *reader, struct node *list, int depth)
{
    list->kind = NODE_LIST;
    while (advance(reader) != YAML_SEQUENCE_END_EVENT)
        append(reader->reporter->arena, list, read_node(reader, depth + 1));
}

static void read_map(struct reader *reader, struct node *map, int depth)
{
    struct reporter *const reporter = reader->reporter;

    map->kind = NODE_MAP;
    while (advance(reader) != YAML_MAPPING_END_EVENT) {
        const struct node *const key = read_node(reader, depth + 1);
        if (!key->text)
            report_error(reporter, key->place, "A key must be a plain name.");
        advance(reader);

        struct node *const item = read_node(reader, depth + 1);
        item->key = key;
        append(reporter->arena, map, item);
    }
    sort_items(reporter, map);
    for (size_t i = 1; i < map->count; i++)
        if (have_same_key(map->sorted[i - 1], map->sorted[i]))
            fail_repeated(reporter, map->sorted[i - 1], map->sorted[i]);
}

/* The value that starts with the current event. */
static struct node *read_node(struct reader *reader, int depth)
{
    struct node *const node = ARENA_NEW(reader->reporter->arena, struct node, 1);

    node->place = place_of(reader, reader->event.start_mark);
    node->place.at = move_to(reader, reader->event.start_mark);
    if (depth > MAX_YAML_DEPTH || ++reader->node_count > MAX_YAML_NODES)
        report_error(reader->reporter, node->place,
                     "A file can hold at most %d values, nested at most %d deep.", MAX_YAML_NODES,
                     MAX_YAML_DEPTH);
    refuse_anchors_and_tags(reader, node->place);
    if (reader->event.type == YAML_SCALAR_EVENT)
        read_scalar(reader, node);
    else if (reader->event.type == YAML_MAPPING_START_EVENT)
        read_map(reader, node, depth);
    else
        read_list(reader, node, depth);
    return node;
}

static struct reader *reader_open(struct reporter *reporter, const struct source *source)
{
    struct reader *const reader = ARENA_NEW(reporter->arena, struct reader, 1);
    size_t length = source->length;

    *reader = (struct reader){
        .reporter = reporter, .source = source, .input = source->text, .at = source->text};
    if (libyaml_is_old())
        reader->input = stand_ins_put(reporter->arena, source->text, &length);
    arena_defer(reporter->arena, release_reader, reader);
    if (!yaml_parser_initialize(&reader->parser)) {
        /* libyaml has freed what it took, and must not be asked to again. */
        memset(&reader->parser, 0, sizeof(reader->parser));
        arena_escape(reporter->arena);
    }
    yaml_parser_set_input_string(&reader->parser, (const unsigned char *)reader->input, length);
    yaml_parser_set_encoding(&reader->parser, YAML_UTF8_ENCODING);
    return reader;
}

struct node *tree_parse(struct reporter *reporter, const struct source *source)
{
    struct reader *const reader = reader_open(reporter, source);
    struct node *root = ARENA_NEW(reporter->arena, struct node, 1);

    root->place = (struct place){.source = source};
    while (advance(reader) != YAML_STREAM_END_EVENT) {
        if (reader->event.type != YAML_DOCUMENT_START_EVENT)
            continue;
        advance(reader);

        struct node *const document = read_node(reader, 1);
        if (document->kind == NODE_NULL)
            continue;
        if (root->kind != NODE_NULL)
            report_error(reporter, document->place,
                         "This is a second YAML document. Take out the \"---\" above it.");
        root = document;
    }
    release_reader(reader);
    return root;
}

/* Leaves one item for each key, where the first of them stood. */
static void merge_repeated_keys(struct reporter *reporter, struct node *map)
{
    size_t key_count = 0;
    size_t item_count = 0;

    sort_items(reporter, map);
    for (size_t first = 0, end = 0; first < map->count; first = end) {
        while (end < map->count && have_same_key(map->sorted[first], map->sorted[end]))
            map->items[map->sorted[end++]->position] = NULL;

        const size_t position = map->sorted[first]->position;
        map->items[position] = tree_merge(reporter, &map->sorted[first], end - first);
        map->sorted[key_count++] = map->items[position];
    }
    for (size_t i = 0; i < map->count; i++)
        if (map->items[i]) {
            map->items[i]->position = item_count;
            map->items[item_count++] = map->items[i];
        }
    map->count = item_count;
}

static void merge_into(struct reporter *reporter, struct node *merged, const struct node *later)
{
    const bool holds_items = later->kind == NODE_LIST || later->kind == NODE_MAP;

    if (later->kind == NODE_NULL) {
        /* A whole file may be empty. */
        if (later->key)
            report_warning(reporter, later->key->place,
                           "This does nothing. \"%s\" is set at %s, and one file cannot remove "
                           "what another sets.",
                           later->key->text, place_format(reporter->arena, merged->key->place));
        return;
    }
    if (later->kind != merged->kind || (!holds_items && !text_equal(later->text, merged->text)))
        fail_repeated(reporter, merged, later);
    for (size_t i = 0; i < later->count; i++)
        append(reporter->arena, merged, later->items[i]);
}

/* All trees are merged at once, so that a map is sorted once however many files add to it. */
struct node *tree_merge(struct reporter *reporter, struct node *const *trees, size_t count)
{
    size_t first = 0;

    while (first + 1 < count && trees[first]->kind == NODE_NULL)
        first++;

    struct node *const merged = trees[first];
    const size_t own_count = merged->count;
    for (size_t i = first + 1; i < count; i++)
        merge_into(reporter, merged, trees[i]);
    if (merged->kind == NODE_MAP && merged->count > own_count)
        merge_repeated_keys(reporter, merged);
    return merged;
}

static int compare_key(const void *key, const void *item)
{
    return strcmp(key, (*(const struct node *const *)item)->key->text);
}

struct node *node_get(const struct node *map, const char *key)
{
    if (!map || !map->sorted)
        return NULL;

    struct node *const *const found =
        bsearch(key, map->sorted, map->count, sizeof(struct node *), compare_key);
    return found ? *found : NULL;
}

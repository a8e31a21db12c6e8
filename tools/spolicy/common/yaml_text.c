#include "yaml_text.h"

#include <inttypes.h>
#include <yaml.h>

#include "overview.h"

enum {
    MAX_LINE_COLUMNS = 100,
    MINUTES_PER_HOUR = 60
};

struct yaml_value yaml_of_text(const char *text)
{
    return (struct yaml_value){.kind = text ? YAML_TEXT : YAML_NOTHING, .text = text};
}

struct yaml_value yaml_of_count(struct arena *arena, int64_t count)
{
    return yaml_of_text(count < UNLIMITED ? text_format(arena, "%" PRId64, count) : NULL);
}

struct yaml_value yaml_of_size(struct arena *arena, int64_t mib)
{
    return yaml_of_text(stated(mib) ? size_format(arena, mib) : NULL);
}

struct yaml_value yaml_of_duration(struct arena *arena, int64_t minutes)
{
    if (!stated(minutes))
        return yaml_of_text(NULL);
    if (minutes % MINUTES_PER_DAY == 0)
        return yaml_of_text(text_format(arena, "%" PRId64 "d", minutes / MINUTES_PER_DAY));
    if (minutes % MINUTES_PER_HOUR == 0)
        return yaml_of_text(text_format(arena, "%" PRId64 "h", minutes / MINUTES_PER_HOUR));
    return yaml_of_text(text_format(arena, "%" PRId64 "min", minutes));
}

struct yaml_value yaml_of_list(struct arena *arena, const struct list *texts)
{
    struct yaml_value list = {.kind = YAML_LIST};

    for (size_t i = 0; i < texts->count; i++)
        *ARENA_PUSH(arena, list.items, list.count) = yaml_of_text(texts->items[i]);
    return list;
}

void yaml_put(struct arena *arena, struct yaml_value *map, const char *key, struct yaml_value value)
{
    if (value.kind == YAML_NOTHING)
        return;
    map->kind = YAML_MAP;
    value.key = key;
    *ARENA_PUSH(arena, map->items, map->count) = value;
}

struct writing {
    struct arena *arena;
    yaml_emitter_t emitter;
    struct list pieces;
};

static void release_emitter(void *emitter)
{
    yaml_emitter_delete(emitter);
}

static int keep_piece(void *data, unsigned char *bytes, size_t length)
{
    struct writing *const writing = data;

    list_add(writing->arena, &writing->pieces, text_copy(writing->arena, (char *)bytes, length));
    return true;
}

/* `made` is what libyaml returned on making the event. It fails only for want of memory. */
static void emit(struct writing *writing, yaml_event_t *event, int made)
{
    if (!made || !yaml_emitter_emit(&writing->emitter, event))
        arena_escape(writing->arena);
}

static void emit_text(struct writing *writing, const char *text)
{
    /* The emitter knows the syntax of YAML, but not the words that a reader takes for no text. */
    static const char *reserved[] = {"null", "~", "true", "false", "yes", "no", "on", "off"};
    const bool is_reserved =
        list_has(&(struct list){reserved, COUNT_OF(reserved)}, text_lower(writing->arena, text));
    /* libyaml takes only UTF-8. */
    const char *const plain = text_printable(writing->arena, text, SIZE_MAX);
    yaml_event_t event;

    emit(writing, &event,
         yaml_scalar_event_initialize(
             &event, NULL, NULL, (yaml_char_t *)plain, (int)strlen(plain), true, true,
             is_reserved ? YAML_DOUBLE_QUOTED_SCALAR_STYLE : YAML_ANY_SCALAR_STYLE));
}

/* The outermost `block_depth` levels of maps have a line for each key. */
static void emit_value(struct writing *writing, const struct yaml_value *value, int block_depth)
{
    yaml_event_t event;

    if (value->kind == YAML_TEXT) {
        emit_text(writing, value->text);
    } else if (value->kind == YAML_LIST) {
        emit(writing, &event,
             yaml_sequence_start_event_initialize(&event, NULL, NULL, true,
                                                  YAML_FLOW_SEQUENCE_STYLE));
        for (size_t i = 0; i < value->count; i++)
            emit_value(writing, &value->items[i], 0);
        emit(writing, &event, yaml_sequence_end_event_initialize(&event));
    } else {
        const yaml_mapping_style_t style =
            block_depth > 0 ? YAML_BLOCK_MAPPING_STYLE : YAML_FLOW_MAPPING_STYLE;
        emit(writing, &event, yaml_mapping_start_event_initialize(&event, NULL, NULL, true, style));
        for (size_t i = 0; i < value->count; i++) {
            emit_text(writing, value->items[i].key);
            emit_value(writing, &value->items[i], block_depth - 1);
        }
        emit(writing, &event, yaml_mapping_end_event_initialize(&event));
    }
}

static const char *document_text(struct arena *arena, const struct yaml_value *root,
                                 int block_depth)
{
    struct writing *const writing = ARENA_NEW(arena, struct writing, 1);
    yaml_event_t event;

    writing->arena = arena;
    arena_defer(arena, release_emitter, &writing->emitter);
    if (!yaml_emitter_initialize(&writing->emitter))
        arena_escape(arena);
    yaml_emitter_set_output(&writing->emitter, keep_piece, writing);
    yaml_emitter_set_width(&writing->emitter, -1);
    yaml_emitter_set_unicode(&writing->emitter, true);

    emit(writing, &event, yaml_stream_start_event_initialize(&event, YAML_UTF8_ENCODING));
    emit(writing, &event, yaml_document_start_event_initialize(&event, NULL, NULL, NULL, true));
    emit_value(writing, root, block_depth);
    emit(writing, &event, yaml_document_end_event_initialize(&event, true));
    emit(writing, &event, yaml_stream_end_event_initialize(&event));
    yaml_emitter_delete(&writing->emitter);
    return list_join(arena, &writing->pieces, "");
}

const char *yaml_entry(struct arena *arena, const char *margin, const char *key,
                       struct yaml_value value)
{
    value.key = key;

    const struct yaml_value root = {.kind = YAML_MAP, .items = &value, .count = 1};
    const char *text = document_text(arena, &root, 1);
    if (strlen(margin) + strcspn(text, "\n") > MAX_LINE_COLUMNS)
        text = document_text(arena, &root, 2);

    struct list lines = {0};
    for (const char *end; (end = strchr(text, '\n')); text = end + 1)
        list_add(arena, &lines, text_format(arena, "%s%.*s\n", margin, (int)(end - text), text));
    return list_join(arena, &lines, "");
}

/* YAML for a policy that a subcommand prints. libyaml decides what needs quotes. */
#ifndef SPOLICY_TOOL_YAML_TEXT_H
#define SPOLICY_TOOL_YAML_TEXT_H

#include <stdint.h>

#include "base/text.h"

/* All zeros is no value. */
struct yaml_value {
    enum yaml_kind {
        YAML_NOTHING,
        YAML_TEXT,
        YAML_LIST,
        YAML_MAP
    } kind;
    const char *key; /* of a map's item */
    const char *text;
    struct yaml_value *items;
    size_t count;
};

/* Each of these is no value for NULL, or for an amount that is UNLIMITED. */
struct yaml_value yaml_of_text(const char *text);
struct yaml_value yaml_of_count(struct arena *arena, int64_t count);
/* These two are also no value for 0. */
struct yaml_value yaml_of_size(struct arena *arena, int64_t mib);
struct yaml_value yaml_of_duration(struct arena *arena, int64_t minutes);

struct yaml_value yaml_of_list(struct arena *arena, const struct list *texts);

/* Adds an item, unless it is no value. `map` becomes a map if it was no value. */
void yaml_put(struct arena *arena, struct yaml_value *map, const char *key,
              struct yaml_value value);

/* The lines of "key: value", each after `margin` and ending in a newline. A map is on one line if
 * that fits, and else has a line for each key. */
const char *yaml_entry(struct arena *arena, const char *margin, const char *key,
                       struct yaml_value value);

#endif

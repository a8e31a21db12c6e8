#include "base/numbering.h"

enum {
    FIRST_SLOTS = 8
};

/* The slot that has the text, or else the empty one where it belongs. */
static size_t *slot_of(const struct numbering *numbering, const char *text)
{
    const size_t last = numbering->slot_count - 1;
    size_t *const slots = numbering->slots;
    size_t at = text_hash(text) & last;

    while (slots[at] > 0 && strcmp(numbering->texts.items[slots[at] - 1], text) != 0)
        at = (at + 1) & last;
    return &slots[at];
}

static void double_slots(struct arena *arena, struct numbering *numbering)
{
    numbering->slot_count = numbering->slot_count > 0 ? 2 * numbering->slot_count : FIRST_SLOTS;
    numbering->slots = ARENA_NEW(arena, size_t, numbering->slot_count);
    for (size_t i = 0; i < numbering->texts.count; i++)
        *slot_of(numbering, numbering->texts.items[i]) = i + 1;
}

size_t numbering_of(struct arena *arena, struct numbering *numbering, const char *text)
{
    /* With half of the slots empty, a search ends soon. */
    if (2 * numbering->texts.count >= numbering->slot_count)
        double_slots(arena, numbering);

    size_t *const slot = slot_of(numbering, text);
    if (*slot == 0) {
        list_add(arena, &numbering->texts, text);
        *slot = numbering->texts.count;
    }
    return *slot - 1;
}

bool numbering_find(const struct numbering *numbering, const char *text, size_t *number)
{
    const size_t slot = numbering->slot_count > 0 ? *slot_of(numbering, text) : 0;

    *number = slot - 1;
    return slot > 0;
}

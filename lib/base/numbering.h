/* Finds a text among many, by its hash: the nodes of a cluster, or the members of a job's list. */
#ifndef SPOLICY_BASE_NUMBERING_H
#define SPOLICY_BASE_NUMBERING_H

#include "base/text.h"

/* Texts, each once, numbered from 0 as they came. All zeros is an empty one. */
struct numbering {
    struct list texts;
    size_t *slots;     /* each has 0, or a text's number plus 1 */
    size_t slot_count; /* a power of two */
};

/* The text's number, which is a new one if it has none yet. The numbering borrows the text. */
size_t numbering_of(struct arena *arena, struct numbering *numbering, const char *text);

/* Whether the text has a number. If so, *number is it. */
bool numbering_find(const struct numbering *numbering, const char *text, size_t *number);

#endif

#include "script/mention.h"

#include <string.h>

#include "script/lexer.h"

enum {
    BLOCK_BYTES = 64,
    MAX_NEAR_MISSES = 16 * 1024
};

/* Whether a name's first and last characters stand in the block, the right distance apart and
 * not after a small letter. Compilers vectorise the loop, as its length is fixed and it has no
 * branch. */
static bool block_has_outline(const char *block, const char *name, size_t span)
{
    const char *const behind = block - 1;
    const char *const ahead = block + span;
    const char first = name[0];
    const char last = name[span];
    unsigned char count = 0;

    for (size_t i = 0; i < BLOCK_BYTES; i++)
        count = (unsigned char)(count + ((block[i] == first) & (ahead[i] == last) &
                                         ((unsigned char)(behind[i] - 'a') >= 26)));
    return count > 0;
}

static bool is_mention(const struct mentions *mentions, const char *at, const char *name)
{
    if (at > mentions->start && lexer_is_name_character(at[-1]))
        return false;
    for (; *name && *name == *at; name++)
        at++;
    return !*name && !lexer_is_name_character(*at);
}

/* The first mention of the name in [from, to), or else `to`. */
static const char *search(struct mentions *mentions, const char *from, const char *to,
                          const char *name)
{
    for (; (from = memchr(from, name[0], (size_t)(to - from))); from++) {
        if (is_mention(mentions, from, name))
            return from;
        mentions->near_misses++;
    }
    return to;
}

const char *mention_next(struct mentions *mentions, const char *from)
{
    size_t spans[MENTION_NAME_COUNT];

    for (size_t i = 0; i < MENTION_NAME_COUNT; i++)
        spans[i] = strlen(mentions->names[i]) - 1;
    while (from < mentions->end) {
        const bool whole = mentions->end - from >= BLOCK_BYTES + MENTION_MAX_NAME_BYTES;
        const char *const to = whole ? from + BLOCK_BYTES : mentions->end;
        const char *first = to;

        if (mentions->near_misses > MAX_NEAR_MISSES)
            return from;
        for (size_t i = 0; i < MENTION_NAME_COUNT; i++)
            if (!whole || from == mentions->start ||
                block_has_outline(from, mentions->names[i], spans[i]))
                first = search(mentions, from, first, mentions->names[i]);
        if (first < to)
            return first;
        from = to;
    }
    return NULL;
}

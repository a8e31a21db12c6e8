#include "rules/pattern.h"

#define PCRE2_CODE_UNIT_WIDTH 8
#include <pcre2.h>
#include <string.h>

#include "base/text.h"

enum {
    FIRST_MATCH_LIMIT = 64,
    LAST_MATCH_LIMIT = 32768,
    HEAP_LIMIT_KIB = 1024
};

struct pattern {
    pcre2_code *code;
};

struct matcher {
    struct arena *arena;
    pcre2_match_context *limits;
    pcre2_match_data *data;
};

/* PCRE2 takes all of its memory from the arena, so leaving it by arena_escape() loses nothing. */
static void *allocate(size_t size, void *arena)
{
    return arena_alloc(arena, size, 1);
}

static void release(void *memory, void *arena)
{
    (void)memory;
    (void)arena;
}

const struct pattern *pattern_compile(struct arena *arena, const char *text, bool any_case,
                                      const char **problem, size_t *offset)
{
    struct pattern *const pattern = ARENA_NEW(arena, struct pattern, 1);
    const uint32_t flags = PCRE2_ANCHORED | PCRE2_ENDANCHORED | PCRE2_DOTALL | PCRE2_NEVER_UTF |
                           (any_case ? PCRE2_CASELESS : 0);
    PCRE2_UCHAR message[160];
    int error;

    pattern->code = pcre2_compile(
        (PCRE2_SPTR)text, PCRE2_ZERO_TERMINATED, flags, &error, offset,
        pcre2_compile_context_create(pcre2_general_context_create(allocate, release, arena)));
    if (pattern->code)
        return pattern;
    pcre2_get_error_message(error, message, sizeof(message));
    *problem = text_format(arena, "%s", (const char *)message);
    return NULL;
}

size_t pattern_groups(const struct pattern *pattern)
{
    uint32_t groups = 0;

    pcre2_pattern_info(pattern->code, PCRE2_INFO_CAPTURECOUNT, &groups);
    return groups;
}

struct matcher *matcher_create(struct arena *arena)
{
    pcre2_general_context *const memory = pcre2_general_context_create(allocate, release, arena);
    struct matcher *const matcher = ARENA_NEW(arena, struct matcher, 1);

    matcher->arena = arena;
    matcher->limits = pcre2_match_context_create(memory);
    matcher->data = pcre2_match_data_create(MAX_CAPTURES, memory);
    pcre2_set_heap_limit(matcher->limits, HEAP_LIMIT_KIB);
    return matcher;
}

enum match pattern_match(struct matcher *matcher, const struct pattern *pattern,
                         const char *subject, const char *captures[MAX_CAPTURES],
                         int64_t *steps_left)
{
    const size_t length = strnlen(subject, MAX_SUBJECT_BYTES + 1);
    int result = PCRE2_ERROR_MATCHLIMIT;

    if (length > MAX_SUBJECT_BYTES)
        return MATCH_GAVE_UP;
    /* PCRE2 does not say how much work a match took, so the limit rises and each try is charged. */
    for (uint32_t limit = FIRST_MATCH_LIMIT; result == PCRE2_ERROR_MATCHLIMIT; limit *= 8) {
        *steps_left -= (int64_t)(limit * (1 + length / 64));
        if (limit > LAST_MATCH_LIMIT || *steps_left < 0)
            return MATCH_GAVE_UP;
        pcre2_set_match_limit(matcher->limits, limit);
        result = pcre2_match(pattern->code, (PCRE2_SPTR)subject, length, 0, 0, matcher->data,
                             matcher->limits);
    }
    if (result < 0)
        return result == PCRE2_ERROR_NOMATCH ? NO_MATCH : MATCH_GAVE_UP;

    const PCRE2_SIZE *const spans = pcre2_get_ovector_pointer(matcher->data);
    for (size_t i = 0; i < MAX_CAPTURES; i++) {
        const bool taken = (result == 0 || i < (size_t)result) &&
                           spans[2 * i] <= spans[2 * i + 1] && spans[2 * i] != PCRE2_UNSET;
        captures[i] = taken ? text_copy(matcher->arena, subject + spans[2 * i],
                                        spans[2 * i + 1] - spans[2 * i])
                            : NULL;
    }
    return MATCH;
}

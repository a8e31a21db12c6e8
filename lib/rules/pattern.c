#include "rules/pattern.h"

#define PCRE2_CODE_UNIT_WIDTH 8
#include <pcre2.h>
#include <string.h>

#include "base/text.h"
#include "base/units.h"

enum {
    STEPS_PER_BYTE = 6,
    STEPS_PER_ALTERNATIVE = 2,
    MAX_MATCH_STEPS = 100000,
    BYTES_FOR_A_STEP = 16,
    HEAP_LIMIT_KIB = 1024,
    MAX_REMEMBERED = 64
};

struct pattern {
    pcre2_code *code;
    size_t bars; /* each "|" may start an alternative */
};

struct attempt {
    const struct pattern *pattern;
    const char *subject;
    enum match result;
    const char *captures[MAX_CAPTURES];
};

struct matcher {
    struct arena *arena;
    pcre2_match_context *limits;
    pcre2_match_data *data;
    int64_t steps_left; /* for the match under way */
    size_t position;
    /* Each member of a partition list asks the same questions. */
    struct attempt *attempts;
    size_t attempt_count;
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
                           PCRE2_AUTO_CALLOUT | (any_case ? PCRE2_CASELESS : 0);
    PCRE2_UCHAR message[160];
    int error;

    for (const char *c = text; *c; c++)
        pattern->bars += *c == '|';
    pattern->code = pcre2_compile(
        (PCRE2_SPTR)text, PCRE2_ZERO_TERMINATED, flags, &error, offset,
        pcre2_compile_context_create(pcre2_general_context_create(allocate, release, arena)));
    if (pattern->code)
        return pattern;
    pcre2_get_error_message(error, message, sizeof(message));
    *problem = text_format(arena, "The pattern is wrong: %s.", (const char *)message);
    return NULL;
}

size_t pattern_groups(const struct pattern *pattern)
{
    uint32_t groups = 0;

    pcre2_pattern_info(pattern->code, PCRE2_INFO_CAPTURECOUNT, &groups);
    return groups;
}

size_t pattern_steps_per_byte(const struct pattern *pattern)
{
    return STEPS_PER_BYTE + STEPS_PER_ALTERNATIVE * pattern->bars;
}

/* Called before each item of a pattern. PCRE2's own match limit misses the bytes that a repeat
 * runs over, and it does not say how much of it a match took. */
static int count_step(pcre2_callout_block *block, void *data)
{
    struct matcher *const matcher = data;
    const size_t at = block->current_position;
    const size_t moved = at > matcher->position ? at - matcher->position : 0;

    matcher->position = at;
    matcher->steps_left -= (int64_t)(1 + moved / BYTES_FOR_A_STEP);
    return matcher->steps_left < 0 ? PCRE2_ERROR_CALLOUT : 0;
}

struct matcher *matcher_create(struct arena *arena)
{
    pcre2_general_context *const memory = pcre2_general_context_create(allocate, release, arena);
    struct matcher *const matcher = ARENA_NEW(arena, struct matcher, 1);

    matcher->arena = arena;
    matcher->limits = pcre2_match_context_create(memory);
    matcher->data = pcre2_match_data_create(MAX_CAPTURES, memory);
    pcre2_set_heap_limit(matcher->limits, HEAP_LIMIT_KIB);
    /* count_step() is the bound. PCRE2's default would end a plain pass over a very long line. */
    pcre2_set_match_limit(matcher->limits, UINT32_MAX);
    pcre2_set_callout(matcher->limits, count_step, matcher);
    return matcher;
}

static void copy_captures(const struct matcher *matcher, int matched, struct attempt *attempt)
{
    const PCRE2_SIZE *const spans = pcre2_get_ovector_pointer(matcher->data);
    /* 0 stands for more groups than there is room for. */
    const size_t count = matched > 0 ? (size_t)matched : MAX_CAPTURES;

    for (size_t i = 0; i < count; i++) {
        const PCRE2_SIZE start = spans[2 * i];
        const PCRE2_SIZE end = spans[2 * i + 1];
        if (start != PCRE2_UNSET && start <= end)
            attempt->captures[i] = text_copy(matcher->arena, attempt->subject + start, end - start);
    }
}

static struct attempt attempt_match(struct matcher *matcher, const struct pattern *pattern,
                                    const char *subject, int64_t allowed, int64_t *steps_left)
{
    struct attempt attempt = {pattern, subject, .result = MATCH_GAVE_UP};

    matcher->steps_left = allowed - MATCH_START_STEPS;
    matcher->position = 0;

    const int matched = pcre2_match(pattern->code, (PCRE2_SPTR)subject, PCRE2_ZERO_TERMINATED, 0, 0,
                                    matcher->data, matcher->limits);
    *steps_left -= allowed - matcher->steps_left;
    if (matched == PCRE2_ERROR_NOMATCH)
        attempt.result = NO_MATCH;
    if (matched >= 0) {
        attempt.result = MATCH;
        copy_captures(matcher, matched, &attempt);
    }
    return attempt;
}

static enum match outcome(const struct attempt *attempt, const char *captures[MAX_CAPTURES])
{
    if (attempt->result == MATCH)
        memcpy(captures, attempt->captures, sizeof(attempt->captures));
    return attempt->result;
}

enum match pattern_match(struct matcher *matcher, const struct pattern *pattern,
                         const char *subject, const char *captures[MAX_CAPTURES],
                         int64_t *steps_left)
{
    for (size_t i = 0; i < matcher->attempt_count; i++)
        if (matcher->attempts[i].pattern == pattern && matcher->attempts[i].subject == subject)
            return outcome(&matcher->attempts[i], captures);
    if (strnlen(subject, MAX_SUBJECT_BYTES + 1) > MAX_SUBJECT_BYTES)
        return MATCH_GAVE_UP;

    const struct attempt attempt =
        attempt_match(matcher, pattern, subject, smaller(*steps_left, MAX_MATCH_STEPS), steps_left);
    if (matcher->attempt_count < MAX_REMEMBERED)
        *ARENA_PUSH(matcher->arena, matcher->attempts, matcher->attempt_count) = attempt;
    return outcome(&attempt, captures);
}

enum match pattern_match_long(struct matcher *matcher, const struct pattern *pattern,
                              const char *subject, const char *captures[MAX_CAPTURES],
                              int64_t *steps_left)
{
    const struct attempt attempt =
        attempt_match(matcher, pattern, subject, *steps_left, steps_left);

    return outcome(&attempt, captures);
}

#include "script/versions.h"

#include <string.h>

#include "base/text.h"

/* How a version may stand to a bound. */
enum {
    BELOW = 1,
    AT = 2,
    ABOVE = 4
};

enum {
    SHOWN_BYTES = 60
};

struct version_bound {
    const char *version;
    unsigned allowed;
    bool covers_series; /* 12.4 stands for 12.4.1 too */
    bool ends_alternative;
};

/* The first that starts a bound applies. */
static const struct comparison {
    const char *sign;
    unsigned allowed;
    bool covers_series;
} comparisons[] = {
    {">=", AT | ABOVE, false},
    {"<=", AT | BELOW, false},
    {"!=", BELOW | ABOVE, true},
    {"==", AT, true},
    {">", ABOVE, false},
    {"<", BELOW, false},
    {"=", AT, true},
    {"", AT, true},
};

/* A run of digits without leading zeros, or a run of letters. */
struct part {
    const char *start;
    size_t length;
    bool number;
};

static bool is_digit(char c)
{
    return c >= '0' && c <= '9';
}

static bool is_letter(char c)
{
    return (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z');
}

/* Past the end it returns false, and the part is the number 0. */
static bool next_part(const char **text, struct part *part)
{
    const char *at = *text;

    while (*at && !is_digit(*at) && !is_letter(*at))
        at++;

    const bool found = *at != '\0';
    part->number = !is_letter(*at);
    while (*at == '0')
        at++;
    part->start = at;
    while (part->number ? is_digit(*at) : is_letter(*at))
        at++;
    part->length = (size_t)(at - part->start);
    *text = at;
    return found;
}

static int compare_parts(const struct part *a, const struct part *b)
{
    const int by_length = (a->length > b->length) - (a->length < b->length);

    if (a->number != b->number)
        return a->number ? 1 : -1;
    if (a->number && by_length)
        return by_length;
    for (size_t i = 0; i < a->length && i < b->length; i++) {
        const int difference = (a->start[i] | ('a' - 'A')) - (b->start[i] | ('a' - 'A'));
        if (difference)
            return difference;
    }
    return by_length;
}

int version_compare(const char *a, const char *b)
{
    for (;;) {
        struct part left;
        struct part right;
        const bool has_left = next_part(&a, &left);
        const bool has_right = next_part(&b, &right);
        if (!has_left || !has_right)
            return has_left - has_right;

        const int order = compare_parts(&left, &right);
        if (order)
            return order;
    }
}

/* Every way in which the version may stand to the bound. */
static unsigned standing(const struct version_bound *bound, const char *version, bool whole)
{
    const char *limit = bound->version;

    for (bool first = true;; first = false) {
        struct part part;
        struct part limit_part;
        const bool has_part = next_part(&version, &part);
        const bool has_limit = next_part(&limit, &limit_part);

        /* A suffix, as in 12.4-gcc, does not make a version later. */
        if (!has_limit && (bound->covers_series || !part.number))
            return AT;
        if (!has_limit && !has_part)
            return whole ? AT : AT | ABOVE;
        if (!has_part && !whole)
            return AT | ABOVE | (strpbrk(limit_part.start, "123456789") ? BELOW : 0);
        /* "latest" is not 12.4, but it is in no known order with it. */
        if (first && part.number != limit_part.number)
            return BELOW | ABOVE;
        if (!part.number && limit_part.number && limit_part.length == 0)
            return AT;

        const int order = compare_parts(&part, &limit_part);
        if (order)
            return order < 0 ? BELOW : ABOVE;
    }
}

bool version_range_allows(const struct version_range *range, const char *version, bool whole)
{
    bool holds = true;

    for (size_t i = 0; i < range->count; i++) {
        const struct version_bound *const bound = &range->bounds[i];
        holds = holds && (standing(bound, version, whole) & bound->allowed);
        if (bound->ends_alternative && holds)
            return true;
        holds |= bound->ends_alternative;
    }
    return range->count == 0;
}

static bool is_version(const char *text)
{
    for (const char *c = text; *c; c++)
        if (!is_digit(*c) && !is_letter(*c) && (c == text || !strchr("._-+/", *c)))
            return false;
    return *text != '\0';
}

static bool parse_bound(struct arena *arena, const char *text, struct version_bound *bound)
{
    const struct comparison *comparison = comparisons;

    while (!text_starts_with(text, comparison->sign))
        comparison++;
    text += strlen(comparison->sign);

    char *const version = text_trim(arena, text, strlen(text));
    const size_t length = strlen(version);
    const bool star = length > 0 && version[length - 1] == '*';
    if (star)
        version[length - 1] = '\0';
    *bound = (struct version_bound){version, comparison->allowed,
                                    .covers_series = comparison->covers_series || star};
    return is_version(version) || strcmp(text, "*") == 0;
}

/* Whether the range has two exact versions that must both hold, as "11.8, 12.4" has. */
static bool lists_exact_versions(const struct version_range *range)
{
    size_t exact = 0;

    for (size_t i = 0; i < range->count && exact < 2; i++) {
        exact += range->bounds[i].allowed == AT;
        if (range->bounds[i].ends_alternative && exact < 2)
            exact = 0;
    }
    return exact == 2;
}

const char *version_range_parse(struct arena *arena, const char *text, struct version_range *out)
{
    struct version_range range = {0};

    *out = range;
    for (bool more = true; more;) {
        const size_t length = strcspn(text, ",|");
        const char *const item = text_trim(arena, text, length);
        struct version_bound *const bound = ARENA_PUSH(arena, range.bounds, range.count);

        if (!parse_bound(arena, item, bound))
            return text_format(arena,
                               "\"%s\" is not a version range. Write one like \"12.4\", \"12.*\", "
                               "\">=12.4, <13\" or \"11.8 || 12.4\".",
                               text_printable(arena, item, SHOWN_BYTES));
        text += length;
        bound->ends_alternative = *text != ',';
        more = *text != '\0';
        text += text_starts_with(text, "||") ? 2 : more;
    }
    if (lists_exact_versions(&range))
        return "A comma means that both must hold. For a choice of versions, write \"11.8 || "
               "12.4\".";
    *out = range;
    return NULL;
}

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
    unsigned allowed;      /* the standings that pass */
    bool covers_series;    /* 12.4 stands for 12.4.1 too */
    bool ends_alternative; /* it is the last before a || or the end */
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
    bool missing; /* it then compares as the number 0 */
};

static bool is_digit(char c)
{
    return c >= '0' && c <= '9';
}

static bool is_letter(char c)
{
    return (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z');
}

/* Reads the next part and steps over it. Past the end, the part is missing. */
static struct part next_part(const char **text)
{
    const char *at = *text;

    while (*at && !is_digit(*at) && !is_letter(*at))
        at++;

    struct part part = {.number = !is_letter(*at), .missing = !*at};
    bool (*const belongs)(char c) = part.number ? is_digit : is_letter;
    part.start = at + strspn(at, "0");
    while (belongs(part.start[part.length]))
        part.length++;
    *text = part.start + part.length;
    return part;
}

static int compare_sizes(size_t a, size_t b)
{
    return (a > b) - (a < b);
}

/* Letters come before numbers, and their case makes no difference. */
static int compare_parts(const struct part *a, const struct part *b)
{
    if (a->number != b->number)
        return a->number ? 1 : -1;
    if (a->number && a->length != b->length)
        return compare_sizes(a->length, b->length);
    for (size_t i = 0; i < a->length && i < b->length; i++) {
        const int difference = letter_lower(a->start[i]) - letter_lower(b->start[i]);
        if (difference)
            return difference;
    }
    return compare_sizes(a->length, b->length);
}

int version_compare(const char *a, const char *b)
{
    for (;;) {
        const struct part left = next_part(&a);
        const struct part right = next_part(&b);
        if (left.missing || right.missing)
            return right.missing - left.missing;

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
        const struct part part = next_part(&version);
        const struct part limit_part = next_part(&limit);
        const bool limit_is_zero = limit_part.number && limit_part.length == 0;

        if (limit_part.missing && bound->covers_series)
            return AT;
        /* The module system may complete 12 to any 12.x, of which 12.0 is the least. */
        if (part.missing && !whole) {
            const bool limit_goes_on = strpbrk(limit_part.start, "123456789") != NULL;
            return limit_goes_on ? BELOW | AT | ABOVE : AT | ABOVE;
        }
        if (part.missing && limit_part.missing)
            return AT;
        /* "latest" is not 12.4, but it is in no known order with it. */
        if (first && part.number != limit_part.number)
            return BELOW | ABOVE;
        /* A suffix, as in 12.4-gcc, does not make a version later. */
        if (!part.number && limit_is_zero)
            return AT;

        const int order = compare_parts(&part, &limit_part);
        if (order)
            return order < 0 ? BELOW : ABOVE;
    }
}

/* The versions that a load may get. An end of NULL is open. */
struct span {
    const char *lowest;
    const char *highest;
    bool whole;
};

/* Every way in which some version of the span may stand to the bound. */
static unsigned span_standing(const struct version_bound *bound, const struct span *span)
{
    const unsigned low = span->lowest ? standing(bound, span->lowest, span->whole) : BELOW;
    const unsigned high = span->highest ? standing(bound, span->highest, span->whole) : ABOVE;
    const bool crosses = span->lowest != span->highest && (low & BELOW) && (high & ABOVE);

    return low | high | (crosses ? AT : 0U);
}

static bool allows_span(const struct version_range *range, const struct span *span)
{
    bool alternative_holds = true;

    for (size_t i = 0; i < range->count; i++) {
        const struct version_bound *const bound = &range->bounds[i];
        if (!(span_standing(bound, span) & bound->allowed))
            alternative_holds = false;
        if (!bound->ends_alternative)
            continue;
        if (alternative_holds)
            return true;
        alternative_holds = true;
    }
    return range->count == 0;
}

bool version_range_allows(const struct version_range *range, const char *version, bool whole)
{
    return allows_span(range, &(struct span){version, version, whole});
}

bool version_range_allows_some(struct arena *arena, const struct version_range *range,
                               const char *choices)
{
    const struct list items = list_split(arena, choices, ",");

    for (size_t i = 0; i < items.count; i++) {
        const char *const item = items.items[i];
        const char *const colon = strchr(item, ':');
        struct span span = {.lowest = item, .highest = item};

        if (colon) {
            span.lowest = colon > item ? text_copy(arena, item, (size_t)(colon - item)) : NULL;
            span.highest = colon[1] ? colon + 1 : NULL;
        }
        if (allows_span(range, &span))
            return true;
    }
    return false;
}

static bool is_version(const char *text)
{
    if (!is_digit(*text) && !is_letter(*text))
        return false;
    for (; *text; text++)
        if (!is_digit(*text) && !is_letter(*text) && !strchr("._-+/", *text))
            return false;
    return true;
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

    for (size_t i = 0; i < range->count; i++) {
        if (range->bounds[i].allowed == AT)
            exact++;
        if (exact == 2)
            return true;
        if (range->bounds[i].ends_alternative)
            exact = 0;
    }
    return false;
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
        if (text_starts_with(text, "||"))
            text++;
        if (more)
            text++;
    }
    if (lists_exact_versions(&range))
        return "A comma means that a version must meet both conditions. For a choice of versions, "
               "write \"11.8 || 12.4\".";
    *out = range;
    return NULL;
}

#include "job/ranges.h"

#include <inttypes.h>
#include <limits.h>
#include <string.h>

#include "base/text.h"
#include "base/units.h"
#include "job/numbers.h"

enum {
    /* Past either of these, the ranges of an array are added up even if they overlap. */
    MAX_ARRAY_INDEX = 4000001,
    MAX_TICKED_INDEXES = 200000,
    /* More names and ranges than Slurm can have nodes, so the rest of a list need not be read. */
    MAX_HOSTLIST_PARTS = 140000,
    MAX_HOSTLIST_BYTES = 64 * 1024,
    MAX_BRACKETS_IN_A_NAME = 16
};

#define HOST_SEPARATORS ", \t\n"

struct range {
    int64_t first;
    int64_t last;
    int64_t step;
};

static int64_t range_size(const struct range *range)
{
    return divide_up(range->last - range->first + 1, range->step);
}

/* Slurm takes a missing number for 0, and lets a bracket close after any number. */
static int64_t index_read(const char **text)
{
    int64_t index;

    integer_read(text, &index);
    character_take(text, ']');
    return index;
}

/* Reads one entry of an array, "first[-last[:step]][%throttle]", and the commas after it. */
static bool array_entry_read(const char **text, struct range *range)
{
    character_take(text, '[');
    range->first = index_read(text);
    range->last = range->first;
    range->step = 1;
    if (character_take(text, '-')) {
        range->last = index_read(text);
        if (character_take(text, ':'))
            range->step = index_read(text);
    }
    /* Any entry may have the throttle, and more indexes may follow it. */
    if (**text == '%')
        *text += strcspn(*text, ",");
    if (**text && **text != ',')
        return false;
    *text += strspn(*text, ",");
    return range->first >= 0 && range->first <= range->last && range->step > 0;
}

/* Counts indexes by ticking them off, a bit for each. The entries are known to be well formed. */
static int64_t distinct_indexes(struct arena *arena, const char *entries, int64_t highest)
{
    unsigned char *const ticks = ARENA_NEW(arena, unsigned char, (size_t)highest / CHAR_BIT + 1);
    struct range range;
    int64_t count = 0;

    while (*entries && array_entry_read(&entries, &range))
        for (int64_t index = range.first; index <= range.last; index += range.step) {
            const unsigned char bit = (unsigned char)(1U << (index % CHAR_BIT));
            if (!(ticks[index / CHAR_BIT] & bit))
                count++;
            ticks[index / CHAR_BIT] |= bit;
        }
    return count;
}

int64_t array_size(struct arena *arena, const char *indexes)
{
    const char *const entries = indexes + strspn(indexes, ",");
    bool may_overlap = false;
    int64_t highest = -1;
    int64_t sum = 0;

    for (const char *at = entries; *at;) {
        struct range range;
        if (!array_entry_read(&at, &range))
            return 0;
        if (range.first <= highest)
            may_overlap = true;
        sum = plus(sum, range_size(&range));
        highest = larger(highest, range.last);
    }

    const bool is_quick_to_tick = highest <= MAX_ARRAY_INDEX && sum <= MAX_TICKED_INDEXES;
    if (may_overlap && is_quick_to_tick)
        return distinct_indexes(arena, entries, highest);
    return smaller(sum, highest + 1);
}

int64_t array_throttle(const char *indexes)
{
    const char *text = strchr(indexes, '%');
    int64_t throttle = 0;

    if (text && character_take(&text, '%'))
        integer_read(&text, &throttle);
    /* Slurm keeps it in an int, and ignores one that has wrapped around to 0 or less. */
    return throttle > INT32_MAX ? 0 : larger(throttle, 0);
}

const char *array_with_throttle(struct arena *arena, const char *indexes, int64_t throttle)
{
    struct list entries = list_split(arena, indexes, ",");

    for (size_t i = 0; i < entries.count; i++)
        entries.items[i] = text_copy(arena, entries.items[i], strcspn(entries.items[i], "%"));

    const char *const bare = list_join(arena, &entries, ",");
    return throttle > 0 ? text_format(arena, "%s%%%" PRId64, bare, throttle) : bare;
}

/* Reads "first[-last]" in a host list's brackets. */
static bool host_range_read(const char **text, struct range *range)
{
    if (!integer_read(text, &range->first))
        return false;
    range->step = 1;
    if (!character_take(text, '-') || !integer_read(text, &range->last))
        range->last = range->first;
    return range->first >= 0 && range->first <= range->last;
}

struct hostlist_cursor {
    const char *at;
    int parts; /* the names and ranges read so far */
};

/* The numbers in "1-16,20]", which follows a bracket; 0 if it is malformed. */
static int64_t read_brackets(struct hostlist_cursor *cursor)
{
    int64_t count = 0;

    do {
        struct range range;
        if (!host_range_read(&cursor->at, &range))
            return 0;
        count = plus(count, range_size(&range));
        if (++cursor->parts >= MAX_HOSTLIST_PARTS)
            return count;
    } while (character_take(&cursor->at, ','));
    return character_take(&cursor->at, ']') ? count : 0;
}

/* The hosts in one name, such as "r[1-2]n[1-4]"; 0 if it is malformed. */
static int64_t read_name(struct hostlist_cursor *cursor)
{
    int64_t count = 1;

    while (count > 0 && cursor->parts < MAX_HOSTLIST_PARTS) {
        cursor->at += strcspn(cursor->at, "[" HOST_SEPARATORS);
        if (!character_take(&cursor->at, '['))
            break;
        count = times(count, read_brackets(cursor));
    }
    cursor->parts++;
    return count;
}

int64_t hostlist_size(const char *hosts)
{
    struct hostlist_cursor cursor = {.at = hosts};
    int64_t total = 0;

    /* {feature} and files are resolved by Slurm, to at least one host. */
    if (strpbrk(hosts, "{/"))
        return 1;
    while (cursor.parts < MAX_HOSTLIST_PARTS) {
        cursor.at += strspn(cursor.at, HOST_SEPARATORS);
        if (!*cursor.at)
            break;

        const int64_t count = read_name(&cursor);
        if (count == 0)
            return 1;
        total = plus(total, count);
    }
    return total;
}

struct host_walk {
    host_visitor *visit;
    void *data;
    char *name; /* the one being put together, which is no longer than the list */
};

/* Writes the number with zeros before it, up to `width`. Returns the end of it. */
static char *put_number(char *out, int64_t number, size_t width)
{
    size_t digits = 1;

    for (int64_t rest = number / 10; rest > 0; rest /= 10)
        digits++;
    if (digits < width)
        digits = width;
    for (size_t i = digits; i > 0; i--, number /= 10)
        out[i - 1] = (char)('0' + number % 10);
    return out + digits;
}

/* Visits each host whose name has been written up to `out`, and goes on as the text at `at` says.
 * Returns where that name ends in the list, or NULL to stop. */
static const char *visit_name(const struct host_walk *walk, char *out, const char *at, int brackets)
{
    const size_t length = strcspn(at, "[" HOST_SEPARATORS);
    const char *end = NULL;

    out = mempcpy(out, at, length);
    at += length;
    if (!character_take(&at, '[')) {
        *out = '\0';
        return walk->visit(walk->data, walk->name) ? at : NULL;
    }

    const char *const close = strchr(at, ']');
    if (!close || brackets == MAX_BRACKETS_IN_A_NAME)
        return NULL;
    do {
        const size_t width = strcspn(at, "-,]");
        struct range range;

        if (!host_range_read(&at, &range))
            return NULL;
        for (int64_t number = range.first; number <= range.last; number++) {
            end = visit_name(walk, put_number(out, number, width), close + 1, brackets + 1);
            if (!end)
                return NULL;
        }
    } while (character_take(&at, ','));
    return at == close ? end : NULL;
}

bool hostlist_visit(struct arena *arena, const char *hosts, host_visitor *visit, void *data)
{
    const size_t length = strnlen(hosts, MAX_HOSTLIST_BYTES + 1);

    if (length > MAX_HOSTLIST_BYTES)
        return false;

    const struct host_walk walk = {visit, data, ARENA_NEW(arena, char, length + 1)};
    for (const char *at = hosts; at; at = visit_name(&walk, walk.name, at, 0)) {
        at += strspn(at, HOST_SEPARATORS);
        if (!*at)
            return true;
    }
    return false;
}

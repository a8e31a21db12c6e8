#include "job/ranges.h"

#include <limits.h>
#include <string.h>

#include "base/units.h"

enum {
    /* Past either of these, the ranges of an array are added up even if they overlap. */
    MAX_ARRAY_INDEX = 4000001,
    MAX_TICKED_INDEXES = 200000,
    /* More names and ranges than Slurm can have nodes, so the rest of a list need not be read. */
    MAX_HOSTLIST_PARTS = 140000
};

struct range {
    int64_t first;
    int64_t last;
    int64_t step;
};

/* Steps over the character, and returns true, if it comes next. */
static bool take(const char **text, char c)
{
    if (**text != c)
        return false;
    ++*text;
    return true;
}

/* Reads "first[-last][:step]". */
static bool range_read(const char **text, struct range *range)
{
    if (!digits_read(text, &range->first))
        return false;
    range->last = range->first;
    range->step = 1;
    if (take(text, '-') && !digits_read(text, &range->last))
        return false;
    if (take(text, ':') && !digits_read(text, &range->step))
        return false;
    return range->first <= range->last && range->step > 0;
}

static int64_t range_size(const struct range *range)
{
    return divide_up(range->last - range->first + 1, range->step);
}

/* Counts indexes by ticking them off, a bit for each. The ranges are known to be well formed. */
static int64_t distinct_indexes(struct arena *arena, const char *ranges, int64_t highest)
{
    unsigned char *const ticks = ARENA_NEW(arena, unsigned char, (size_t)highest / CHAR_BIT + 1);
    struct range range;
    int64_t count = 0;

    while (range_read(&ranges, &range)) {
        for (int64_t index = range.first; index <= range.last; index += range.step) {
            const unsigned char bit = (unsigned char)(1U << (index % CHAR_BIT));
            if (!(ticks[index / CHAR_BIT] & bit))
                count++;
            ticks[index / CHAR_BIT] |= bit;
        }
        if (!take(&ranges, ','))
            break;
    }
    return count;
}

int64_t array_size(struct arena *arena, const char *indexes)
{
    bool may_overlap = false;
    int64_t highest = -1;
    int64_t sum = 0;

    take(&indexes, '[');

    const char *at = indexes;
    do {
        struct range range;
        if (!range_read(&at, &range))
            return 0;
        if (range.first <= highest)
            may_overlap = true;
        sum = plus(sum, range_size(&range));
        highest = larger(highest, range.last);
    } while (take(&at, ','));

    const bool is_quick_to_tick = highest <= MAX_ARRAY_INDEX && sum <= MAX_TICKED_INDEXES;
    if (may_overlap && is_quick_to_tick)
        return distinct_indexes(arena, indexes, highest);
    return smaller(sum, highest + 1);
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
        if (!range_read(&cursor->at, &range))
            return 0;
        count = plus(count, range.last - range.first + 1);
        if (++cursor->parts >= MAX_HOSTLIST_PARTS)
            return count;
    } while (take(&cursor->at, ','));
    return take(&cursor->at, ']') ? count : 0;
}

/* The hosts in one name, such as "r[1-2]n[1-4]"; 0 if it is malformed. */
static int64_t read_name(struct hostlist_cursor *cursor)
{
    int64_t count = 1;

    while (count > 0 && cursor->parts < MAX_HOSTLIST_PARTS) {
        cursor->at += strcspn(cursor->at, "[, ");
        if (!take(&cursor->at, '['))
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
        cursor.at += strspn(cursor.at, ", ");
        if (!*cursor.at)
            break;

        const int64_t count = read_name(&cursor);
        if (count == 0)
            return 1;
        total = plus(total, count);
    }
    return total;
}

#include "job/ranges.h"

#include <string.h>

#include "base/units.h"

/* Reads "first[-last][:step]". */
static bool range_read(const char **text, int64_t *first, int64_t *last, int64_t *step)
{
    *step = 1;
    if (!digits_read(text, first))
        return false;
    *last = *first;
    if (**text == '-' && (++*text, !digits_read(text, last)))
        return false;
    if (**text == ':' && (++*text, !digits_read(text, step)))
        return false;
    return *first <= *last && *step > 0;
}

/* Counts indexes by ticking them off. The ranges are known to be well formed. */
static int64_t distinct_indexes(struct arena *arena, const char *ranges, int64_t highest)
{
    unsigned char *const seen = ARENA_NEW(arena, unsigned char, (size_t)highest / 8 + 1);
    int64_t first;
    int64_t last;
    int64_t step;
    int64_t count = 0;

    while (range_read(&ranges, &first, &last, &step)) {
        for (int64_t i = first; i <= last; i += step) {
            count += !(seen[i >> 3] >> (i & 7) & 1);
            seen[i >> 3] |= (unsigned char)(1U << (i & 7));
        }
        if (*ranges++ != ',')
            break;
    }
    return count;
}

int64_t array_size(struct arena *arena, const char *indexes)
{
    /* Past either bound, ranges that overlap are only added up. */
    enum {
        MAX_INDEX = 4000001,
        MAX_TICKS = 200000
    };
    const char *const ranges = indexes + (*indexes == '[');
    const char *at = ranges;
    bool rising = true;
    int64_t highest = -1;
    int64_t sum = 0;

    do {
        int64_t first;
        int64_t last;
        int64_t step;
        if (!range_read(&at, &first, &last, &step))
            return 0;
        sum = plus(sum, divide_up(last - first + 1, step));
        rising &= first > highest;
        highest = larger(highest, last);
    } while (*at++ == ',');
    if (rising || highest > MAX_INDEX || sum > MAX_TICKS)
        return smaller(sum, highest + 1);
    return distinct_indexes(arena, ranges, highest);
}

int64_t hostlist_size(const char *hosts)
{
    /* More than Slurm can have, so the rest of a list need not be read. */
    enum {
        MAX_PARTS = 70000
    };
    int parts = 0;
    int64_t total = 0;
    int64_t in_name = 0;

    /* {feature} and files are resolved by Slurm, to at least one host. */
    if (strpbrk(hosts, "{/"))
        return 1;
    for (; *hosts && parts < MAX_PARTS; hosts++) {
        if (*hosts == ',' || *hosts == ' ') {
            parts += in_name > 0;
            total = plus(total, in_name);
            in_name = 0;
            continue;
        }
        in_name = larger(in_name, 1);
        if (*hosts != '[')
            continue;

        int64_t in_brackets = 0;
        do {
            int64_t first;
            int64_t last;
            int64_t step;
            hosts++;
            if (!range_read(&hosts, &first, &last, &step))
                return 1;
            in_brackets = plus(in_brackets, last - first + 1);
        } while (*hosts == ',' && ++parts < MAX_PARTS);
        if (*hosts != ']' && parts < MAX_PARTS)
            return 1;
        in_name = times(in_name, in_brackets);
    }
    return plus(total, in_name);
}

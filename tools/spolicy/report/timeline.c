#include "timeline.h"

#include "base/units.h"

enum {
    MINUTE = 60,
    HOUR = 60 * MINUTE,
    WEEK = 7 * SECONDS_PER_DAY
};

/* Each width is a multiple of the one before, so that no step has to be split. */
static int64_t next_width(int64_t width)
{
    static const int64_t widths[] = {MINUTE, INT64_C(5) * MINUTE, INT64_C(15) * MINUTE,
                                     HOUR,   INT64_C(6) * HOUR,   SECONDS_PER_DAY,
                                     WEEK};

    for (size_t i = 0; i < COUNT_OF(widths); i++)
        if (widths[i] > width)
            return widths[i];
    return 2 * width;
}

/* Lays the steps out anew, to reach from `first` to `last`. */
static void stretch(struct timeline *timeline, int64_t first, int64_t last)
{
    const struct timeline old = *timeline;
    int64_t width = larger(old.width, MINUTE);

    while (last / width - first / width >= MAX_TIME_STEPS)
        width = next_width(width);
    *timeline = (struct timeline){.start = first / width * width,
                                  .width = width,
                                  .count = (size_t)(last / width - first / width) + 1};
    for (size_t i = 0; i < old.count; i++) {
        const int64_t step = (old.start + (int64_t)i * old.width - timeline->start) / width;
        for (enum fate fate = 0; fate < FATE_COUNT; fate++)
            timeline->steps[step][fate] += old.steps[i][fate];
    }
}

void timeline_add(struct timeline *timeline, int64_t date, enum fate fate)
{
    const int64_t end = timeline->start + (int64_t)timeline->count * timeline->width;

    if (timeline->count == 0)
        stretch(timeline, date, date);
    else if (date < timeline->start || date >= end)
        stretch(timeline, smaller(date, timeline->start), larger(date, end - 1));
    timeline->steps[(date - timeline->start) / timeline->width][fate]++;
}

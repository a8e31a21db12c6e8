#include "base/units.h"

#include <string.h>
#include <strings.h>
#include <time.h>

#include "base/text.h"

/* Reads a month's English name, whole or cut to three letters or more. */
static bool month_read(const char **text, int64_t *month)
{
    static const char *const names[] = {"january",   "february", "march",    "april",
                                        "may",       "june",     "july",     "august",
                                        "september", "october",  "november", "december"};
    const size_t length = strcspn(*text, " ,./-0123456789");

    for (size_t i = 0; length >= 3 && i < COUNT_OF(names); i++)
        if (strncasecmp(*text, names[i], length) == 0) {
            *text += length;
            *month = (int64_t)i + 1;
            return true;
        }
    return false;
}

static const char *const malformed = "Write a date as 2025-03-31, or as 2025-03-31 18:00.";

static const char *day_read(const char **text, struct tm *date)
{
    int64_t parts[3];
    size_t named = COUNT_OF(parts);

    for (size_t i = 0; i < COUNT_OF(parts); i++) {
        *text += i > 0 ? strspn(*text, " ,./-") : 0;
        if (i < 2 && named > i && month_read(text, &parts[i]))
            named = i;
        else if (!digits_read(text, &parts[i]) || parts[i] > 9999)
            return malformed;
    }

    const bool year_first = parts[0] >= 1970;
    if (!year_first && parts[2] < 1970)
        return malformed;
    if (!year_first && named > 1 && parts[0] <= 12 && parts[1] <= 12 && parts[0] != parts[1])
        return "The day and the month could be either way round. Write the date as 2025-03-31.";

    const bool month_first = !year_first && (named == 0 || (named > 1 && parts[1] > 12));
    date->tm_year = (int)parts[year_first ? 0 : 2] - 1900;
    date->tm_mon = (int)parts[month_first ? 0 : 1] - 1;
    date->tm_mday = (int)parts[year_first ? 2 : month_first];
    return NULL;
}

const char *date_parse(const char *text, int64_t *date, bool *whole_day)
{
    struct tm written = {0};
    int64_t clock[3] = {0};
    const char *const problem = day_read(&text, &written);

    if (problem)
        return problem;
    *whole_day = !*text;
    for (size_t i = 0; *text; i++) {
        const bool separated = i == 0 ? *text == 'T' || *text == ' ' : *text == ':';
        text++;
        if (i == COUNT_OF(clock) || !separated || !digits_read(&text, &clock[i]) ||
            clock[i] > (i == 0 ? 23 : 59) || (i == 0 && !*text))
            return malformed;
    }

    struct tm real = written;
    *date = (int64_t)timegm(&real) + clock[0] * 3600 + clock[1] * 60 + clock[2];
    if (real.tm_mon != written.tm_mon || real.tm_mday != written.tm_mday)
        return "There is no such day.";
    return NULL;
}

const char *date_format(struct arena *arena, int64_t date)
{
    const time_t seconds = (time_t)date;
    struct tm parts;

    if (!gmtime_r(&seconds, &parts) || parts.tm_year > 9999 - 1900)
        return "never";

    const char *const day =
        text_format(arena, "%04d-%02d-%02d", parts.tm_year + 1900, parts.tm_mon + 1, parts.tm_mday);
    if (date % SECONDS_PER_DAY == 0)
        return day;
    return text_format(arena, "%s %02d:%02d", day, parts.tm_hour, parts.tm_min);
}

/* Dates, as people and spreadsheets write them. strptime() would follow the locale. */
#include "base/units.h"

#include <string.h>
#include <strings.h>
#include <time.h>

#include "base/text.h"

enum {
    FIRST_YEAR = 1970,
    LAST_YEAR = 9999
};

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

/* The three parts of a day, in the order in which they were written. */
struct day_parts {
    int64_t first;
    int64_t second;
    int64_t third;
    bool first_is_month_name;
    bool second_is_month_name;
};

static bool part_read(const char **text, int64_t *part)
{
    return digits_read(text, part) && *part <= LAST_YEAR;
}

static bool day_parts_read(const char **text, struct day_parts *parts)
{
    static const char separators[] = " ,./-";

    parts->first_is_month_name = month_read(text, &parts->first);
    if (!parts->first_is_month_name && !part_read(text, &parts->first))
        return false;
    *text += strspn(*text, separators);
    parts->second_is_month_name = !parts->first_is_month_name && month_read(text, &parts->second);
    if (!parts->second_is_month_name && !part_read(text, &parts->second))
        return false;
    *text += strspn(*text, separators);
    return part_read(text, &parts->third);
}

static struct tm day_of(int64_t year, int64_t month, int64_t day)
{
    return (struct tm){.tm_year = (int)year - 1900, .tm_mon = (int)month - 1, .tm_mday = (int)day};
}

static const char *day_read(const char **text, struct tm *day)
{
    struct day_parts parts = {0};

    if (!day_parts_read(text, &parts))
        return malformed;
    if (parts.first >= FIRST_YEAR) {
        *day = day_of(parts.first, parts.second, parts.third);
        return NULL;
    }
    if (parts.third < FIRST_YEAR)
        return malformed;

    const bool names_month = parts.first_is_month_name || parts.second_is_month_name;
    const bool either_could_be_month = parts.first <= 12 && parts.second <= 12;
    if (!names_month && either_could_be_month && parts.first != parts.second)
        return "The day and the month could be either way round. Write the date as 2025-03-31.";
    if (parts.first_is_month_name || parts.second > 12)
        *day = day_of(parts.third, parts.first, parts.second);
    else
        *day = day_of(parts.third, parts.second, parts.first);
    return NULL;
}

/* Reads one of the separators, and then a number up to `most`. */
static bool clock_part_read(const char **text, const char *separators, int64_t most, int64_t *part)
{
    if (!**text || !strchr(separators, **text))
        return false;
    (*text)++;
    return digits_read(text, part) && *part <= most;
}

/* " 18:00" or "T18:00:30", as seconds since midnight. */
static bool clock_parse(const char *text, int64_t *seconds)
{
    int64_t hour;
    int64_t minute;
    int64_t second = 0;

    if (!clock_part_read(&text, "T ", 23, &hour) || !clock_part_read(&text, ":", 59, &minute))
        return false;
    if (*text && !clock_part_read(&text, ":", 59, &second))
        return false;
    *seconds = hour * 3600 + minute * 60 + second;
    return !*text;
}

const char *date_parse(const char *text, int64_t *date, bool *whole_day)
{
    struct tm written = {0};
    int64_t seconds = 0;
    const char *const problem = day_read(&text, &written);

    if (problem)
        return problem;
    *whole_day = !*text;
    if (*text && !clock_parse(text, &seconds))
        return malformed;

    /* timegm() turns 31 April into 1 May. */
    struct tm real = written;
    *date = (int64_t)timegm(&real) + seconds;
    if (real.tm_mon != written.tm_mon || real.tm_mday != written.tm_mday)
        return "There is no such day.";
    return NULL;
}

const char *date_format(struct arena *arena, int64_t date)
{
    const time_t seconds = (time_t)date;
    struct tm parts;

    if (!gmtime_r(&seconds, &parts) || parts.tm_year > LAST_YEAR - 1900)
        return "never";

    const char *const day =
        text_format(arena, "%04d-%02d-%02d", parts.tm_year + 1900, parts.tm_mon + 1, parts.tm_mday);
    if (date % SECONDS_PER_DAY == 0)
        return day;
    return text_format(arena, "%s %02d:%02d", day, parts.tm_hour, parts.tm_min);
}

const char *until_format(struct arena *arena, int64_t until)
{
    const bool ends_day = (until + 1) % SECONDS_PER_DAY == 0;

    return date_format(arena, ends_day ? until + 1 - SECONDS_PER_DAY : until);
}

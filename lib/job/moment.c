#include "job/moment.h"

#include <string.h>
#include <strings.h>
#include <time.h>

#include "base/text.h"
#include "base/units.h"

enum {
    MINUTE = 60,
    HOUR = 60 * MINUTE,
    DAY = SECONDS_PER_DAY,
    NOT_GIVEN = -1
};

/* What the text has said so far. */
struct moment {
    const char *at;
    int64_t now;
    int64_t day;     /* the date of its midnight */
    int64_t seconds; /* since midnight */
    bool lacks_year; /* so `day` is in this year */
};

struct named_seconds {
    const char *name;
    int64_t seconds;
};

static const struct named_seconds units[] = {
    {"second", 1}, {"minute", MINUTE}, {"hour", HOUR}, {"day", DAY}, {"week", INT64_C(7) * DAY}};
static const struct named_seconds days[] = {{"today", 0}, {"tomorrow", DAY}};
static const struct named_seconds times_of_day[] = {{"midnight", 0},
                                                    {"elevenses", INT64_C(11) * HOUR},
                                                    {"noon", INT64_C(12) * HOUR},
                                                    {"fika", INT64_C(15) * HOUR},
                                                    {"teatime", INT64_C(16) * HOUR}};

/* Steps over the word, in any case, and returns true, if it comes next. */
static bool take(struct moment *moment, const char *word)
{
    if (strncasecmp(moment->at, word, strlen(word)) != 0)
        return false;
    moment->at += strlen(word);
    return true;
}

static bool take_named(struct moment *moment, const struct named_seconds *names, size_t count,
                       int64_t *seconds)
{
    for (size_t i = 0; i < count; i++)
        if (take(moment, names[i].name)) {
            *seconds = names[i].seconds;
            return true;
        }
    return false;
}

static void skip_blanks(struct moment *moment)
{
    moment->at += strspn(moment->at, " \t");
}

/* Reads from `fewest` to `most` digits. Returns NOT_GIVEN if there are fewer. */
static int take_digits(struct moment *moment, int fewest, int most)
{
    int number = 0;
    int count = 0;

    for (; count < most && *moment->at >= '0' && *moment->at <= '9'; count++)
        number = number * 10 + (*moment->at++ - '0');
    return count < fewest ? NOT_GIVEN : number;
}

static struct tm calendar(int64_t date)
{
    struct tm parts = {0};

    gmtime_r(&(time_t){date}, &parts);
    return parts;
}

/* What follows "now": nothing, or +90, +2hours, -1day. */
static bool read_offset(struct moment *moment)
{
    int64_t count = 0;
    int64_t unit = 1;

    skip_blanks(moment);

    const bool earlier = take(moment, "-");
    if (earlier || take(moment, "+")) {
        skip_blanks(moment);
        if (!digits_read(&moment->at, &count))
            return false;
        skip_blanks(moment);
        if (take_named(moment, units, COUNT_OF(units), &unit))
            take(moment, "s");
        else if (*moment->at)
            return false;
    } else if (*moment->at) {
        return false;
    }

    const int64_t offset = times(count, unit);
    const int64_t date = earlier ? larger(moment->now - offset, 0) : plus(moment->now, offset);
    moment->seconds = date % DAY;
    moment->day = date - moment->seconds;
    return true;
}

/* HH:MM[:SS] [am|pm] */
static bool read_clock(struct moment *moment)
{
    int hour = take_digits(moment, 1, 2);
    const int minute = take(moment, ":") ? take_digits(moment, 2, 2) : NOT_GIVEN;
    const int second = take(moment, ":") ? take_digits(moment, 2, 2) : 0;

    if (hour < 0 || hour > 23 || minute < 0 || minute > 59 || second < 0 || second > 59)
        return false;
    skip_blanks(moment);

    const bool afternoon = take(moment, "pm");
    if (afternoon || take(moment, "am")) {
        if (hour > 12)
            return false;
        hour = hour % 12 + (afternoon ? 12 : 0);
    }
    moment->seconds = hour * HOUR + minute * MINUTE + second;
    return true;
}

/* Like Slurm, it takes 31 April for 1 May. */
static bool set_day(struct moment *moment, int year, int month, int day)
{
    if (year < 1970 || month < 1 || month > 12 || day < 1 || day > 31)
        return false;
    moment->day = timegm(&(struct tm){.tm_year = year - 1900, .tm_mon = month - 1, .tm_mday = day});
    return true;
}

/* YYYY-MM-DD */
static bool read_iso_day(struct moment *moment)
{
    const int year = take_digits(moment, 4, 4);
    const int month = take(moment, "-") ? take_digits(moment, 2, 2) : NOT_GIVEN;
    const int day = take(moment, "-") ? take_digits(moment, 1, 2) : NOT_GIVEN;

    return set_day(moment, year, month, day);
}

/* MMDD[YY], MM/DD[/YY] or MM.DD[.YY] */
static bool read_short_day(struct moment *moment)
{
    const int month = take_digits(moment, 1, 2);
    if (!take(moment, "/"))
        take(moment, ".");

    const int day = take_digits(moment, 1, 2);
    if (!take(moment, "/"))
        take(moment, ".");

    moment->lacks_year = *moment->at < '0' || *moment->at > '9';
    if (moment->lacks_year)
        return set_day(moment, calendar(moment->now).tm_year + 1900, month, day);

    const int year = take_digits(moment, 2, 2);
    return year != NOT_GIVEN && set_day(moment, 2000 + year, month, day);
}

static bool read_part(struct moment *moment)
{
    const size_t digits = strspn(moment->at, "0123456789");
    int64_t from_today;

    if (take(moment, "now"))
        return read_offset(moment);
    if (take_named(moment, times_of_day, COUNT_OF(times_of_day), &moment->seconds))
        return true;
    if (take_named(moment, days, COUNT_OF(days), &from_today)) {
        moment->day = moment->now - moment->now % DAY + from_today;
        return true;
    }
    if (moment->at[digits] == ':')
        return read_clock(moment);
    if (text_glob("[0-9][0-9][0-9][0-9]-[0-9][0-9]-*", moment->at))
        return read_iso_day(moment);
    return read_short_day(moment);
}

bool moment_parse(const char *text, int64_t now, int64_t *date)
{
    static const char separators[] = " \t-T";
    struct moment moment = {text, now, NOT_GIVEN, NOT_GIVEN, false};

    /* Seconds since 1970. The library has no time zone, so they are taken as the wall clock's. */
    if (take(&moment, "uts"))
        return digits_read(&moment.at, date) && !*moment.at;
    for (moment.at += strspn(moment.at, separators); *moment.at;
         moment.at += strspn(moment.at, separators))
        if (!read_part(&moment))
            return false;
    if (moment.day == NOT_GIVEN && moment.seconds == NOT_GIVEN)
        return false;

    const bool lacks_day = moment.day == NOT_GIVEN;
    *date = (lacks_day ? now - now % DAY : moment.day) + larger(moment.seconds, 0);

    const bool has_passed = *date / MINUTE <= now / MINUTE;
    if (has_passed && lacks_day) {
        *date += DAY;
    } else if (has_passed && moment.lacks_year) {
        struct tm next_year = calendar(*date);
        next_year.tm_year++;
        *date = timegm(&next_year);
    }
    return true;
}

/* Reading and writing counts, sizes and durations. */
#include "base/units.h"

#include <inttypes.h>
#include <math.h>
#include <string.h>
#include <strings.h>

#include "base/text.h"

#define DIGITS "0123456789"

enum {
    MAX_FRACTION_DIGITS = 15 /* as many as a double holds exactly */
};

static bool is_digit(char c)
{
    return c >= '0' && c <= '9';
}

bool digits_read(const char **text, int64_t *value)
{
    const char *const start = *text;

    for (*value = 0; is_digit(**text); (*text)++)
        *value = plus(times(*value, 10), **text - '0');
    return *text != start;
}

/* Digits, which may have commas between thousands. */
static bool whole_read(const char **text, int64_t *whole)
{
    const char *const start = *text;

    if (!digits_read(text, whole))
        return false;

    const bool could_lead_thousands = *text - start <= 3 && *start != '0';
    while (could_lead_thousands && **text == ',' && strspn(*text + 1, DIGITS) == 3) {
        int64_t group;
        (*text)++;
        digits_read(text, &group);
        *whole = plus(times(*whole, 1000), group);
    }
    return true;
}

/* Not strtod(), which follows the locale and takes hex, "inf" and exponents. */
static bool decimal_read(const char **text, double *value)
{
    int64_t whole;
    int64_t fraction;

    if (!whole_read(text, &whole))
        return false;
    *value = (double)whole;
    if (**text != '.' || !is_digit((*text)[1]))
        return true;
    (*text)++;

    const size_t digit_count = strspn(*text, DIGITS);
    digits_read(text, &fraction);
    *value += (double)fraction / pow(10, (double)digit_count);
    return digit_count <= MAX_FRACTION_DIGITS;
}

/* `exponent` is as in "E+03". */
static double with_exponent(double value, const char *exponent)
{
    const double scale = pow(10, (exponent[2] - '0') * 10 + (exponent[3] - '0'));
    /* Rounded to millionths, so that 1.024E+03 comes out as a whole number. */
    const double precision = 1e6;

    if (exponent[1] == '-')
        return value / scale;
    return fmin(round(value * scale * precision) / precision, (double)UNLIMITED);
}

const char *number_parse(const char *text, double *value)
{
    static const char *const malformed = "Write a plain number, such as 16.";
    const bool negative = *text == '-';

    if (negative)
        text++;
    if (!decimal_read(&text, value))
        return malformed;
    /* A spreadsheet's 1.024E+03. Without the sign it is more likely a name. */
    if (text_glob("[eE][+-][0-9][0-9]", text))
        *value = with_exponent(*value, text);
    else if (*text)
        return malformed;
    if (negative)
        *value = -*value;
    return NULL;
}

/* The MiB in one `unit`, such as G, GB or GiB; or 0. */
static double size_unit(const char *unit)
{
    static const char letters[] = "kmgtp";
    const char *const letter = strchr(letters, letter_lower(*unit));

    if (!*unit || !letter)
        return 0;

    const char *const rest = unit + 1;
    if (*rest && strcasecmp(rest, "B") != 0 && strcasecmp(rest, "iB") != 0)
        return 0;
    return pow(1024, (double)(letter - strchr(letters, 'm')));
}

const char *size_parse(const char *text, double *mib)
{
    static const char *const malformed =
        "Write a size as a number and K, M, G or T, such as 4027M or 471.91GiB.";
    double number;

    if (!decimal_read(&text, &number))
        return malformed;
    text += strspn(text, " ");
    if (!*text)
        return "A size needs a unit, such as 4027M or 4G.";
    if (*text == ',')
        return "Write a fraction with a decimal point, such as 2.8G.";

    const double unit = size_unit(text);
    if (unit <= 0)
        return malformed;
    *mib = fmin(number * unit, (double)UNLIMITED);
    return NULL;
}

bool slurm_size_parse(const char *text, int64_t *mib)
{
    int64_t number;

    if (!digits_read(&text, &number))
        return false;

    const double unit = *text ? size_unit(text) : 1;
    *mib = (int64_t)fmin(ceil((double)number * unit), (double)UNLIMITED);
    return unit > 0;
}

bool slurm_time_parse(const char *text, int64_t *minutes)
{
    static const int64_t seconds_in[] = {3600, 60, 1};
    int64_t parts[3];
    int64_t seconds = 0;
    size_t count = 1;

    *minutes = UNLIMITED;
    if (strcmp(text, "-1") == 0 || strcasecmp(text, "unlimited") == 0 ||
        strcasecmp(text, "infinite") == 0)
        return true;
    if (!digits_read(&text, &parts[0]))
        return false;

    const bool has_days = *text == '-';
    if (has_days) {
        seconds = times(parts[0], SECONDS_PER_DAY);
        text++;
        if (!digits_read(&text, &parts[0]))
            return false;
    }
    for (; *text == ':' && count < COUNT_OF(parts); count++) {
        text++;
        if (!digits_read(&text, &parts[count]))
            return false;
    }
    /* Without days, one or two parts start at minutes. */
    const size_t first_unit = has_days || count == COUNT_OF(parts) ? 0 : 1;
    for (size_t i = 0; i < count; i++)
        seconds = plus(seconds, times(parts[i], seconds_in[first_unit + i]));
    if (seconds > 0)
        *minutes = divide_up(seconds, 60);
    return !*text;
}

/* Reads a unit of time and returns its minutes, or 0. */
static double duration_unit(const char **text)
{
    static const struct {
        const char *names[5];
        double minutes;
    } units[] = {
        {{"s", "sec", "secs", "second", "seconds"}, 1.0 / 60},
        {{"m", "min", "mins", "minute", "minutes"}, 1},
        {{"h", "hr", "hrs", "hour", "hours"}, 60},
        {{"d", "day", "days"}, MINUTES_PER_DAY},
        {{"w", "week", "weeks"}, 7 * MINUTES_PER_DAY},
    };
    const size_t length = strcspn(*text, " 0123456789");

    for (size_t i = 0; i < COUNT_OF(units); i++)
        for (size_t j = 0; j < COUNT_OF(units[i].names) && units[i].names[j]; j++)
            if (strlen(units[i].names[j]) == length &&
                strncasecmp(*text, units[i].names[j], length) == 0) {
                *text += length;
                return units[i].minutes;
            }
    return 0;
}

/* Numbers that each have a unit, as in "1h 30min". */
static bool units_of_time_parse(const char *text, double *minutes)
{
    *minutes = 0;
    do {
        double number;
        if (!decimal_read(&text, &number))
            return false;
        text += strspn(text, " ");

        const double unit = duration_unit(&text);
        if (unit <= 0)
            return false;
        *minutes = fmin(*minutes + number * unit, (double)UNLIMITED);
        text += strspn(text, " ");
    } while (*text);
    return true;
}

const char *duration_parse(const char *text, double *minutes)
{
    const bool is_bare_number = *text && !text[strspn(text, DIGITS ".")];
    int64_t slurm_minutes;

    if (is_bare_number)
        return "A duration needs a unit, such as 30min, 4h or 7d.";
    if (*text == '-' || !slurm_time_parse(text, &slurm_minutes)) {
        if (units_of_time_parse(text, minutes))
            return NULL;
        return "Write a duration such as 30min, 4h, 7d, 1:00:00 or 7-00:00:00.";
    }

    const char *const colon = strchr(text, ':');
    const bool has_one_colon = colon && colon == strrchr(text, ':');
    if (has_one_colon && !strchr(text, '-'))
        return "This could be hours or minutes. Write 1:30:00 or 90min.";
    *minutes = (double)slurm_minutes;
    /* To sbatch a time of zero is no limit. In a policy it is zero. */
    if (slurm_minutes == UNLIMITED && !strpbrk(text, "123456789") && is_digit(*text))
        *minutes = 0;
    return NULL;
}

const char *number_format(struct arena *arena, double value)
{
    if (floor(value) < value)
        return text_format(arena, "%.10g", value);
    return text_format(arena, "%.0f", value);
}

const char *size_format(struct arena *arena, int64_t mib)
{
    const char *unit = "MGT";

    for (; mib != 0 && mib % 1024 == 0 && unit[1]; unit++)
        mib /= 1024;
    return text_format(arena, "%" PRId64 "%c", mib, *unit);
}

const char *duration_format(struct arena *arena, int64_t minutes)
{
    if (minutes >= UNLIMITED)
        return "UNLIMITED";

    const char *const sign = minutes < 0 ? "-" : "";
    const int64_t length = imaxabs(minutes);
    const int hour = (int)(length / 60 % 24);
    const int minute = (int)(length % 60);
    if (length < MINUTES_PER_DAY)
        return text_format(arena, "%s%02d:%02d:00", sign, hour, minute);
    return text_format(arena, "%s%" PRId64 "-%02d:%02d:00", sign, length / MINUTES_PER_DAY, hour,
                       minute);
}

#include "base/units.h"

#include <inttypes.h>
#include <math.h>
#include <string.h>
#include <strings.h>

#include "base/text.h"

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

/* Not strtod(), which follows the locale and takes hex, "inf" and exponents. */
static bool decimal_read(const char **text, double *value)
{
    const char *const start = *text;
    int64_t whole;
    int64_t part;

    if (!digits_read(text, &whole))
        return false;
    for (bool grouped = *text - start <= 3 && *start != '0';
         grouped && **text == ',' && strspn(*text + 1, "0123456789") == 3;) {
        (*text)++;
        digits_read(text, &part);
        whole = plus(times(whole, 1000), part);
    }
    *value = (double)whole;
    if (**text == '.' && is_digit((*text)[1])) {
        const char *const fraction = ++*text;
        digits_read(text, &part);
        if (*text - fraction > 15)
            return false;
        *value += (double)part / pow(10, (double)(*text - fraction));
    }
    return true;
}

const char *number_parse(const char *text, double *value)
{
    static const char *const malformed = "Write a plain number, such as 16.";
    const bool negative = *text == '-';

    text += negative;
    if (!decimal_read(&text, value))
        return malformed;
    /* A spreadsheet's 1.024E+03. Without the sign it is more likely a name. */
    if (text_glob("[eE][+-][0-9][0-9]", text)) {
        const double scale = pow(10, (text[2] - '0') * 10 + (text[3] - '0'));
        const double exact = 1e6;
        *value = text[1] == '+' ? fmin(round(*value * scale * exact) / exact, (double)UNLIMITED)
                                : *value / scale;
    } else if (*text) {
        return malformed;
    }
    *value = negative ? -*value : *value;
    return NULL;
}

/* The MiB in one `unit`, or 0. */
static double size_unit(const char *unit)
{
    static const char letters[] = "KMGTP";
    const char *const letter = *unit ? strchr(letters, *unit & ~0x20) : NULL;

    if (!letter || !*letter ||
        (unit[1] && strcasecmp(unit + 1, "B") != 0 && strcasecmp(unit + 1, "iB") != 0))
        return 0;
    return ldexp(1, 10 * ((int)(letter - letters) - 1));
}

const char *size_parse(const char *text, double *mib)
{
    double number;

    if (decimal_read(&text, &number)) {
        text += strspn(text, " ");
        if (!*text)
            return "A size needs a unit, such as 4027M or 4G.";
        if (*text == ',')
            return "Write a fraction with a point, such as 2.8G.";
        if (size_unit(text) > 0) {
            *mib = fmin(number * size_unit(text), (double)UNLIMITED);
            return NULL;
        }
    }
    return "Write a size as a number and K, M, G or T, such as 4027M or 471.91GiB.";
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
    for (size_t i = 0; i < count; i++)
        seconds = plus(seconds, times(parts[i], seconds_in[i + (!has_days && count < 3)]));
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

const char *duration_parse(const char *text, double *minutes)
{
    static const char *const malformed =
        "Write a duration such as 30min, 4h, 7d, 1:00:00 or 7-00:00:00.";
    const char *const colon = strchr(text, ':');
    int64_t whole;

    if (*text && !text[strspn(text, "0123456789.")])
        return "A duration needs a unit, such as 30min, 4h or 7d.";
    if (*text != '-' && slurm_time_parse(text, &whole)) {
        if (colon && colon == strrchr(text, ':') && !strchr(text, '-'))
            return "This could be hours or minutes. Write 1:30:00 or 90min.";
        *minutes = is_digit(*text) && whole == UNLIMITED ? 0 : (double)whole;
        return NULL;
    }
    *minutes = 0;
    do {
        double number;
        if (!decimal_read(&text, &number))
            return malformed;
        text += strspn(text, " ");
        const double unit = duration_unit(&text);
        if (unit <= 0)
            return malformed;
        *minutes = fmin(*minutes + number * unit, (double)UNLIMITED);
        text += strspn(text, " ");
    } while (*text);
    return NULL;
}

const char *digits_format(struct arena *arena, uint64_t count)
{
    char *digit = ARENA_NEW(arena, char, sizeof("18446744073709551615")) + 20;

    do
        *--digit = (char)('0' + count % 10);
    while ((count /= 10) > 0);
    return digit;
}

const char *number_format(struct arena *arena, double value)
{
    return text_format(arena, floor(value) < value ? "%.10g" : "%.0f", value);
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
    const int64_t length = minutes < 0 ? -minutes : minutes;
    const int hour = (int)(length / 60 % 24);
    const int minute = (int)(length % 60);
    if (length < MINUTES_PER_DAY)
        return text_format(arena, "%s%02d:%02d:00", sign, hour, minute);
    return text_format(arena, "%s%" PRId64 "-%02d:%02d:00", sign, length / MINUTES_PER_DAY, hour,
                       minute);
}

/* The values in sacct's cells. */
#include <math.h>
#include <strings.h>
#include <time.h>

#include "job/numbers.h"
#include "sacct.h"

enum {
    KIBI = 1024,
    /* A count of seconds since 1970 has had 9 or 10 digits since 1973. */
    FEWEST_EPOCH_DIGITS = 9,
    MOST_EPOCH_DIGITS = 10
};

static bool says(const char *text, const char *word)
{
    return strcasecmp(text, word) == 0;
}

bool sacct_is_blank(const char *text)
{
    return !text || !*text || says(text, "Unknown") || says(text, "None") || says(text, "INVALID");
}

bool sacct_count_parse(const char *text, int64_t *count)
{
    double number = 0;

    /* sacct writes 1536 as 1.50K. */
    if (number_parse(text, &number)) {
        if (size_parse(text, &number))
            return false;
        number = floor(number * KIBI * KIBI);
    }
    *count = (int64_t)fmin(fmax(number, 0), (double)UNLIMITED);
    return number >= 0 && floor(number) >= number;
}

/* With --units, a size such as 1.37G was rounded, perhaps upwards and past what a node has. */
static double most_rounding_mib(const char *text)
{
    const char *const point = strchr(text, '.');
    const double half_of_last_digit = 0.005;

    if (!point || strlen(point) != strlen(".37G"))
        return 0;
    if (text_starts_with(point, ".00") || text_starts_with(point, ".50"))
        return 0;
    if (point[3] == 'G')
        return half_of_last_digit * KIBI;
    return point[3] == 'T' ? half_of_last_digit * KIBI * KIBI : 0;
}

static bool mib_parse(const char *text, int64_t *mib)
{
    double size = 0;

    if (strcmp(text, "0") != 0 && size_parse(text, &size))
        return false;
    *mib = (int64_t)ceil(size - most_rounding_mib(text));
    return true;
}

bool sacct_memory_parse(struct arena *arena, const char *text, int64_t *mib, char *scope)
{
    size_t length = strlen(text);

    *scope = '\0';
    if (length > 0 && strchr("nNcC?", text[length - 1]))
        *scope = letter_lower(text[--length]);
    return mib_parse(text_copy(arena, text, length), mib);
}

bool sacct_seconds_parse(const char *text, int64_t *seconds)
{
    int64_t hours;
    int64_t minutes;
    int64_t rest;

    if (!digits_read(&text, &hours))
        return false;
    if (character_take(&text, '-')) {
        const int64_t days = hours;
        if (!digits_read(&text, &hours))
            return false;
        hours = plus(hours, times(days, 24));
    }
    if (!character_take(&text, ':') || !digits_read(&text, &minutes))
        return false;
    if (!character_take(&text, ':') || !digits_read(&text, &rest))
        return false;
    *seconds = plus(times(plus(times(hours, 60), minutes), 60), rest);
    return !*text;
}

static bool tres_entry_parse(struct arena *arena, const char *name, const char *amount,
                             struct tres *tres)
{
    static const char typed_gpu[] = "gres/gpu:";

    if (says(name, "cpu"))
        return sacct_count_parse(amount, &tres->cpus);
    if (says(name, "node"))
        return sacct_count_parse(amount, &tres->nodes);
    if (says(name, "mem"))
        return mib_parse(amount, &tres->memory_mib);
    if (says(name, "gres/gpu"))
        return sacct_count_parse(amount, &tres->gpus);
    if (strncasecmp(name, typed_gpu, strlen(typed_gpu)) != 0)
        return true;

    struct gres *const gpus = ARENA_PUSH(arena, tres->typed_gpus.items, tres->typed_gpus.count);
    *gpus = (struct gres){.name = "gpu", .type = name + strlen(typed_gpu)};
    return sacct_count_parse(amount, &gpus->count);
}

bool sacct_tres_parse(struct arena *arena, const char *text, struct tres *tres)
{
    const struct list entries = list_split(arena, text, ",");

    *tres = (struct tres){0};
    for (size_t i = 0; i < entries.count; i++) {
        const char *const entry = entries.items[i];
        const char *const equals = strchr(entry, '=');
        if (!equals || !tres_entry_parse(arena, text_trim(arena, entry, (size_t)(equals - entry)),
                                         equals + 1, tres))
            return false;
    }
    tres->gpus = larger(tres->gpus, gres_total(&tres->typed_gpus, "gpu"));
    return true;
}

bool sacct_gres_parse(struct arena *arena, const char *text, struct gres_list lists[SCOPE_COUNT])
{
    static const char *const scopes[SCOPE_COUNT] = {
        "PER_JOB:", "PER_NODE:", "PER_SOCKET:", "PER_TASK:"};
    /* Some releases print Slurm's hash of the name. */
    static const char gpu_by_number[] = "7696487:";
    const struct list entries = list_split(arena, text, ",");
    enum gres_scope scope = PER_NODE;

    for (size_t i = 0; i < entries.count; i++) {
        const char *entry = entries.items[i];
        for (enum gres_scope named = 0; named < SCOPE_COUNT; named++)
            if (text_starts_with(entry, scopes[named])) {
                entry += strlen(scopes[named]);
                scope = named;
            }
        if (text_starts_with(entry, gpu_by_number))
            entry = text_join(arena, "gpu", ':', entry + strlen(gpu_by_number));
        if (!gres_parse(arena, entry, NULL, &lists[scope]))
            return false;
    }
    return true;
}

static bool epoch_parse(const char *text, int64_t *date)
{
    const size_t length = strlen(text);
    struct tm parts;

    if (length < FEWEST_EPOCH_DIGITS || length > MOST_EPOCH_DIGITS)
        return false;
    if (!digits_read(&text, date) || *text || !localtime_r(&(time_t){*date}, &parts))
        return false;
    *date += parts.tm_gmtoff;
    return true;
}

/* Whether the text is nothing, or only a zone: "Z", "+0200", " +02:00", " CEST". */
static bool is_only_zone(const char *text)
{
    text += strspn(text, " ");
    if (character_take(&text, '+') || character_take(&text, '-'))
        return *text && !text[strspn(text, "0123456789:")];
    return !says(text, "AM") && !says(text, "PM") &&
           !text[strspn(text, "ABCDEFGHIJKLMNOPQRSTUVWXYZ")];
}

/* A format that leaves out the year or the day gives no date. */
static bool formatted_parse(const char *text, const char *format, int64_t *date)
{
    struct tm parts = {0};
    const char *const rest = strptime(text, format, &parts);

    if (!rest || !is_only_zone(rest) || parts.tm_mday == 0 || parts.tm_year < 70)
        return false;
    *date = (int64_t)timegm(&parts);
    return true;
}

bool sacct_date_parse(const char *text, const char *time_format, int64_t *date)
{
    /* Those that can be read in only one way. */
    static const char *const formats[] = {
        "%Y-%m-%dT%H:%M:%S",     "%Y-%m-%d %H:%M:%S",    "%Y-%m-%d %I:%M:%S %p",
        "%Y-%m-%d-%H:%M:%S",     "%Y-%m-%d_%H:%M:%S",    "%Y%m%dT%H%M%S",
        "%Y%m%d%H%M%S",          "%a %b %d %H:%M:%S %Y", "%a %b %d %H:%M:%S %Z %Y",
        "%a, %d %b %Y %H:%M:%S", "%a %d %b %Y %H:%M:%S",
    };
    bool whole_day;

    if (time_format && strchr(time_format, '%') && formatted_parse(text, time_format, date))
        return true;
    if (epoch_parse(text, date) || !date_parse(text, date, &whole_day))
        return true;
    for (size_t i = 0; i < COUNT_OF(formats); i++)
        if (formatted_parse(text, formats[i], date))
            return true;
    return false;
}

static bool is_job_id(const char *text)
{
    int64_t number;

    return digits_read(&text, &number) && strchr("_+.", *text);
}

static bool is_word_for_time_limit(const char *text)
{
    return says(text, "UNLIMITED") || says(text, "Partition_Limit");
}

static const char *unless(bool is_read, const char *expected)
{
    return is_read ? NULL : expected;
}

const char *sacct_expectation(struct arena *arena, const struct trace *trace,
                              enum sacct_column column, const char *text)
{
    int64_t number;
    char scope;

    if (sacct_is_blank(text))
        return NULL;
    if ((column == SACCT_TIME_LIMIT || column == SACCT_TIME_LIMIT_RAW) &&
        is_word_for_time_limit(text))
        return NULL;
    switch (column) {
    case SACCT_JOB_ID:
    case SACCT_JOB_ID_RAW:
        return unless(is_job_id(text), "a job id");
    case SACCT_SUBMIT:
        return unless(
            sacct_date_parse(text, trace->time_format, &number),
            "a date that can be read in only one way; set SLURM_TIME_FORMAT as for sacct");
    case SACCT_ELAPSED:
    case SACCT_TIME_LIMIT:
        return unless(sacct_seconds_parse(text, &number), "a time such as 1-02:30:00");
    case SACCT_UID:
    case SACCT_ELAPSED_RAW:
    case SACCT_TIME_LIMIT_RAW:
    case SACCT_REQ_CPUS:
    case SACCT_ALLOC_CPUS:
    case SACCT_NCPUS:
    case SACCT_REQ_NODES:
    case SACCT_ALLOC_NODES:
    case SACCT_NNODES:
        return unless(sacct_count_parse(text, &number), "a whole number");
    case SACCT_REQ_MEM:
        return unless(sacct_memory_parse(arena, text, &number, &scope), "a size such as 4000M");
    case SACCT_REQ_GRES:
        return unless(sacct_gres_parse(arena, text, (struct gres_list[SCOPE_COUNT]){0}),
                      "a list such as gpu:2");
    case SACCT_REQ_TRES:
    case SACCT_ALLOC_TRES:
        return unless(sacct_tres_parse(arena, text, &(struct tres){0}),
                      "a list such as cpu=4,mem=8G,node=1");
    default:
        return NULL;
    }
}

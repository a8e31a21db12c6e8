/* The Standard Workload Format of the Parallel Workloads Archive. */
#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

#include "formats.h"

enum field {
    JOB,
    SUBMIT,
    RUN_TIME = 3,
    ALLOCATED_PROCESSORS,
    REQUESTED_PROCESSORS = 7,
    REQUESTED_TIME,
    REQUESTED_MEMORY,
    STATUS,
    USER,
    GROUP,
    QUEUE = 14,
    PARTITION,
    FIELD_COUNT = 18
};

/* Without UnixStartTime a submit time is only a count of seconds. */
static struct column undated[] = {
    {.name = "job", TYPE_NUMBER},       {.name = "user", TYPE_NUMBER},
    {.name = "group", TYPE_NUMBER},     {.name = "submit", TYPE_NUMBER},
    {.name = "elapsed", TYPE_DURATION}, {.name = "status", TYPE_NUMBER},
    {.name = "queue", TYPE_NUMBER},
};
static struct column dated[] = {
    {.name = "job", TYPE_NUMBER},       {.name = "user", TYPE_NUMBER},
    {.name = "group", TYPE_NUMBER},     {.name = "submit", TYPE_DATE},
    {.name = "elapsed", TYPE_DURATION}, {.name = "status", TYPE_NUMBER},
    {.name = "queue", TYPE_NUMBER},
};
static const struct table undated_columns = {
    .name = "trace", .columns = undated, .column_count = COUNT_OF(undated)};
static const struct table dated_columns = {
    .name = "trace", .columns = dated, .column_count = COUNT_OF(dated)};

static const char *partition_name(const struct swf *swf, int64_t number)
{
    for (size_t i = 0; i < swf->partition_count; i++)
        if (swf->partitions[i].number == number)
            return swf->partitions[i].name;
    return NULL;
}

void swf_name_partition(struct arena *arena, struct swf *swf, const char *number, const char *name)
{
    int64_t value;

    if (!digits_read(&number, &value) || partition_name(swf, value) ||
        swf->partition_count == MAX_SWF_PARTITIONS)
        return;
    name = name ? name : number + strspn(number, " \t");
    if (!*name || *name == '\r')
        return;
    swf->partitions[swf->partition_count].number = value;
    swf->partitions[swf->partition_count++].name = text_copy(arena, name, strcspn(name, " \t\r"));
}

/* What follows "label:", or NULL. */
static const char *labelled(const char *comment, const char *label)
{
    comment += strspn(comment, " \t");
    if (strncasecmp(comment, label, strlen(label)) != 0)
        return NULL;
    comment += strlen(label);
    comment += strspn(comment, " \t");
    return *comment == ':' ? comment + 1 + strspn(comment + 1, " \t") : NULL;
}

void swf_read_comment(struct arena *arena, struct swf *swf, const char *comment)
{
    const char *value;

    if ((value = labelled(comment, "Partition")))
        swf_name_partition(arena, swf, value, NULL);
    else if ((value = labelled(comment, "UnixStartTime")))
        swf->dated = digits_read(&value, &swf->start_time);
    else if ((value = labelled(comment, "TimeZone")))
        swf->time_zone = strtoll(value, NULL, 10) % SECONDS_PER_DAY;
}

static bool is_blank(char c)
{
    return c == ' ' || c == '\t' || c == '\r';
}

/* Reads the word at *cursor, ends it, and moves past it. Nearly every word is a small integer, and
 * strtod() on each would take most of a replay's time. */
static bool field_read(char **cursor, double *value)
{
    char *const word = *cursor;
    char *end = word + (*word == '-');
    uint64_t digits = 0;

    for (; *end >= '0' && *end <= '9'; end++)
        digits = digits * 10 + (uint64_t)(*end - '0');
    *value = *word == '-' ? -(double)digits : (double)digits;

    bool valid = end > word + (*word == '-') && end - word < 16 && (!*end || is_blank(*end));
    if (!valid) {
        char *number_end;
        *value = strtod(word, &number_end);
        end = word + strcspn(word, " \t\r");
        valid = number_end == end && !memchr(word, 'x', (size_t)(end - word)) &&
                fabs(*value) < (double)UNLIMITED;
    }
    *cursor = end + (*end != '\0');
    *end = '\0';
    return valid;
}

static const char *fields_read(struct arena *arena, char *line, const char **words, double *fields)
{
    for (size_t i = 0; i < FIELD_COUNT; i++) {
        while (is_blank(*line))
            line++;
        if (!*line)
            return text_format(arena, "It has %zu of the %d fields.", i, FIELD_COUNT);
        words[i] = line;
        if (!field_read(&line, &fields[i]))
            return text_format(arena, "Field %zu, \"%s\", is not a number.", i + 1,
                               text_printable(arena, words[i], MAX_QUOTED_BYTES));
    }
    return NULL;
}

static void set_if_known(struct job *job, enum job_option option, double amount)
{
    if (amount > 0)
        job_set_number(job, option, (int64_t)ceil(amount));
}

static struct value known_value(enum type type, double number)
{
    return number_value(number < 0 ? TYPE_NONE : type, number);
}

void swf_read_job(struct arena *scratch, const struct swf *swf, char *line, struct trace_job *job)
{
    const char *words[FIELD_COUNT] = {0};
    double fields[FIELD_COUNT] = {0};

    job->problem = fields_read(scratch, line, words, fields);
    if (job->problem)
        return;

    const double allocated = fields[ALLOCATED_PROCESSORS];
    const double tasks =
        fields[REQUESTED_PROCESSORS] > 0 ? fields[REQUESTED_PROCESSORS] : allocated;
    const double cores = allocated > 0 ? allocated : tasks;
    set_if_known(&job->job, OPT_TASKS, tasks);
    set_if_known(&job->job, OPT_TIME, fields[REQUESTED_TIME] / 60);
    set_if_known(&job->job, OPT_MEMORY_PER_CPU, fields[REQUESTED_MEMORY] / 1024);
    job_set_text(&job->job, OPT_PARTITION, partition_name(swf, (int64_t)fields[PARTITION]));

    job->id = words[JOB];
    job->number = (int64_t)fields[JOB];
    job->user = fields[USER] >= 0 ? words[USER] : NULL;
    job->submit = fields[SUBMIT] < 0 ? -1 : (int64_t)fields[SUBMIT];
    if (swf->dated && job->submit >= 0)
        job->submit += swf->start_time + swf->time_zone;
    job->core_hours = cores > 0 && fields[RUN_TIME] > 0 ? cores * fields[RUN_TIME] / 3600 : 0;
    job->context = (struct context){
        .unknown = FACT_USER | (swf->dated && job->submit >= 0 ? 0U : FACT_CLOCK),
        .now = job->submit,
        .uid = -1,
        .unknown_options = ALL_OPTIONS & ~job->job.present &
                           ~(job_has(&job->job, OPT_MEMORY_PER_CPU) ? MEMORY_OPTIONS : 0)};

    job->columns = swf->dated ? &dated_columns : &undated_columns;
    const double row[] = {fields[JOB],           fields[USER],   fields[GROUP], (double)job->submit,
                          fields[RUN_TIME] / 60, fields[STATUS], fields[QUEUE]};
    for (size_t i = 0; i < COUNT_OF(row); i++)
        job->row[i] = known_value(job->columns->columns[i].type, row[i]);
}

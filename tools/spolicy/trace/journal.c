/* The controller's own journal as a trace. It has each request as it was made. */
#include "formats.h"

#include "job/derive.h"
#include "journal/entry.h"

static struct column columns[] = {{.name = "submit", TYPE_DATE}, {.name = "verdict", TYPE_TEXT}};
static const struct table journal_columns = {
    .name = "trace", .columns = columns, .column_count = COUNT_OF(columns)};

/* The line has these two for the account and the first partition that the job asked for. */
static const char *recorded_qos(void *data, __attribute__((unused)) const char *account,
                                __attribute__((unused)) const char *partition)
{
    const struct journal_entry *const entry = data;

    return job_text(&entry->context, OPT_QOS);
}

static int64_t recorded_max_wall(void *data, __attribute__((unused)) const char *account,
                                 __attribute__((unused)) const char *partition)
{
    const struct journal_entry *const entry = data;

    return entry->max_wall_min > 0 ? entry->max_wall_min : UNLIMITED;
}

bool journal_read_job(struct arena *scratch, struct trace *trace, char *line, struct trace_job *job)
{
    struct journal_entry *const entry = ARENA_NEW(scratch, struct journal_entry, 1);

    job->problem = journal_read_line(scratch, line, entry);
    if (job->problem)
        return true;
    trace->updates += entry->event == JOURNAL_UPDATE;
    if (entry->event != JOURNAL_SUBMIT)
        return false;

    job->is_as_made = true;
    job->id = text_format(scratch, "line-%zu", job->line);
    job->number = -1;
    job->user = journal_user(scratch, entry);
    job->submit = entry->time.date;
    job->job = entry->request;
    job_unset(&job->job, entry->cut);
    job_settle(scratch, &job->job);
    job->context = (struct context){
        .unknown = FACT_SCRIPT | FACT_GROUPS | (entry->user ? 0U : FACT_USER),
        .now = entry->time.date,
        .uid = entry->uid,
        .user = entry->user,
        .default_account = job_text(&entry->context, OPT_ACCOUNT),
        .default_partition = job_text(&entry->context, OPT_PARTITION),
        .default_qos = recorded_qos,
        .association_max_time = recorded_max_wall,
        .data = entry,
        .unknown_options = entry->cut,
    };
    job->columns = &journal_columns;
    job->row[0] = (struct value){.type = TYPE_DATE, .number = (double)entry->time.date};
    job->row[1] =
        (struct value){.type = TYPE_TEXT, .text = entry->verdict.refused ? "reject" : "accept"};
    return true;
}

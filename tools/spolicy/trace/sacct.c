/* Works a request back out of a row of sacct's, which holds totals and not the options given. */
#include <math.h>
#include <string.h>
#include <strings.h>
#include <time.h>

#include "formats.h"
#include "job/derive.h"
#include "job/ranges.h"

static struct column column_list[] = {
    {.name = "job", TYPE_NUMBER},
    {.name = "user", TYPE_TEXT},
    {.name = "group", TYPE_TEXT},
    {.name = "submit", TYPE_DATE},
    {.name = "elapsed", TYPE_DURATION},
    {.name = "state", TYPE_TEXT, .any_case = true},
    {.name = "cluster", TYPE_TEXT, .any_case = true},
};
static const struct table columns = {
    .name = "trace", .columns = column_list, .column_count = COUNT_OF(column_list)};

struct row {
    struct arena *arena;
    const char *const *cells;
    struct trace_job *out;
};

/* What a list such as "cpu=8,mem=24000M,node=1,gres/gpu=1" holds; 0 for what it lacks. */
struct tres {
    int64_t cpus;
    int64_t nodes;
    int64_t memory_mib;
    int64_t gpus;
    struct gres_list typed_gpus;
};

/* NULL if the column is missing or says nothing. */
static const char *cell(const struct row *row, enum sacct_column column)
{
    const char *const text = row->cells[column];

    return text && *text ? text : NULL;
}

static bool says(const char *text, const char *word)
{
    return text && strcasecmp(text, word) == 0;
}

static int64_t complain(const struct row *row, enum sacct_column column, const char *expected)
{
    if (!row->out->problem)
        row->out->problem =
            text_format(row->arena, "%s is \"%s\". %s", sacct_column_names[column],
                        text_printable(row->arena, row->cells[column], MAX_QUOTED_BYTES), expected);
    return 0;
}

/* sacct writes 1536 as 1.50K. */
static int64_t count_read(const struct row *row, enum sacct_column column, const char *text)
{
    double count = 0;

    if (!text)
        return 0;
    if (number_parse(text, &count)) {
        if (size_parse(text, &count))
            return complain(row, column, "A count was expected.");
        count = floor(count * 1024 * 1024);
    }
    if (count < 0 || floor(count) < count)
        return complain(row, column, "A whole number was expected.");
    return (int64_t)fmin(count, (double)UNLIMITED);
}

static int64_t count_cell(const struct row *row, enum sacct_column column)
{
    return count_read(row, column, cell(row, column));
}

static int64_t size_read(const struct row *row, enum sacct_column column, const char *text)
{
    const char *const point = strchr(text, '.');
    double mib;

    if (strcmp(text, "0") == 0)
        return 0;
    if (size_parse(text, &mib))
        return complain(row, column, "A size such as 4000M was expected.");
    /* With --units the figure is rounded, perhaps upwards and past what a node has. */
    if (point && strlen(point) == 4 && strchr("GT", point[3]) && strncmp(point, ".00", 3) != 0 &&
        strncmp(point, ".50", 3) != 0)
        mib -= point[3] == 'G' ? 0.005 * 1024 : 0.005 * 1024 * 1024;
    return (int64_t)ceil(mib);
}

/* [DAYS-]HH:MM:SS, in seconds. */
static int64_t seconds_cell(const struct row *row, enum sacct_column column)
{
    const char *text = row->cells[column];
    int64_t seconds = 0;
    int64_t part;
    bool valid = digits_read(&text, &part);

    if (valid && *text == '-') {
        seconds = times(part, 24);
        text++;
        valid = digits_read(&text, &part);
    }
    for (int i = 0; valid && i < 2; i++) {
        seconds = times(plus(seconds, part), 60);
        valid = *text++ == ':' && digits_read(&text, &part);
    }
    return valid && !*text ? plus(seconds, part)
                           : complain(row, column, "A time such as 1-02:30:00 was expected.");
}

static struct tres tres_cell(const struct row *row, enum sacct_column column)
{
    const struct list entries = list_split(row->arena, cell(row, column), ",");
    struct tres tres = {0};

    for (size_t i = 0; i < entries.count; i++) {
        const char *const equals = strchr(entries.items[i], '=');
        if (!equals) {
            complain(row, column, "A list such as cpu=4,mem=8G,node=1 was expected.");
            break;
        }

        const char *const name =
            text_trim(row->arena, entries.items[i], (size_t)(equals - entries.items[i]));
        if (says(name, "cpu"))
            tres.cpus = count_read(row, column, equals + 1);
        else if (says(name, "node"))
            tres.nodes = count_read(row, column, equals + 1);
        else if (says(name, "mem"))
            tres.memory_mib = size_read(row, column, equals + 1);
        else if (says(name, "gres/gpu"))
            tres.gpus = count_read(row, column, equals + 1);
        else if (strncasecmp(name, "gres/gpu:", strlen("gres/gpu:")) == 0)
            *ARENA_PUSH(row->arena, tres.typed_gpus.items, tres.typed_gpus.count) = (struct gres){
                "gpu", name + strlen("gres/gpu:"), count_read(row, column, equals + 1)};
    }
    tres.gpus = larger(tres.gpus, gres_total(&tres.typed_gpus, "gpu"));
    return tres;
}

static int64_t first_of(int64_t best, int64_t otherwise)
{
    return best > 0 ? best : otherwise;
}

static void known(const struct row *row, option_set options)
{
    row->out->context.unknown_options &= ~options;
}

/* Until a job starts, NNodes and NCPUS only repeat the least that it asked for. */
static bool has_started(const struct row *row)
{
    const char *const *const cells = row->cells;

    if (cells[SACCT_ALLOC_TRES])
        return cell(row, SACCT_ALLOC_TRES);
    if (says(cells[SACCT_NODE_LIST], "None assigned") || says(cells[SACCT_ALLOC_CPUS], "0") ||
        says(cells[SACCT_ALLOC_NODES], "0") || says(cells[SACCT_START], "Unknown") ||
        says(cells[SACCT_START], "None") || says(cells[SACCT_STATE], "PENDING"))
        return false;

    const bool no_time =
        says(cells[SACCT_ELAPSED], "00:00:00") || says(cells[SACCT_ELAPSED_RAW], "0");
    return !no_time || (cells[SACCT_STATE] && strncasecmp(cells[SACCT_STATE], "CANCELLED", 9) != 0);
}

/* sacct keeps the least node count alone. It is taken as exact if the job ran on that many. */
static void read_shape(const struct row *row, const struct tres *asked, const struct tres *given)
{
    struct job *const job = &row->out->job;
    const int64_t cpus =
        first_of(first_of(asked->cpus, count_cell(row, SACCT_REQ_CPUS)), given->cpus);
    const int64_t nodes =
        first_of(first_of(asked->nodes, count_cell(row, SACCT_REQ_NODES)), given->nodes);

    if (cpus > 0)
        job_set_number(job, OPT_TASKS, larger(cpus, nodes));
    if (nodes > 0)
        job_set_number(job, OPT_MIN_NODES, nodes);
    if (nodes > 0 && nodes == given->nodes && has_started(row))
        job_set_number(job, OPT_MAX_NODES, nodes);
}

static void read_memory(const struct row *row, int64_t total_mib)
{
    const int64_t old_per_cpu_flag = INT64_C(1) << 31;
    struct job *const job = &row->out->job;
    const char *const text = cell(row, SACCT_REQ_MEM);
    const char *const scope = text ? strchr("nNcC?", text[strlen(text) - 1]) : NULL;
    const int64_t mib = text
                            ? size_read(row, SACCT_REQ_MEM,
                                        text_copy(row->arena, text, strlen(text) - (scope != NULL)))
                            : 0;
    const int64_t nodes = job_number(job, OPT_MIN_NODES, 1);

    /* Before 21.08, ReqMem says whether it is for a node or a CPU. Since then it is the total. */
    if (scope && *scope != '?' && mib > 0) {
        const bool per_cpu = *scope == 'c' || *scope == 'C' || mib > old_per_cpu_flag;
        job_set_number(job, per_cpu ? OPT_MEMORY_PER_CPU : OPT_MEMORY_PER_NODE,
                       mib % old_per_cpu_flag);
    } else if ((total_mib = first_of(total_mib, mib)) == 0) {
        return;
    } else if (job_fixed_nodes(job) > 0) {
        job_set_number(job, OPT_MEMORY_PER_NODE, larger(total_mib / nodes, 1));
    } else {
        job_set_number(job, OPT_MEMORY_PER_CPU,
                       larger(total_mib / job_number(job, OPT_TASKS, 1), 1));
        row->out->memory_per_node_instead = total_mib / nodes;
    }
    known(row, MEMORY_OPTIONS);
}

static void read_gpus(const struct row *row, const struct tres *asked, const struct tres *given)
{
    const bool has_request = cell(row, SACCT_REQ_TRES);
    struct gres any = {"gpu", NULL, has_request ? asked->gpus : given->gpus};
    const bool typed = any.count > 0 && gres_total(&asked->typed_gpus, "gpu") == any.count;

    /* GPUs that were given and not asked for came with a whole node, or went unrecorded. */
    if (has_request ? any.count == 0 && given->gpus > 0 : !cell(row, SACCT_ALLOC_TRES))
        return;
    if (any.count > 0)
        job_set_gres(row->arena, &row->out->job, PER_JOB,
                     typed ? &asked->typed_gpus : &(struct gres_list){&any, 1});
    known(row, GPU_OPTIONS);
}

static void read_time_limit(const struct row *row)
{
    const enum sacct_column column =
        cell(row, SACCT_TIME_LIMIT) ? SACCT_TIME_LIMIT : SACCT_TIME_LIMIT_RAW;
    const char *const text = cell(row, column);
    struct job *const job = &row->out->job;

    if (!text || says(text, "INVALID"))
        return;
    known(row, OPTION(OPT_TIME));
    if (says(text, "UNLIMITED"))
        job_set_number(job, OPT_TIME, UNLIMITED);
    else if (!says(text, "Partition_Limit"))
        job_set_number(job, OPT_TIME,
                       column == SACCT_TIME_LIMIT ? divide_up(seconds_cell(row, column), 60)
                                                  : count_cell(row, column));
}

static int64_t submit_cell(const struct row *row)
{
    const char *const text = cell(row, SACCT_SUBMIT);
    const char *end = text;
    int64_t date = -1;
    bool whole_day;

    if (!text || says(text, "Unknown") || says(text, "None"))
        return -1;
    /* SLURM_TIME_FORMAT=%s */
    if (digits_read(&end, &date) && !*end && end - text >= 9) {
        struct tm parts;
        return localtime_r(&(time_t){date}, &parts) ? date + parts.tm_gmtoff : -1;
    }

    const char *const problem = date_parse(text, &date, &whole_day);
    return problem ? complain(row, SACCT_SUBMIT, problem) : date;
}

static const char *partition_cell(const struct row *row, const struct trace *trace)
{
    struct list names = list_split(row->arena, cell(row, SACCT_PARTITION), ",");

    for (size_t i = 0; i < names.count; i++)
        for (size_t j = 0; j < trace->alias_count; j++)
            if (strcmp(names.items[i], trace->aliases[j].in_trace) == 0) {
                names.items[i] = trace->aliases[j].name;
                break;
            }
    return list_join(row->arena, &names, ",");
}

static void read_texts(const struct row *row, const struct trace *trace)
{
    static const struct {
        enum sacct_column column;
        enum job_option option;
    } texts[] = {
        {SACCT_ACCOUNT, OPT_ACCOUNT},         {SACCT_QOS, OPT_QOS},
        {SACCT_RESERVATION, OPT_RESERVATION}, {SACCT_WCKEY, OPT_WCKEY},
        {SACCT_JOB_NAME, OPT_JOB_NAME},       {SACCT_COMMENT, OPT_COMMENT},
        {SACCT_CONSTRAINTS, OPT_CONSTRAINT},  {SACCT_WORK_DIR, OPT_WORK_DIR},
    };

    for (size_t i = 0; i < COUNT_OF(texts); i++) {
        const char *const text = row->cells[texts[i].column];
        if (!text)
            continue;
        /* A star marks the default wckey. */
        job_set_text(&row->out->job, texts[i].option,
                     text + (texts[i].column == SACCT_WCKEY && *text == '*'));
        known(row, OPTION(texts[i].option));
    }
    job_set_text(&row->out->job, OPT_PARTITION, partition_cell(row, trace));
}

static void read_id(const struct row *row)
{
    struct trace_job *const out = row->out;
    const enum sacct_column column = cell(row, SACCT_JOB_ID) ? SACCT_JOB_ID : SACCT_JOB_ID_RAW;
    const char *rest = cell(row, column);

    out->id = rest ? rest : text_format(row->arena, "line %zu", out->line);
    out->number = -1;
    if (!rest)
        return;
    if (!digits_read(&rest, &out->number) || (*rest && *rest != '_' && *rest != '+'))
        complain(row, column, "A job id was expected.");
    out->job.heterogeneous = *rest == '+';
    /* The tasks of an array that have yet to start share one row. */
    if (text_starts_with(rest, "_[")) {
        const char *const indexes = text_copy(row->arena, rest + 2, strcspn(rest + 2, "]"));
        if (array_size(row->arena, indexes) > 0)
            job_set_text(&out->job, OPT_ARRAY, indexes);
    }
}

static void read_owner(const struct row *row)
{
    struct context *const context = &row->out->context;

    context->user = cell(row, SACCT_USER);
    context->group = cell(row, SACCT_GROUP);
    context->uid = cell(row, SACCT_UID) ? count_cell(row, SACCT_UID) : -1;
    context->unknown |= context->user ? 0U : FACT_USER;
    row->out->user = context->user ? context->user : cell(row, SACCT_UID);
}

bool sacct_is_step(const char *const *cells)
{
    const char *const id = cells[SACCT_JOB_ID] ? cells[SACCT_JOB_ID] : cells[SACCT_JOB_ID_RAW];

    if (!id)
        return cells[SACCT_PARTITION] && !*cells[SACCT_PARTITION];
    return *id >= '0' && *id <= '9' && id[strspn(id, "0123456789_+")] == '.';
}

void sacct_read_job(struct arena *scratch, const struct trace *trace, const char *const *cells,
                    struct trace_job *job)
{
    const struct row row = {scratch, cells, job};
    const struct tres asked = tres_cell(&row, SACCT_REQ_TRES);
    struct tres given = tres_cell(&row, SACCT_ALLOC_TRES);
    const bool timed = cell(&row, SACCT_ELAPSED) && !says(cells[SACCT_ELAPSED], "INVALID");
    const int64_t elapsed =
        timed ? seconds_cell(&row, SACCT_ELAPSED) : count_cell(&row, SACCT_ELAPSED_RAW);

    given.cpus = first_of(
        given.cpus, first_of(count_cell(&row, SACCT_ALLOC_CPUS), count_cell(&row, SACCT_NCPUS)));
    given.nodes = first_of(
        given.nodes, first_of(count_cell(&row, SACCT_ALLOC_NODES), count_cell(&row, SACCT_NNODES)));
    job->submit = submit_cell(&row);
    job->context = (struct context){.unknown = job->submit < 0 ? FACT_CLOCK : 0U,
                                    .now = job->submit,
                                    .unknown_options = ALL_OPTIONS};
    read_id(&row);
    read_owner(&row);
    read_texts(&row, trace);
    read_time_limit(&row);
    read_shape(&row, &asked, &given);
    read_memory(&row, cell(&row, SACCT_REQ_TRES) || cells[SACCT_REQ_MEM] ? asked.memory_mib
                                                                         : given.memory_mib);
    read_gpus(&row, &asked, &given);
    if (job->problem)
        return;
    job_settle(scratch, &job->job);
    known(&row, job->job.present);
    job->core_hours =
        (double)first_of(given.cpus, job_number(&job->job, OPT_TASKS, 0)) * (double)elapsed / 3600;

    const char *const state = cell(&row, SACCT_STATE);
    const struct value values[] = {
        number_value(job->number < 0 ? TYPE_NONE : TYPE_NUMBER, (double)job->number),
        text_value(job->user),
        text_value(job->context.group),
        number_value(job->submit < 0 ? TYPE_NONE : TYPE_DATE, (double)job->submit),
        number_value(timed || cell(&row, SACCT_ELAPSED_RAW) ? TYPE_DURATION : TYPE_NONE,
                     (double)elapsed / 60),
        text_value(state ? text_copy(scratch, state, strcspn(state, " ")) : NULL),
        text_value(cell(&row, SACCT_CLUSTER)),
    };
    job->columns = &columns;
    memcpy(job->row, values, sizeof(values));
}

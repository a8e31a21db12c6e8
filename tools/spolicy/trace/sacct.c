/* Works a request back out of a row of sacct's, which holds totals and not the options given. */
#include "sacct.h"

#include <strings.h>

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

/* A row whose cells can all be read, and the job that is made of it. */
struct row {
    struct arena *arena;
    const char *const *cells;
    const bool *is_lost;
    struct trace_job *out;
};

void sacct_row_lose(struct arena *arena, struct sacct_row *row, enum sacct_column column,
                    const char *why)
{
    if (!row->first_loss)
        row->first_loss = text_join(arena, sacct_column_names[column], ' ', why);
    row->cells[column] = NULL;
    row->is_lost[column] = true;
}

/* Returns how many cells it lost. */
static size_t lose_unreadable(struct arena *arena, const struct trace *trace, struct sacct_row *row)
{
    size_t count = 0;

    for (enum sacct_column column = 0; column < SACCT_COLUMN_COUNT; column++) {
        const char *const text = row->cells[column];
        const char *const expected = sacct_expectation(arena, trace, column, text);
        if (!expected)
            continue;
        sacct_row_lose(arena, row, column,
                       text_format(arena, "is \"%s\", and not %s.",
                                   text_printable(arena, text, MAX_QUOTED_BYTES), expected));
        count++;
    }
    return count;
}

/* NULL if the column is missing or empty. */
static const char *cell(const struct row *row, enum sacct_column column)
{
    const char *const text = row->cells[column];

    return text && *text ? text : NULL;
}

static bool says(const char *text, const char *word)
{
    return text && strcasecmp(text, word) == 0;
}

static bool has_value(const struct row *row, enum sacct_column column)
{
    return !sacct_is_blank(row->cells[column]);
}

/* This and the next two give zeros for a cell with no value. */
static int64_t count_cell(const struct row *row, enum sacct_column column)
{
    int64_t count = 0;

    if (has_value(row, column))
        sacct_count_parse(row->cells[column], &count);
    return count;
}

static int64_t seconds_cell(const struct row *row, enum sacct_column column)
{
    int64_t seconds = 0;

    if (has_value(row, column))
        sacct_seconds_parse(row->cells[column], &seconds);
    return seconds;
}

static struct tres tres_cell(const struct row *row, enum sacct_column column)
{
    struct tres tres = {0};

    if (has_value(row, column))
        sacct_tres_parse(row->arena, row->cells[column], &tres);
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
    const bool lost_tres = row->is_lost[SACCT_REQ_TRES];
    int64_t cpus = first_of(asked->cpus, count_cell(row, SACCT_REQ_CPUS));
    int64_t nodes = first_of(asked->nodes, count_cell(row, SACCT_REQ_NODES));

    /* What a job was given stands in for what it asked only where sacct was not asked for that. */
    if (!lost_tres && !row->is_lost[SACCT_REQ_CPUS])
        cpus = first_of(cpus, given->cpus);
    if (!lost_tres && !row->is_lost[SACCT_REQ_NODES])
        nodes = first_of(nodes, given->nodes);
    if (cpus > 0)
        job_set_number(job, OPT_TASKS, larger(cpus, nodes));
    if (nodes > 0)
        job_set_number(job, OPT_MIN_NODES, nodes);
    if (nodes > 0 && nodes == given->nodes && has_started(row))
        job_set_number(job, OPT_MAX_NODES, nodes);
}

/* A total is shared among the nodes if their count is exact, and else among the CPUs. */
static void read_total_memory(const struct row *row, int64_t total_mib)
{
    struct job *const job = &row->out->job;
    const int64_t nodes = job_number(job, OPT_MIN_NODES, 1);

    if (job_fixed_nodes(job) > 0) {
        job_set_number(job, OPT_MEMORY_PER_NODE, larger(total_mib / nodes, 1));
    } else if (job_has(job, OPT_TASKS)) {
        job_set_number(job, OPT_MEMORY_PER_CPU,
                       larger(total_mib / job_number(job, OPT_TASKS, 1), 1));
        row->out->memory_per_node_instead = total_mib / nodes;
    }
}

static void read_memory(const struct row *row, const struct tres *asked, const struct tres *given)
{
    const int64_t old_per_cpu_flag = INT64_C(1) << 31;
    const bool tells_request = cell(row, SACCT_REQ_TRES) || row->cells[SACCT_REQ_MEM] ||
                               row->is_lost[SACCT_REQ_TRES] || row->is_lost[SACCT_REQ_MEM];
    const int64_t total_mib = tells_request ? asked->memory_mib : given->memory_mib;
    int64_t mib = 0;
    char scope = '\0';

    if (has_value(row, SACCT_REQ_MEM))
        sacct_memory_parse(row->arena, row->cells[SACCT_REQ_MEM], &mib, &scope);

    /* In old releases, ReqMem says whether it is for a node or a CPU. Since then it is the total.
     */
    if (mib > 0 && (scope == 'c' || scope == 'n')) {
        const bool per_cpu = scope == 'c' || mib > old_per_cpu_flag;
        job_set_number(&row->out->job, per_cpu ? OPT_MEMORY_PER_CPU : OPT_MEMORY_PER_NODE,
                       mib % old_per_cpu_flag);
    } else if (first_of(total_mib, mib) > 0) {
        read_total_memory(row, first_of(total_mib, mib));
    }
    if (row->out->job.present & MEMORY_OPTIONS)
        known(row, MEMORY_OPTIONS);
}

/* Old releases have this column, and seldom count GPUs among the TRES. */
static void read_requested_gres(const struct row *row)
{
    struct gres_list lists[SCOPE_COUNT] = {0};

    if (has_value(row, SACCT_REQ_GRES))
        sacct_gres_parse(row->arena, row->cells[SACCT_REQ_GRES], lists);
    for (enum gres_scope scope = 0; scope < SCOPE_COUNT; scope++)
        job_set_gres(row->arena, &row->out->job, scope, &lists[scope]);
    known(row, GPU_OPTIONS | GRES_OPTIONS);
}

static void read_gpus(const struct row *row, const struct tres *asked, const struct tres *given)
{
    const bool tells_request = cell(row, SACCT_REQ_TRES) || row->is_lost[SACCT_REQ_TRES];
    const enum sacct_column column = tells_request ? SACCT_REQ_TRES : SACCT_ALLOC_TRES;
    struct gres any = {"gpu", NULL, tells_request ? asked->gpus : given->gpus};
    const bool typed = any.count > 0 && gres_total(&asked->typed_gpus, "gpu") == any.count;
    /* GPUs that were given and not asked for came with a whole node, or went unrecorded. */
    const bool came_unasked = tells_request && asked->gpus == 0 && given->gpus > 0;

    if (asked->gpus == 0 && row->cells[SACCT_REQ_GRES]) {
        read_requested_gres(row);
        return;
    }
    if (any.count == 0 && row->is_lost[SACCT_REQ_GRES])
        return;
    if (!cell(row, column) || row->is_lost[column] || came_unasked)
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

    if (!has_value(row, column))
        return;
    known(row, OPTION(OPT_TIME));
    if (says(text, "Partition_Limit"))
        return;
    if (says(text, "UNLIMITED"))
        job_set_number(job, OPT_TIME, UNLIMITED);
    else if (column == SACCT_TIME_LIMIT)
        job_set_number(job, OPT_TIME, divide_up(seconds_cell(row, column), 60));
    else
        job_set_number(job, OPT_TIME, count_cell(row, column));
}

static void read_submit_time(const struct row *row, const struct trace *trace)
{
    struct trace_job *const out = row->out;

    out->submit = -1;
    if (has_value(row, SACCT_SUBMIT))
        sacct_date_parse(row->cells[SACCT_SUBMIT], trace->time_format, &out->submit);
    else
        out->context.unknown |= FACT_CLOCK;
    out->context.now = out->submit;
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

    const struct list partitions = trace_partitions(row->arena, trace, cell(row, SACCT_PARTITION));
    job_set_text(&row->out->job, OPT_PARTITION, list_join(row->arena, &partitions, ","));
    row->out->lacks_partition = row->is_lost[SACCT_PARTITION];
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
    if (!digits_read(&rest, &out->number) || row->is_lost[column]) {
        /* Of an id that was cut short, only an array's number is sure to be whole. */
        if (*rest != '_')
            out->number = -1;
        return;
    }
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
    context->uid = has_value(row, SACCT_UID) ? count_cell(row, SACCT_UID) : -1;
    context->unknown |= context->user ? 0U : FACT_USER;
    row->out->user = context->user ? context->user : cell(row, SACCT_UID);
}

bool sacct_is_step(const struct sacct_row *row)
{
    const enum sacct_column column = row->cells[SACCT_JOB_ID] ? SACCT_JOB_ID : SACCT_JOB_ID_RAW;
    const char *const id = row->cells[column];
    const size_t number_length = id ? strspn(id, "0123456789_+") : 0;

    if (number_length > 0 && id[number_length] == '.')
        return true;
    /* Where the id cannot tell, the partition does: a step has none. */
    return (!id || row->is_lost[column]) && text_equal(row->cells[SACCT_PARTITION], "");
}

static bool has_lost_resources(const struct row *row)
{
    static const enum sacct_column asked[] = {
        SACCT_PARTITION, SACCT_TIME_LIMIT, SACCT_TIME_LIMIT_RAW, SACCT_REQ_CPUS,
        SACCT_REQ_NODES, SACCT_REQ_MEM,    SACCT_REQ_GRES,       SACCT_REQ_TRES};
    static const enum sacct_column given[] = {SACCT_NCPUS, SACCT_ALLOC_CPUS, SACCT_NNODES,
                                              SACCT_ALLOC_NODES, SACCT_ALLOC_TRES};

    for (size_t i = 0; i < COUNT_OF(asked); i++)
        if (row->is_lost[asked[i]])
            return true;
    for (size_t i = 0; !cell(row, SACCT_REQ_TRES) && i < COUNT_OF(given); i++)
        if (row->is_lost[given[i]])
            return true;
    return false;
}

/* What the job was given, from its TRES or else from the columns of one count each. */
static struct tres allocation_of(const struct row *row)
{
    struct tres given = tres_cell(row, SACCT_ALLOC_TRES);

    given.cpus = first_of(given.cpus, count_cell(row, SACCT_ALLOC_CPUS));
    given.cpus = first_of(given.cpus, count_cell(row, SACCT_NCPUS));
    given.nodes = first_of(given.nodes, count_cell(row, SACCT_ALLOC_NODES));
    given.nodes = first_of(given.nodes, count_cell(row, SACCT_NNODES));
    return given;
}

/* In seconds, or -1 if the row does not tell. */
static int64_t elapsed_of(const struct row *row)
{
    if (has_value(row, SACCT_ELAPSED))
        return seconds_cell(row, SACCT_ELAPSED);
    return has_value(row, SACCT_ELAPSED_RAW) ? count_cell(row, SACCT_ELAPSED_RAW) : -1;
}

static struct value known_amount(enum type type, double amount)
{
    return number_value(amount < 0 ? TYPE_NONE : type, amount);
}

/* What --where can read beside the job's fields. */
static void fill_columns(const struct row *row)
{
    struct trace_job *const job = row->out;
    const char *const state = cell(row, SACCT_STATE);
    const struct value values[] = {
        known_amount(TYPE_NUMBER, (double)job->number),
        text_value(job->user),
        text_value(job->context.group),
        known_amount(TYPE_DATE, (double)job->submit),
        known_amount(TYPE_DURATION, (double)elapsed_of(row) / 60),
        text_value(state ? text_copy(row->arena, state, strcspn(state, " ")) : NULL),
        text_value(cell(row, SACCT_CLUSTER)),
    };

    job->columns = &columns;
    memcpy(job->row, values, sizeof(values));
}

static void read_request(const struct row *row, const struct trace *trace)
{
    struct trace_job *const out = row->out;
    const struct tres asked = tres_cell(row, SACCT_REQ_TRES);
    const struct tres given = allocation_of(row);

    out->context = (struct context){.unknown_options = ALL_OPTIONS};
    read_id(row);
    read_submit_time(row, trace);
    read_owner(row);
    read_texts(row, trace);
    read_time_limit(row);
    read_shape(row, &asked, &given);
    read_memory(row, &asked, &given);
    read_gpus(row, &asked, &given);
    out->lacks_resources = has_lost_resources(row);
    job_settle(row->arena, &out->job);
    known(row, out->job.present);

    const int64_t cpus = first_of(given.cpus, job_number(&out->job, OPT_TASKS, 0));
    out->core_hours = (double)cpus * (double)larger(elapsed_of(row), 0) / 3600;
}

void sacct_read_job(struct arena *scratch, const struct trace *trace, struct sacct_row *row,
                    struct trace_job *job)
{
    const size_t unreadable = lose_unreadable(scratch, trace, row);
    const bool has_lost_id = row->is_lost[SACCT_JOB_ID] || row->is_lost[SACCT_JOB_ID_RAW];
    const struct row readable = {scratch, row->cells, row->is_lost, job};

    /* Such a line is a heading or a total, and no job with a flaw. */
    if (has_lost_id && unreadable > 1) {
        job->problem = row->first_loss;
        return;
    }
    job->loss = row->first_loss;
    read_request(&readable, trace);
    fill_columns(&readable);
}

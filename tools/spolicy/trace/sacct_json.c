/* sacct --json is one document, however many jobs it has. So this finds where each job starts and
 * ends, and has json-c read one at a time. The paths are those of every release's schema. */
#include <inttypes.h>
#include <json.h>

#include "sacct.h"

enum {
    MAX_JOB_BYTES = 1024 * 1024, /* without its steps and its script */
    MAX_KEY_BYTES = 15
};

struct sacct_json {
    struct arena *arena;
    struct arena scratch;
    sacct_json_visitor *visit;
    void *data;
    int64_t *steps;
    json_tokener *tokener;
    bool stopped;

    size_t line;
    size_t depth; /* of brackets and braces */
    bool in_string;
    bool after_backslash;
    char string[MAX_KEY_BYTES + 1]; /* the start of the last one */
    size_t string_length;

    bool has_started;
    size_t job_depth; /* at which jobs stand: 2 in sacct's own document */
    bool among_jobs;

    char *job; /* its text so far */
    size_t job_length;
    size_t job_line;  /* 0 outside a job */
    bool is_skipping; /* a value of the job that can be huge, and is not read */
};

/* The member at a path such as "time/limit", or NULL. */
static json_object *member(json_object *object, const char *path)
{
    json_object *found = NULL;

    return json_pointer_get(object, path, &found) == 0 ? found : NULL;
}

/* "" for a null, and NULL for what is missing or no text. */
static const char *text_at(json_object *job, const char *path)
{
    json_object *found = NULL;

    if (json_pointer_get(job, path, &found) != 0)
        return NULL;
    if (json_object_is_type(found, json_type_array))
        found = json_object_array_get_idx(found, 0);
    if (!found)
        return "";
    return json_object_is_type(found, json_type_string) ? json_object_get_string(found) : NULL;
}

/* A plain number, or {"set": true, "infinite": false, "number": 5}. -1 if it is not set. */
static int64_t number_at(json_object *job, const char *path)
{
    const int64_t no_value = INT64_C(0xfffffffe);
    json_object *found = member(job, path);

    if (json_object_is_type(found, json_type_object)) {
        if (json_object_get_boolean(member(found, "/infinite")))
            return UNLIMITED;
        if (!json_object_get_boolean(member(found, "/set")))
            return -1;
        found = member(found, "/number");
    }
    if (!json_object_is_type(found, json_type_int))
        return -1;

    const int64_t number = json_object_get_int64(found);
    if (number == no_value + 1)
        return UNLIMITED;
    return number == no_value ? -1 : number;
}

static const char *number_cell(struct arena *arena, json_object *job, const char *path)
{
    const int64_t number = number_at(job, path);

    return number < 0 ? NULL : text_format(arena, "%" PRId64, number);
}

static const char *id_cell(struct arena *arena, json_object *job)
{
    const int64_t array = number_at(job, "/array/job_id");
    const int64_t task = number_at(job, "/array/task_id");
    const char *const waiting_tasks = text_at(job, "/array/task");
    const int64_t leader = number_at(job, "/het/job_id");

    if (array > 0 && waiting_tasks && *waiting_tasks && !text_starts_with(waiting_tasks, "0x"))
        return text_format(arena, "%" PRId64 "_[%s]", array, waiting_tasks);
    if (array > 0 && task >= 0)
        return text_format(arena, "%" PRId64 "_%" PRId64, array, task);
    if (leader > 0)
        return text_format(arena, "%" PRId64 "+%" PRId64, leader,
                           larger(number_at(job, "/het/job_offset"), 0));
    return number_cell(arena, job, "/job_id");
}

static const char *time_limit_cell(struct arena *arena, json_object *job)
{
    const int64_t minutes = number_at(job, "/time/limit");

    if (minutes == UNLIMITED)
        return "UNLIMITED";
    if (minutes > 0)
        return number_cell(arena, job, "/time/limit");
    /* Old releases write a null both for no limit and for the partition's. */
    return member(job, "/time/limit") ? "Partition_Limit" : NULL;
}

static const char *memory_cell(struct arena *arena, json_object *job)
{
    const int64_t per_cpu = number_at(job, "/required/memory_per_cpu");
    const int64_t per_node = number_at(job, "/required/memory_per_node");

    if (per_cpu > 0)
        return text_format(arena, "%" PRId64 "Mc", per_cpu);
    return per_node > 0 ? text_format(arena, "%" PRId64 "Mn", per_node) : NULL;
}

static const char *tres_cell(struct arena *arena, json_object *job, const char *path)
{
    json_object *const entries = member(job, path);
    struct list parts = {0};

    if (!json_object_is_type(entries, json_type_array))
        return NULL;
    for (size_t i = 0; i < json_object_array_length(entries); i++) {
        json_object *const entry = json_object_array_get_idx(entries, i);
        const char *kind = text_at(entry, "/type");
        const char *const name = text_at(entry, "/name");
        const int64_t count = number_at(entry, "/count");

        if (!kind || count < 0)
            continue;
        if (name && *name)
            kind = text_join(arena, kind, '/', name);
        list_add(arena, &parts,
                 text_format(arena, "%s=%" PRId64 "%s", kind, count,
                             text_equal(kind, "mem") ? "M" : ""));
    }
    return list_join(arena, &parts, ",");
}

static void fill_row(struct arena *arena, json_object *job, struct sacct_row *row)
{
    static const char *const text_paths[SACCT_COLUMN_COUNT] = {
        [SACCT_USER] = "/user",
        [SACCT_GROUP] = "/group",
        [SACCT_CLUSTER] = "/cluster",
        [SACCT_STATE] = "/state/current",
        [SACCT_NODE_LIST] = "/nodes",
        [SACCT_PARTITION] = "/partition",
        [SACCT_ACCOUNT] = "/account",
        [SACCT_QOS] = "/qos",
        [SACCT_RESERVATION] = "/reservation/name",
        [SACCT_WCKEY] = "/wckey/wckey",
        [SACCT_JOB_NAME] = "/name",
        [SACCT_COMMENT] = "/comment/job",
        [SACCT_CONSTRAINTS] = "/constraints",
        [SACCT_WORK_DIR] = "/working_directory",
    };

    for (enum sacct_column column = 0; column < SACCT_COLUMN_COUNT; column++)
        if (text_paths[column])
            row->cells[column] = text_at(job, text_paths[column]);
    row->cells[SACCT_JOB_ID] = id_cell(arena, job);
    if (number_at(job, "/time/submission") > 0)
        row->cells[SACCT_SUBMIT] = number_cell(arena, job, "/time/submission");
    row->cells[SACCT_ELAPSED_RAW] = number_cell(arena, job, "/time/elapsed");
    row->cells[SACCT_TIME_LIMIT_RAW] = time_limit_cell(arena, job);
    row->cells[SACCT_REQ_CPUS] = number_cell(arena, job, "/required/CPUs");
    row->cells[SACCT_REQ_MEM] = memory_cell(arena, job);
    row->cells[SACCT_REQ_TRES] = tres_cell(arena, job, "/tres/requested");
    row->cells[SACCT_ALLOC_TRES] = tres_cell(arena, job, "/tres/allocated");
}

static void release_object(void *held)
{
    json_object_put(*(json_object **)held);
}

static void visit_job(void *data)
{
    struct sacct_json *const json = data;
    json_object **const job = ARENA_NEW(&json->scratch, json_object *, 1);
    struct sacct_row row = {0};

    arena_defer(&json->scratch, release_object, job);
    json_tokener_reset(json->tokener);
    *job = json_tokener_parse_ex(json->tokener, json->job, (int)json->job_length);
    if (*job)
        fill_row(&json->scratch, *job, &row);
    json->stopped = !json->visit(json->data, &json->scratch, json->job_line, *job ? &row : NULL);
}

static void end_job(struct sacct_json *json)
{
    const bool done = arena_try(&json->scratch, visit_job, json);

    arena_free(&json->scratch);
    json->job_line = 0;
    if (!done)
        arena_escape(json->arena);
}

/* A job that is too long loses its end, and so is no sound JSON. */
static void keep(struct sacct_json *json, char c)
{
    if (json->job_line && !json->is_skipping && json->job_length < MAX_JOB_BYTES)
        json->job[json->job_length++] = c;
}

static void take_in_string(struct sacct_json *json, char c)
{
    keep(json, c);
    if (c == '"' && !json->after_backslash)
        json->in_string = false;
    else if (json->string_length < MAX_KEY_BYTES)
        json->string[json->string_length++] = c;
    json->string[json->string_length] = '\0';
    json->after_backslash = c == '\\' && !json->after_backslash;
}

/* The last string was a key. */
static void take_colon(struct sacct_json *json)
{
    const bool is_jobs_own = json->job_line && json->depth == json->job_depth + 1;

    keep(json, ':');
    if (is_jobs_own && (text_equal(json->string, "steps") || text_equal(json->string, "script"))) {
        keep(json, '0');
        json->is_skipping = true;
    } else if (!json->job_line && json->depth == 1) {
        json->among_jobs = text_equal(json->string, "jobs");
    }
}

static void take_opening(struct sacct_json *json, char c)
{
    if (c == '{' && json->among_jobs && json->depth == json->job_depth) {
        json->job_line = json->line;
        json->job_length = 0;
        json->is_skipping = false;
    }
    if (c == '{' && json->is_skipping && json->depth == json->job_depth + 2)
        ++*json->steps;
    keep(json, c);
    json->depth++;
}

static void take(struct sacct_json *json, char c)
{
    const bool ends_value = c == ',' || c == '}';

    if (ends_value && json->depth == json->job_depth + 1)
        json->is_skipping = false;
    if (c == ':') {
        take_colon(json);
    } else if (c == '{' || c == '[') {
        take_opening(json, c);
    } else if (c != ' ' && c != '\n') {
        keep(json, c);
    }
    if (c == '"') {
        json->in_string = true;
        json->string_length = 0;
    }
    if ((c == '}' || c == ']') && json->depth > 0 && --json->depth == json->job_depth &&
        json->job_line)
        end_job(json);
}

/* How deep the jobs of such a file stand, or -1 if it is none of sacct's. */
static int depth_of_jobs(const char *bytes, size_t length)
{
    static const struct {
        const char *start;
        int depth;
    } forms[] = {
        {"{\"jobs\":", 2},     {"{\"meta\":", 2},     {"{\"errors\":", 2},
        {"{\"warnings\":", 2}, {"[{\"account\":", 1}, {"{\"account\":", 0},
    };
    char start[MAX_KEY_BYTES + 1] = "";
    size_t kept = 0;

    for (size_t i = 0; i < length && kept < MAX_KEY_BYTES; i++)
        if (!strchr(" \t\r\n\xef\xbb\xbf", bytes[i]))
            start[kept++] = bytes[i];
    for (size_t i = 0; i < COUNT_OF(forms); i++)
        if (text_starts_with(start, forms[i].start))
            return forms[i].depth;
    return -1;
}

bool sacct_json_starts(const char *bytes, size_t length)
{
    return !memchr(bytes, '\0', length < MAX_KEY_BYTES ? length : MAX_KEY_BYTES) &&
           depth_of_jobs(bytes, length) >= 0;
}

static void release_tokener(void *data)
{
    const struct sacct_json *const json = data;

    if (json->tokener)
        json_tokener_free(json->tokener);
}

struct sacct_json *sacct_json_new(struct arena *arena, sacct_json_visitor *visit, void *data,
                                  int64_t *steps)
{
    struct sacct_json *const json = ARENA_NEW(arena, struct sacct_json, 1);

    *json = (struct sacct_json){.arena = arena, .visit = visit, .data = data, .line = 1};
    json->steps = steps;
    json->job = arena_alloc(arena, MAX_JOB_BYTES, 1);
    arena_defer(arena, release_tokener, json);
    json->tokener = json_tokener_new();
    if (!json->tokener)
        arena_escape(arena);
    return json;
}

bool sacct_json_feed(struct sacct_json *json, const char *bytes, size_t length)
{
    if (!json->has_started) {
        json->has_started = true;
        json->job_depth = (size_t)depth_of_jobs(bytes, length);
        json->among_jobs = json->job_depth < 2;
    }
    for (size_t i = 0; i < length && !json->stopped; i++) {
        if (bytes[i] == '\n')
            json->line++;
        if (json->in_string)
            take_in_string(json, bytes[i]);
        else
            take(json, bytes[i]);
    }
    return !json->stopped;
}

bool sacct_json_is_whole(const struct sacct_json *json)
{
    return json->depth == 0 && !json->in_string;
}

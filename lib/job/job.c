#include "job/job.h"

#include <inttypes.h>
#include <string.h>

/* The largest values below Slurm's sentinels, and its limit on most strings. */
#define MAX_16 INT64_C(0xfffd)
#define MAX_32 INT64_C(0x7fffffff)
#define MAX_SPEC INT64_C(0x7ffd)
#define MAX_PRIORITY INT64_C(0xfffffffd)
#define MAX_TEXT 1024
#define MAX_PATH 4096
#define MAX_BURST_BUFFER 8192
#define MAX_LONG_TEXT (INT64_C(128) * 1024)
#define MAX_NODELIST (INT64_C(1024) * 1024)

const char *const sharing_names[SHARING_COUNT] = {"exclusive", "oversubscribe", "user", "mcs",
                                                  "topo"};

const char *const command_names[COMMAND_COUNT] = {"sbatch", "salloc", "srun", "step", "scrontab"};
const enum job_origin command_origins[COMMAND_COUNT] = {
    ORIGIN_BATCH, ORIGIN_INTERACTIVE, ORIGIN_INTERACTIVE, ORIGIN_STEP, ORIGIN_CRON};

const struct option_info option_table[OPTION_COUNT] = {
#define IRREGULAR(id, name, kind, most, flag, scontrol) {name, flag, scontrol, kind, most},
#define COMPUTED(id, name, kind, most, flag, letter, variable, scontrol)                           \
    IRREGULAR(id, name, kind, most, flag, scontrol)
#define PLAIN(id, name, kind, most, flag, letter, variable, scontrol, ...)                         \
    IRREGULAR(id, name, kind, most, flag, scontrol)
#include "job/option_rows.def"
};

void job_set_number(struct job *job, enum job_option option, int64_t number)
{
    if (OPTION(option) & MEMORY_OPTIONS)
        job_unset(job, MEMORY_OPTIONS);
    job->values[option].number = smaller(number, UNLIMITED);
    job->present |= OPTION(option);
}

void job_set_text(struct job *job, enum job_option option, const char *text)
{
    job->values[option].text = text;
    if (text && *text)
        job->present |= OPTION(option);
    else
        job_unset(job, OPTION(option));
}

void job_copy_options(struct job *job, const struct job *from, option_set options)
{
    FOR_EACH_OPTION (option, options & from->present)
        job->values[option] = from->values[option];
    job->present = (job->present & ~options) | (from->present & options);
}

static bool states_alike(const struct job *a, const struct job *b, enum job_option option)
{
    if (option_table[option].kind == KIND_TEXT)
        return text_equal(a->values[option].text, b->values[option].text);
    return a->values[option].number == b->values[option].number;
}

option_set job_differences(const struct job *a, const struct job *b)
{
    option_set differences = a->present ^ b->present;

    FOR_EACH_OPTION (option, a->present & b->present)
        if (!states_alike(a, b, option))
            differences |= OPTION(option);
    return differences;
}

const char *job_format(struct arena *arena, const struct job *job, enum job_option option)
{
    if (!job_has(job, option))
        return NULL;
    if (option_table[option].kind == KIND_TEXT)
        return job->values[option].text;

    const int64_t number = job->values[option].number;
    if (option == OPT_HOLD && number == HOLD_BY_ADMIN)
        return "admin";
    switch (option_table[option].kind) {
    case KIND_SIZE:
        return size_format(arena, number);
    case KIND_TIME:
        return duration_format(arena, number);
    case KIND_DATE:
        return date_format(arena, number);
    case KIND_FLAG:
        return number ? "true" : "false";
    case KIND_SHARING:
        return sharing_names[number];
    default:
        return text_format(arena, "%" PRId64, number);
    }
}

const char *job_format_options(struct arena *arena, const struct job *job, option_set options)
{
    struct list parts = {0};

    FOR_EACH_OPTION (option, options) {
        const char *const value = job_has(job, option) ? job_format(arena, job, option) : "";
        list_add(arena, &parts, text_format(arena, "%s=%s", option_table[option].name, value));
    }
    return list_join(arena, &parts, " ");
}

const char *option_names(struct arena *arena, option_set options)
{
    struct list names = {0};

    FOR_EACH_OPTION (option, options)
        list_add(arena, &names, option_table[option].name);
    return list_join(arena, &names, ", ");
}

const char *job_named(const struct job *job, const char *name)
{
    for (const struct named_option *option = job->named; option; option = option->older)
        if (strcmp(option->name, name) == 0)
            return option->value;
    return NULL;
}

void job_set_named(struct arena *arena, struct job *job, const char *name, const char *value)
{
    struct named_option *const option = ARENA_NEW(arena, struct named_option, 1);

    *option = (struct named_option){job->named, name, value};
    job->named = option;
}

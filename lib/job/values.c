#include "job/values.h"

#include <string.h>
#include <strings.h>

#include "job/gres.h"
#include "job/licenses.h"
#include "job/numbers.h"

enum {
    KIBI = 1024,
    NICE_WITH_NO_VALUE = 100
};

/* Defines the `store` of an sbatch_option. Few of them use every parameter. */
#define STORE(name)                                                                                \
    bool name(__attribute__((unused)) struct arena *arena, struct job *job,                        \
              __attribute__((unused)) const struct sbatch_option *option,                          \
              __attribute__((unused)) const char *value)

static bool set_within_range(struct job *job, enum job_option option, int64_t number)
{
    const bool is_no_time_limit = number == UNLIMITED && option_table[option].kind == KIND_TIME;

    job_set_number(job, option, number);
    return number <= option_table[option].max || is_no_time_limit;
}

/* Any other spelling leaves the option out, as it needs the clock. sbatch_read() has one. */
static void set_full_date(struct job *job, enum job_option option, const char *text)
{
    int64_t date;
    bool whole_day;

    job_unset(job, OPTION(option));
    if (!date_parse(text, &date, &whole_day))
        job_set_number(job, option, date);
}

static bool set_spelt(struct arena *arena, struct job *job, enum job_option option,
                      const char *text)
{
    const char *const spelt = option_spelling(arena, option, text);

    job_set_text(job, option, spelt);
    return spelt != NULL;
}

/* sbatch gives a flag no value, and scontrol gives it yes or no. */
static bool means_no(const char *value)
{
    return letter_lower(*value) == 'n' || *value == '0' || strcasecmp(value, "off") == 0;
}

static bool add_job_flag(struct arena *arena, struct job *job, const char *name)
{
    return set_spelt(arena, job, OPT_JOB_FLAGS,
                     text_join(arena, job_text(job, OPT_JOB_FLAGS), ',', name));
}

/* sbatch reads the number of a size as it does any other, with blanks or a plus before it. */
static bool size_parse_as_sbatch(const char *text, int64_t *mib)
{
    text += strspn(text, " \t");
    character_take(&text, '+');
    return slurm_size_parse(text, mib);
}

STORE(store_by_kind)
{
    int64_t number;
    bool is_number;

    switch (option_table[option->target].kind) {
    case KIND_TEXT:
        return set_spelt(arena, job, option->target, value);
    case KIND_DATE:
        set_full_date(job, option->target, value);
        return true;
    case KIND_FLAG:
        job_set_number(job, option->target, !means_no(value));
        return true;
    case KIND_SIZE:
        is_number = size_parse_as_sbatch(value, &number);
        break;
    case KIND_TIME:
        is_number = slurm_time_parse(value, &number);
        break;
    default:
        is_number = integer_parse(value, &number) && number >= 0;
    }
    return is_number && set_within_range(job, option->target, number);
}

STORE(store_requeue)
{
    job_set_number(job, OPT_REQUEUE, true);
    return !*value || (strcasecmp(value, "expedite") == 0 && add_job_flag(arena, job, "expedite"));
}

STORE(store_off)
{
    job_set_number(job, option->target, false);
    return true;
}

/* A count with an optional k or m. */
static bool large_count_read(const char **text, int64_t *number)
{
    if (!integer_read(text, number) || *number < 0)
        return false;
    if (character_take(text, 'k') || character_take(text, 'K'))
        *number = times(*number, KIBI);
    if (character_take(text, 'm') || character_take(text, 'M'))
        *number = times(*number, (int64_t)KIBI * KIBI);
    return true;
}

STORE(store_tasks)
{
    int64_t number;

    return large_count_read(&value, &number) && !*value && set_within_range(job, OPT_TASKS, number);
}

struct node_range {
    int64_t least;
    int64_t most; /* 0 for no limit */
};

/* "4", "2-8" or "-8". */
static bool node_range_parse(const char *text, struct node_range *range)
{
    range->least = 1;
    if (*text != '-' && !large_count_read(&text, &range->least))
        return false;
    range->most = range->least;
    if (character_take(&text, '-') && !large_count_read(&text, &range->most))
        return false;

    const bool only_blanks_follow = !text[strspn(text, " \t")];
    return only_blanks_follow && (range->most == 0 || range->most >= range->least);
}

/* Entries of the form "first[-last[:step]]", between commas. */
static bool node_sizes_parse(const char *text, struct node_range *range)
{
    *range = (struct node_range){.least = UNLIMITED};
    do {
        int64_t first;
        int64_t step = 1;
        if (!digits_read(&text, &first))
            return false;

        int64_t last = first;
        const bool is_range = character_take(&text, '-');
        if (is_range && !digits_read(&text, &last))
            return false;
        if (is_range && character_take(&text, ':') && !digits_read(&text, &step))
            return false;
        if (last < first || step == 0)
            return false;
        range->least = smaller(range->least, first);
        range->most = larger(range->most, last - (last - first) % step);
    } while (character_take(&text, ','));
    return !*text;
}

STORE(store_nodes)
{
    const bool lists_sizes = strpbrk(value, ",:") != NULL;
    struct node_range range;

    if (lists_sizes ? !node_sizes_parse(value, &range) : !node_range_parse(value, &range))
        return false;
    job_unset(job, OPTION(OPT_MAX_NODES));
    if (range.most > 0 && !set_within_range(job, OPT_MAX_NODES, range.most))
        return false;
    return set_within_range(job, OPT_MIN_NODES, range.least);
}

STORE(store_node_file)
{
    const bool reads_as_file = strchr(value, '/') != NULL;

    job_set_text(job, OPT_NODELIST, reads_as_file ? value : text_join(arena, ".", '/', value));
    return true;
}

STORE(store_topology)
{
    for (enum job_option part = OPT_SOCKETS_PER_NODE; part <= OPT_THREADS_PER_CORE; part++) {
        const bool is_open = !*value || *value == '*' || *value == ':';
        int64_t number;

        job_unset(job, OPTION(part));
        if (!is_open && !(large_count_read(&value, &number) && set_within_range(job, part, number)))
            return false;
        /* Of a range such as 2-4, only the least counts. */
        if (!is_open && !strchr("-:", *value))
            return false;
        value += strcspn(value, ":");
        character_take(&value, ':');
    }
    return true;
}

STORE(store_gpus)
{
    const enum gres_scope scope = (enum gres_scope)(option->target - OPT_GPUS);
    struct gres_list list = {0};
    const char *const other_gres = job_text(job, (enum job_option)(OPT_GRES_PER_JOB + scope));

    job_unset(job, OPTION(option->target));
    if (!gres_parse(arena, value, "gpu", &list) || !gres_parse(arena, other_gres, NULL, &list))
        return false;
    job_set_gres(arena, job, scope, &list);
    return true;
}

/* --gres and --tres-per-task share their scope with an option for GPUs alone. */
static bool set_gres_beside(struct arena *arena, struct job *job, enum gres_scope scope,
                            const char *gpu_option, const char *entries)
{
    struct gres_list list = {0};

    if (!gres_parse(arena, job_named(job, gpu_option), "gpu", &list) ||
        !gres_parse(arena, entries, NULL, &list))
        return false;
    job_set_gres(arena, job, scope, &list);
    return true;
}

STORE(store_gres)
{
    return set_gres_beside(arena, job, PER_NODE, "gpus-per-node",
                           strcasecmp(value, "none") == 0 ? NULL : value);
}

STORE(store_tres_per_task)
{
    const struct list entries = list_split(arena, value, ",");
    struct list kept = {0};

    for (size_t i = 0; i < entries.count; i++) {
        const char *const entry = entries.items[i];
        const bool counts_cpus = text_starts_with(entry, "cpu=") || text_starts_with(entry, "cpu:");
        if (text_starts_with(entry, "gres"))
            list_add(arena, &kept, entry);
        if (counts_cpus &&
            !store_by_kind(arena, job, sbatch_option_find("cpus-per-task"), entry + strlen("cpu=")))
            return false;
    }
    job_set_text(job, OPT_LICENSES_PER_TASK, licenses_in_tres(arena, value));
    return set_gres_beside(arena, job, PER_TASK, "gpus-per-task", list_join(arena, &kept, ","));
}

STORE(store_sharing)
{
    /* With no value, each of the two options is the kind of sharing that has its name. */
    const char *wanted = *value ? value : option->name;

    if (strcasecmp(wanted, "allocation") == 0)
        wanted = sharing_names[SHARING_EXCLUSIVE];
    for (int64_t i = 0; i < SHARING_COUNT; i++)
        if (strcasecmp(wanted, sharing_names[i]) == 0) {
            job_set_number(job, OPT_SHARING, i);
            return true;
        }
    return false;
}

STORE(store_nice)
{
    const int64_t most = option_table[OPT_NICE].max;
    int64_t number = NICE_WITH_NO_VALUE;

    /* sbatch ignores what follows the digits, and takes a word for 0. */
    if (*value)
        integer_read(&value, &number);
    job_set_number(job, OPT_NICE, number);
    return number >= -most && number <= most;
}

STORE(store_licenses)
{
    const char *const resources = job_named(job, "resources");
    const char *licenses = job_named(job, "licenses");

    if (resources)
        licenses = text_join(arena, licenses, ',', resources);
    job_set_text(job, OPT_LICENSES, licenses);
    return true;
}

STORE(store_job_flag)
{
    const bool takes_yes_or_no = option->argument == ARGUMENT;

    if (!takes_yes_or_no || strcasecmp(value, "yes") == 0)
        return add_job_flag(arena, job, option->name);
    if (strcasecmp(value, "no") != 0)
        return false;

    /* A later no takes no yes away. */
    const struct list flags = list_split(arena, job_text(job, OPT_JOB_FLAGS), ",");
    return list_has(&flags, option->name) ||
           add_job_flag(arena, job, text_format(arena, "no-%s", option->name));
}

/* Unlike a time limit, a wait of 0 is none. */
static bool set_wait(struct job *job, enum job_option option, const char *text)
{
    const bool is_zero = *text && !text[strspn(text, "0:-")];
    int64_t minutes = 0;

    return (is_zero || slurm_time_parse(text, &minutes)) && set_within_range(job, option, minutes);
}

STORE(store_wait)
{
    return set_wait(job, option->target, value);
}

STORE(store_switches)
{
    int64_t count;

    if (!integer_read(&value, &count) || count <= 0 || !set_within_range(job, OPT_SWITCHES, count))
        return false;
    return !*value || (character_take(&value, '@') && set_wait(job, OPT_SWITCH_WAIT, value));
}

STORE(store_priority)
{
    int64_t priority = option_table[OPT_PRIORITY].max;

    if (strcasecmp(value, "top") != 0)
        integer_read(&value, &priority);
    return priority >= 0 && set_within_range(job, OPT_PRIORITY, priority);
}

STORE(store_immediate)
{
    /* For a wait of more than a second, the client keeps the time itself. */
    job_set_number(job, OPT_IMMEDIATE, !*value || strcmp(value, "1") == 0);
    return true;
}

STORE(store_gpu_bind)
{
    job_set_text(job, OPT_TRES_BIND, text_join(arena, "gres/gpu", ':', value));
    return true;
}

STORE(store_gpu_freq)
{
    job_set_text(job, OPT_TRES_FREQ, text_join(arena, "gpu", ':', value));
    return true;
}

STORE(store_cpu_freq)
{
    char *governor = text_clone(arena, value);
    char *highest = strsep(&governor, ":");
    const char *const first = strsep(&highest, "-");

    job_unset(job, CPU_FREQ_OPTIONS);
    if (!highest && !governor && set_spelt(arena, job, OPT_CPU_FREQ_GOV, first))
        return true;
    if (governor && !set_spelt(arena, job, OPT_CPU_FREQ_GOV, governor))
        return false;
    if (highest)
        return set_spelt(arena, job, OPT_CPU_FREQ_MIN, first) &&
               set_spelt(arena, job, OPT_CPU_FREQ_MAX, highest);
    if (!governor)
        job_set_text(job, OPT_CPU_FREQ_GOV, "userspace");
    return set_spelt(arena, job, OPT_CPU_FREQ_MAX, first);
}

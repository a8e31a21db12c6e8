#include "plugins/common/details.h"

#include <inttypes.h>

#include "job/licenses.h"
#include "job/numbers.h"

enum {
    SECONDS_PER_MINUTE = 60
};

/* One of the words of an option, and what Slurm has for it. */
struct word {
    const char *name;
    uint64_t code;
};

/* In the order of lib/job/words.c, up to one with no name. A release lacks the flags of later ones.
 */
static const struct word mail_types[] = {
    {"BEGIN", MAIL_JOB_BEGIN},
    {"END", MAIL_JOB_END},
    {"FAIL", MAIL_JOB_FAIL},
    {"REQUEUE", MAIL_JOB_REQUEUE},
    {"STAGE_OUT", MAIL_JOB_STAGE_OUT},
    {"INVALID_DEPEND", MAIL_INVALID_DEPEND},
    {"TIME_LIMIT", MAIL_JOB_TIME100},
    {"TIME_LIMIT_90", MAIL_JOB_TIME90},
    {"TIME_LIMIT_80", MAIL_JOB_TIME80},
    {"TIME_LIMIT_50", MAIL_JOB_TIME50},
    {"ARRAY_TASKS", MAIL_ARRAY_TASKS},
    {0},
};
static const struct word gres_flags[] = {
    {"enforce-binding", GRES_ENFORCE_BIND},
    {"disable-binding", GRES_DISABLE_BIND},
#ifdef GRES_ONE_TASK_PER_SHARING
    {"one-task-per-sharing", GRES_ONE_TASK_PER_SHARING},
    {"multiple-tasks-per-sharing", GRES_MULT_TASKS_PER_SHARING},
#endif
#ifdef GRES_ALLOW_TASK_SHARING
    {"allow-task-sharing", GRES_ALLOW_TASK_SHARING},
#endif
    {0},
};
static const struct word job_flags[] = {
    {"kill-on-invalid-dep", KILL_INV_DEP},
    {"no-kill-on-invalid-dep", NO_KILL_INV_DEP},
    {"spread-job", SPREAD_JOB},
#ifdef SPREAD_SEGMENTS
    {"spread-segments", SPREAD_SEGMENTS},
#endif
#ifdef CONSOLIDATE_SEGMENTS
    {"consolidate-segments", CONSOLIDATE_SEGMENTS},
#endif
#ifdef STEPMGR_ENABLED
    {"stepmgr", STEPMGR_ENABLED},
#endif
#ifdef EXPEDITED_REQUEUE
    {"expedite", EXPEDITED_REQUEUE},
#endif
    {0},
};
static const struct word frequencies[] = {
    {"low", CPU_FREQ_LOW},
    {"medium", CPU_FREQ_MEDIUM},
    {"highm1", CPU_FREQ_HIGHM1},
    {"high", CPU_FREQ_HIGH},
    {"conservative", CPU_FREQ_CONSERVATIVE},
    {"ondemand", CPU_FREQ_ONDEMAND},
    {"performance", CPU_FREQ_PERFORMANCE},
    {"powersave", CPU_FREQ_POWERSAVE},
    {"schedutil", CPU_FREQ_SCHEDUTIL},
    {"userspace", CPU_FREQ_USERSPACE},
    {0},
};

static const char *flags_read(struct arena *arena, const struct word *flags, uint64_t bits)
{
    const char *names = NULL;

    for (; flags->name; flags++)
        if (bits & flags->code)
            names = text_join(arena, names, ',', flags->name);
    return names;
}

/* A job can have both answers to --kill-on-invalid-dep, and Slurm then goes by the yes. */
static const char *job_flags_read(struct arena *arena, uint64_t bits)
{
    if (bits & KILL_INV_DEP)
        bits &= ~(uint64_t)NO_KILL_INV_DEP;
    return flags_read(arena, job_flags, bits);
}

/* The bits, with those of `flags` as the text names them. */
static uint64_t flags_written(struct arena *arena, const struct word *flags, const char *text,
                              uint64_t bits)
{
    const struct list names = list_split(arena, text, ",");

    for (; flags->name; flags++) {
        bits &= ~flags->code;
        if (list_has(&names, flags->name))
            bits |= flags->code;
    }
    return bits;
}

static const char *frequency_read(struct arena *arena, uint32_t code)
{
    if (code == 0 || code == NO_VAL)
        return NULL;
    for (const struct word *word = frequencies; word->name; word++)
        if (word->code == code)
            return word->name;
    return text_format(arena, "%" PRIu32, code);
}

static uint32_t frequency_code(const char *text)
{
    int64_t kilohertz;

    for (const struct word *word = frequencies; word->name; word++)
        if (text_equal(word->name, text))
            return (uint32_t)word->code;
    return text && integer_parse(text, &kilohertz) ? (uint32_t)kilohertz : NO_VAL;
}

static void wait_read(struct job *job, enum job_option option, uint32_t seconds)
{
    if (seconds == INFINITE)
        job_set_number(job, option, UNLIMITED);
    else if (seconds != NO_VAL)
        job_set_number(job, option, divide_up(seconds, SECONDS_PER_MINUTE));
}

static uint32_t wait_seconds(const struct job *job, enum job_option option, enum absence absence)
{
    const int64_t minutes = job_number(job, option, 0);

    if (!job_has(job, option) && absence == AS_UNSET)
        return NO_VAL;
    if (minutes > option_table[option].max)
        return INFINITE;
    return (uint32_t)(minutes * SECONDS_PER_MINUTE);
}

static void read_licenses_per_task(struct arena *arena, const char *tres, struct reading *reading)
{
    /* A longer text is unreadable, and is refused for that. */
    const size_t longest = (size_t)option_table[OPT_LICENSES_PER_TASK].max;

    if (!tres || strnlen(tres, longest + 1) > longest)
        return;
    reading->stated |= OPTION(OPT_LICENSES_PER_TASK);
    job_set_text(&reading->job, OPT_LICENSES_PER_TASK, licenses_in_tres(arena, tres));
}

static void write_licenses_per_task(struct arena *arena, char **tres, const struct job *job,
                                    enum absence absence)
{
    const struct list old = list_split(arena, *tres, ",");
    const struct list licenses = list_split(arena, job_text(job, OPT_LICENSES_PER_TASK), ",");
    const char *text = NULL;

    for (size_t i = 0; i < old.count; i++)
        if (!strstr(old.items[i], "license"))
            text = text_join(arena, text, ',', old.items[i]);
    for (size_t i = 0; i < licenses.count; i++)
        text =
            text_join(arena, text, ',', text_format(arena, LICENSE_PREFIX "%s", licenses.items[i]));
    host_text_set(tres, !text && absence == AS_CLEARED ? "" : text);
}

static void read_spec(uint16_t core_spec, struct job *job)
{
    if (core_spec == NO_VAL16)
        return;
    if (core_spec & CORE_SPEC_THREAD)
        job_set_number(job, OPT_SPEC_THREADS, core_spec & ~CORE_SPEC_THREAD);
    else
        job_set_number(job, OPT_SPEC_CORES, core_spec);
}

static uint16_t spec_of(const struct job *job)
{
    if (job_has(job, OPT_SPEC_THREADS))
        return (uint16_t)(job_number(job, OPT_SPEC_THREADS, 0) | CORE_SPEC_THREAD);
    return (uint16_t)job_number(job, OPT_SPEC_CORES, NO_VAL16);
}

void details_read(struct arena *arena, const job_desc_msg_t *descriptor, struct reading *reading)
{
    struct job *const job = &reading->job;

    job_set_text(job, OPT_GRES_FLAGS, flags_read(arena, gres_flags, descriptor->bitflags));
    job_set_text(job, OPT_JOB_FLAGS, job_flags_read(arena, descriptor->bitflags));
    job_set_text(job, OPT_CPU_FREQ_MIN, frequency_read(arena, descriptor->cpu_freq_min));
    job_set_text(job, OPT_CPU_FREQ_MAX, frequency_read(arena, descriptor->cpu_freq_max));
    job_set_text(job, OPT_CPU_FREQ_GOV, frequency_read(arena, descriptor->cpu_freq_gov));
    wait_read(job, OPT_SWITCH_WAIT, descriptor->wait4switch);
    wait_read(job, OPT_DELAY_BOOT, descriptor->delay_boot);
    read_licenses_per_task(arena, descriptor->tres_per_task, reading);
    read_spec(descriptor->core_spec, job);
    if (descriptor->mail_type != NO_VAL16) {
        reading->stated |= OPTION(OPT_MAIL_TYPE);
        job_set_text(job, OPT_MAIL_TYPE, flags_read(arena, mail_types, descriptor->mail_type));
    }
    if (descriptor->immediate)
        job_set_number(job, OPT_IMMEDIATE, true);
    if (descriptor->site_factor != NO_VAL)
        job_set_number(job, OPT_SITE_FACTOR, (int64_t)descriptor->site_factor - NICE_OFFSET);
    if (descriptor->priority > 0 && descriptor->priority < NO_VAL)
        job_set_number(job, OPT_PRIORITY, descriptor->priority);
#if SLURM_SINCE(24, 5)
    if (descriptor->segment_size > 0 && descriptor->segment_size < NO_VAL16)
        job_set_number(job, OPT_SEGMENT, descriptor->segment_size);
#endif
}

static void write_priority(job_desc_msg_t *descriptor, const struct job *job, option_set options)
{
    const bool is_held = job_has(job, OPT_HOLD);

    if ((options & OPTION(OPT_PRIORITY)) && !is_held)
        descriptor->priority = (uint32_t)job_number(job, OPT_PRIORITY, NO_VAL);
    if (!(options & OPTION(OPT_SITE_FACTOR)))
        return;
    descriptor->site_factor = NO_VAL;
    if (job_has(job, OPT_SITE_FACTOR))
        descriptor->site_factor = (uint32_t)(job_number(job, OPT_SITE_FACTOR, 0) + NICE_OFFSET);
}

void details_write(struct arena *arena, job_desc_msg_t *descriptor, const struct job *job,
                   option_set options, enum absence absence)
{
    if (options & OPTION(OPT_GRES_FLAGS))
        descriptor->bitflags =
            flags_written(arena, gres_flags, job_text(job, OPT_GRES_FLAGS), descriptor->bitflags);
    if (options & OPTION(OPT_JOB_FLAGS))
        descriptor->bitflags =
            flags_written(arena, job_flags, job_text(job, OPT_JOB_FLAGS), descriptor->bitflags);
    if (options & OPTION(OPT_MAIL_TYPE))
        descriptor->mail_type =
            (uint16_t)flags_written(arena, mail_types, job_text(job, OPT_MAIL_TYPE), 0);
    if (options & CPU_FREQ_OPTIONS) {
        descriptor->cpu_freq_min = frequency_code(job_text(job, OPT_CPU_FREQ_MIN));
        descriptor->cpu_freq_max = frequency_code(job_text(job, OPT_CPU_FREQ_MAX));
        descriptor->cpu_freq_gov = frequency_code(job_text(job, OPT_CPU_FREQ_GOV));
    }
    if (options & OPTION(OPT_SWITCH_WAIT))
        descriptor->wait4switch = wait_seconds(job, OPT_SWITCH_WAIT, absence);
    if (options & OPTION(OPT_DELAY_BOOT))
        descriptor->delay_boot = wait_seconds(job, OPT_DELAY_BOOT, absence);
    if (options & OPTION(OPT_LICENSES_PER_TASK))
        write_licenses_per_task(arena, &descriptor->tres_per_task, job, absence);
    if (options & SPEC_OPTIONS)
        descriptor->core_spec = spec_of(job);
    if (options & OPTION(OPT_IMMEDIATE))
        descriptor->immediate = job_has(job, OPT_IMMEDIATE);
#if SLURM_SINCE(24, 5)
    if (options & OPTION(OPT_SEGMENT))
        descriptor->segment_size = (uint16_t)job_number(job, OPT_SEGMENT, 0);
#endif
    write_priority(descriptor, job, options);
}

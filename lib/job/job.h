/* A request for resources, as the options that it states. Nothing here is Slurm's own type. */
#ifndef SPOLICY_JOB_JOB_H
#define SPOLICY_JOB_JOB_H

#include "base/text.h"
#include "base/units.h"

enum job_option {
#define PLAIN(id, ...) OPT_##id,
#define COMPUTED(id, ...) OPT_##id,
#define IRREGULAR(id, ...) OPT_##id,
#include "job/option_rows.def"
    OPTION_COUNT
};

enum sharing {
    SHARING_EXCLUSIVE,
    SHARING_OVERSUBSCRIBE,
    SHARING_USER,
    SHARING_MCS,
    SHARING_TOPO,
    SHARING_COUNT
};
extern const char *const sharing_names[SHARING_COUNT];

/* The values of OPT_HOLD, by who can release the job. */
enum hold {
    HOLD_NONE,
    HOLD_BY_OWNER,
    HOLD_BY_ADMIN
};

/* A set of options, a bit for each. */
__extension__ typedef unsigned __int128 option_set;
_Static_assert(OPTION_COUNT < 8 * sizeof(option_set), "An option_set needs a bit for each option");
#define OPTION(name) ((option_set)1 << (name))
#define OPTIONS_BETWEEN(first, last) (OPTION((last) + 1) - OPTION(first))
#define ALL_OPTIONS (OPTION(OPTION_COUNT) - 1)
#define NODE_OPTIONS OPTIONS_BETWEEN(OPT_MIN_NODES, OPT_MAX_NODES)
#define MEMORY_OPTIONS OPTIONS_BETWEEN(OPT_MEMORY_PER_NODE, OPT_MEMORY_PER_GPU)
#define GPU_OPTIONS (OPTIONS_BETWEEN(OPT_GPUS, OPT_GPUS_PER_TASK) | OPTION(OPT_TASKS_PER_GPU))
#define GRES_OPTIONS OPTIONS_BETWEEN(OPT_GPUS, OPT_GRES_PER_TASK)
/* All that decides which nodes a job can have, and how much of them. */
#define LAYOUT_OPTIONS                                                                             \
    (OPTION(OPT_PARTITION) | OPTION(OPT_CONSTRAINT) | OPTION(OPT_PREFER) | OPTION(OPT_NODELIST) |  \
     OPTION(OPT_EXCLUDE) | GRES_OPTIONS | OPTIONS_BETWEEN(OPT_MIN_NODES, OPT_TMP))

/* What rules add to a batch job's script and variables. */
#define LAUNCH_OPTIONS OPTIONS_BETWEEN(OPT_VARIABLES, OPT_SCRIPT_FOOTER)
#define SPEC_OPTIONS (OPTION(OPT_SPEC_CORES) | OPTION(OPT_SPEC_THREADS))
#define CPU_FREQ_OPTIONS OPTIONS_BETWEEN(OPT_CPU_FREQ_MIN, OPT_CPU_FREQ_GOV)
/* What a client has no option to write, and cannot be sure of before it sends the job. */
#define CONTROLLER_OPTIONS                                                                         \
    (LAUNCH_OPTIONS | OPTION(OPT_SELINUX_CONTEXT) | OPTION(OPT_ALLOC_NODE) |                       \
     OPTION(OPT_TRES_FREQ) | CPU_FREQ_OPTIONS | OPTION(OPT_JOB_FLAGS) | OPTION(OPT_SWITCH_WAIT) |  \
     OPTION(OPT_MAX_CPUS) | OPTION(OPT_SITE_FACTOR))

/* The first option of the set, or OPTION_COUNT if it is empty. */
static inline enum job_option option_first(option_set options)
{
    const uint64_t low = (uint64_t)options;
    const uint64_t high = (uint64_t)(options >> 64);

    if (low)
        return (enum job_option)__builtin_ctzll(low);
    if (high)
        return (enum job_option)(64 + __builtin_ctzll(high));
    return OPTION_COUNT;
}

/* Runs the statement that follows for each option of the set, in the table's order. */
#define FOR_EACH_OPTION(option, options)                                                           \
    for (enum job_option option = option_first(options); (option) < OPTION_COUNT;                  \
         (option) = option_first((options) & ~OPTIONS_BETWEEN(0, option)))

enum option_kind {
    KIND_TEXT,
    KIND_COUNT,
    KIND_SIZE,
    KIND_TIME,
    KIND_DATE,
    KIND_FLAG,
    KIND_SHARING
};

struct option_info {
    const char *name; /* in JSON, tests and the log */
    const char *flag; /* sbatch's long option, if it has one that takes the value as we print it */
    const char *scontrol; /* the name by which `scontrol update` gives that same value, or NULL */
    enum option_kind kind;
    int64_t max; /* the most that Slurm can store: bytes of a text, or the number */
};
extern const struct option_info option_table[OPTION_COUNT];

enum job_origin {
    ORIGIN_BATCH,
    ORIGIN_INTERACTIVE, /* srun or salloc */
    ORIGIN_STEP,        /* srun inside an allocation */
    ORIGIN_CRON
};

/* The ways to submit, as a test and `spolicy explain` name them. The first is the usual one. */
enum {
    COMMAND_COUNT = 5
};
extern const char *const command_names[COMMAND_COUNT];
extern const enum job_origin command_origins[COMMAND_COUNT];

/* An option known only by its long name: one of the site's own, or one that only the client sees.
 * The newest comes first and hides older ones. A NULL value takes the option away. */
struct named_option {
    const struct named_option *older;
    const char *name;
    const char *value; /* "" for an option with no argument */
};

/* All zeros is a batch job that states nothing. A job borrows its strings, and may be copied. */
struct job {
    option_set present;
    union {
        int64_t number;
        const char *text;
    } values[OPTION_COUNT];
    const struct named_option *named;
    enum job_origin origin;
    bool heterogeneous;
    int64_t component;       /* of a heterogeneous job, from 0 */
    struct list spank_env;   /* NAME=VALUE for each variable that a SPANK plugin gave it */
    const char *script;      /* NULL if there is none, or it is out of reach */
    const char *script_path; /* as its client names it; NULL for --wrap and standard input */
    struct list arguments;   /* the script's, without its name */
    struct list environment; /* NAME=VALUE; see job_variable() */
};

/* Whether the job states the option. */
static inline bool job_has(const struct job *job, enum job_option option)
{
    return (job->present & OPTION(option)) != 0;
}

/* The number that the job states, or `otherwise`. */
static inline int64_t job_number(const struct job *job, enum job_option option, int64_t otherwise)
{
    return job_has(job, option) ? job->values[option].number : otherwise;
}

/* NULL if the job does not state it. */
static inline const char *job_text(const struct job *job, enum job_option option)
{
    return job_has(job, option) ? job->values[option].text : NULL;
}

/* Takes the options away. */
static inline void job_unset(struct job *job, option_set options)
{
    job->present &= ~options;
}

/* Whether the job itself asks for whole nodes, by --exclusive. */
static inline bool job_is_exclusive(const struct job *job)
{
    return job_number(job, OPT_SHARING, SHARING_COUNT) == SHARING_EXCLUSIVE;
}

/* States a number, of at most UNLIMITED. Setting one kind of memory takes away the other two. */
void job_set_number(struct job *job, enum job_option option, int64_t number);
/* States a text, which the job borrows. NULL or "" takes the option away. */
void job_set_text(struct job *job, enum job_option option, const char *text);

/* Makes `options` of `job` what they are in `from`, stated or not. */
void job_copy_options(struct job *job, const struct job *from, option_set options);
/* The options that the two jobs do not state alike. */
option_set job_differences(const struct job *a, const struct job *b);

/* The option's value as people write it, or NULL if the job does not state it. */
const char *job_format(struct arena *arena, const struct job *job, enum job_option option);

/* "qos=short time=01:00:00", with nothing after the = of one that the job does not state. */
const char *job_format_options(struct arena *arena, const struct job *job, option_set options);

/* "qos, time": the options' names, for a message. */
const char *option_names(struct arena *arena, option_set options);

/* The value of a named option, or NULL if the job does not have it. */
const char *job_named(const struct job *job, const char *name);
/* Gives the job a named option, or with a NULL value takes it away. It borrows both texts. */
void job_set_named(struct arena *arena, struct job *job, const char *name, const char *value);

#endif

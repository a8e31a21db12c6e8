/* A request for resources, as the options that it states. Nothing here is Slurm's own type. */
#ifndef SPOLICY_JOB_JOB_H
#define SPOLICY_JOB_JOB_H

#include "base/text.h"
#include "base/units.h"

enum job_option {
    OPT_PARTITION, /* may be a comma-separated list */
    OPT_ACCOUNT,
    OPT_QOS,
    OPT_RESERVATION,
    OPT_WCKEY,
    OPT_JOB_NAME,
    OPT_COMMENT,
    OPT_ADMIN_COMMENT,
    OPT_CONSTRAINT,
    OPT_PREFER,
    OPT_LICENSES,
    OPT_NODELIST,
    OPT_EXCLUDE,
    OPT_WORK_DIR,
    OPT_MAIL_USER,
    OPT_MAIL_TYPE, /* upper-case names, with ALL spelt out: "BEGIN,END" */
    OPT_DEPENDENCY,
    OPT_ARRAY,
    /* Set these through job_set_gres(). GPUs read "2" or "a100:2", the rest "name[:type]:count". */
    OPT_GPUS,
    OPT_GPUS_PER_NODE,
    OPT_GPUS_PER_SOCKET,
    OPT_GPUS_PER_TASK,
    OPT_GRES_PER_JOB,
    OPT_GRES,
    OPT_GRES_PER_SOCKET,
    OPT_GRES_PER_TASK,

    OPT_TIME, /* minutes, or UNLIMITED */
    OPT_TIME_MIN,
    OPT_BEGIN, /* a date: see date_parse() */
    OPT_MIN_NODES,
    OPT_MAX_NODES,
    OPT_USE_MIN_NODES,
    OPT_TASKS,
    OPT_TASKS_PER_NODE,
    OPT_TASKS_PER_SOCKET,
    OPT_TASKS_PER_CORE,
    OPT_TASKS_PER_GPU,
    OPT_CPUS, /* the job's total, only where it is more than job_least_cpus() */
    OPT_CPUS_PER_TASK,
    OPT_CPUS_PER_GPU,
    OPT_MIN_CPUS_PER_NODE, /* only where it is more than the tasks on a node take anyway */
    OPT_SOCKETS_PER_NODE,
    OPT_CORES_PER_SOCKET,
    OPT_THREADS_PER_CORE,
    OPT_CORE_SPEC, /* only where Slurm honours it, which takes whole nodes */
    OPT_OVERCOMMIT,
    OPT_SHARING,         /* an enum sharing */
    OPT_MEMORY_PER_NODE, /* MiB; 0 is all of the node's */
    OPT_MEMORY_PER_CPU,
    OPT_MEMORY_PER_GPU,
    OPT_TMP,
    OPT_NICE,
    OPT_REQUEUE,
    OPT_HOLD,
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

/* A set of options. */
typedef uint64_t option_set;
#define OPTION(name) ((option_set)1 << (name))
#define OPTIONS_BETWEEN(first, last) (OPTION((last) + 1) - OPTION(first))
#define ALL_OPTIONS (OPTION(OPTION_COUNT) - 1)
#define NODE_OPTIONS OPTIONS_BETWEEN(OPT_MIN_NODES, OPT_MAX_NODES)
#define MEMORY_OPTIONS OPTIONS_BETWEEN(OPT_MEMORY_PER_NODE, OPT_MEMORY_PER_GPU)
#define GPU_OPTIONS (OPTIONS_BETWEEN(OPT_GPUS, OPT_GPUS_PER_TASK) | OPTION(OPT_TASKS_PER_GPU))
#define GRES_OPTIONS OPTIONS_BETWEEN(OPT_GPUS, OPT_GRES_PER_TASK)
/* All that decides which nodes a job can have, and how much of them. */
#define LAYOUT_OPTIONS                                                                             \
    (OPTION(OPT_PARTITION) | OPTION(OPT_CONSTRAINT) | OPTION(OPT_NODELIST) | GRES_OPTIONS |        \
     OPTIONS_BETWEEN(OPT_MIN_NODES, OPT_TMP))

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
    const char *script;    /* NULL if there is none, or it is out of reach */
    struct list arguments; /* the script's, without its name */
};

static inline bool job_has(const struct job *job, enum job_option option)
{
    return (job->present & OPTION(option)) != 0;
}

static inline int64_t job_number(const struct job *job, enum job_option option, int64_t otherwise)
{
    return job_has(job, option) ? job->values[option].number : otherwise;
}

/* NULL if the job does not state it. */
static inline const char *job_text(const struct job *job, enum job_option option)
{
    return job_has(job, option) ? job->values[option].text : NULL;
}

static inline void job_unset(struct job *job, option_set options)
{
    job->present &= ~options;
}

/* Setting one kind of memory takes away the other two. */
void job_set_number(struct job *job, enum job_option option, int64_t number);
/* NULL or "" takes the option away. */
void job_set_text(struct job *job, enum job_option option, const char *text);

/* Makes `options` of `job` what they are in `from`, stated or not. */
void job_copy_options(struct job *job, const struct job *from, option_set options);
/* The options that the two jobs do not state alike. */
option_set job_differences(const struct job *a, const struct job *b);

/* The option's value as people write it, or NULL if the job does not state it. */
const char *job_format(struct arena *arena, const struct job *job, enum job_option option);

/* "qos=short time=01:00:00", with nothing after the = of one that the job does not state. */
const char *job_format_options(struct arena *arena, const struct job *job, option_set options);

const char *job_named(const struct job *job, const char *name);
void job_set_named(struct arena *arena, struct job *job, const char *name, const char *value);

#endif

/* One job before the tables of one partition: defaults first, then the checks, then narrowing. */
#ifndef SPOLICY_SITE_TRIAL_H
#define SPOLICY_SITE_TRIAL_H

#include "site/finding.h"
#include "site/fit.h"

/* A set of enum check_id. */
typedef unsigned check_set;
#define CHECK(id) (1U << (id))
/* Those that have nothing to find in a modest job: see job_is_modest(). */
#define SIZE_CHECKS                                                                                \
    (CHECK(CHECK_NODE_FIT) | CHECK(CHECK_GPU_RESERVE) | CHECK(CHECK_MEMORY) |                      \
     CHECK(CHECK_MAX_NODES) | CHECK(CHECK_MAX_SIZE) | CHECK(CHECK_LIMITS))

/* What all trials of one request share. */
struct docket {
    struct arena *arena;
    const struct site *site;
    bool updating;
    struct findings excuses; /* what a stored job was guilty of before an update */
    bool script_unknown;
    option_set unknown; /* options that the job may have stated */
    bool scanned;
    struct module_loads loads;
    const struct module_policy *modules_judged_by; /* most partitions have the same */
    struct list module_problems;
    int64_t array_size; /* 0 until it is counted */
    int probes_left;    /* bounds the search for advice */
};

enum {
    NARROWING_PASSES = 3,
    /* The defaults, the loss of --cpus-per-gpu, and the most that one pass makes. */
    MAX_NOTES = 4 + 1 + 7 * NARROWING_PASSES
};

/* A change that a check made. */
struct note {
    enum check_id check;
    option_set changed;
    const char *reason; /* NULL for the partition's default */
};

struct trial {
    struct docket *docket;
    const char *name; /* the partition's; NULL if it cannot be known */
    struct job job;
    check_set waived;
    int rewrites; /* how many rewrites, one within another, this probe is testing */

    struct findings *findings; /* NULL in a probe, which only asks which checks fail */
    check_set failed;
    check_set unchecked;
    struct note notes[MAX_NOTES];
    size_t note_count;
    struct list elsewhere; /* partitions that could hold a job that this one cannot */

    /* Worked out on demand. Call trial_changed() after changing the job. */
    enum check_id running;
    struct placement placement;
    const char *constraint_read;
    bool demand_read;
    unsigned fits_found;
    struct fit fits[FIT_ALL + 1];
};

/* The options that a Try: line may turn down, or set. */
enum knob {
    KNOB_END,
    KNOB_TIME,
    KNOB_NODES,
    KNOB_TASKS,
    KNOB_TASKS_PER_NODE,
    KNOB_CPUS_PER_TASK,
    KNOB_CPUS_PER_GPU,
    KNOB_MIN_CPUS,
    KNOB_GPUS,
    KNOB_MEMORY,
    KNOB_ADD_GPU,
    KNOB_EXCLUSIVE,
    KNOB_SHARE_WITH_USER,
    KNOB_COUNT
};

/* A built-in check: one file each. `prepare` and `narrow` may be NULL. */
struct check {
    const char *name;
    option_set reads;
    void (*prepare)(struct trial *trial);
    void (*test)(struct trial *trial);
    void (*narrow)(struct trial *trial);
    enum knob knobs[KNOB_COUNT]; /* the likeliest cure first */
};
extern const struct check *const checks[CHECK_COUNT];

/* CHECK_COUNT if there is none. */
enum check_id check_named(const char *name);

void trial_start(struct trial *trial, struct docket *docket, const struct partition *partition,
                 const char *name, const struct job *job);
/* The same place and waivers with another job, and no findings. */
void trial_start_probe(struct trial *probe, const struct trial *model, const struct job *job);
void trial_changed(struct trial *trial);

/* Applies the partition's defaults to the job. */
void trial_prepare(struct trial *trial);
/* Runs all but the `skipped` checks, and returns the enforced ones that fail. If there are none,
 * the job is narrowed. */
check_set trial_run(struct trial *trial, check_set skipped);

const struct placement *trial_placement(struct trial *trial);
const struct fit *trial_fit(struct trial *trial, unsigned flags);
static inline bool trial_fits(struct trial *trial, unsigned flags)
{
    return trial_fit(trial, flags)->misfit == FITS;
}
/* FIT_COUNTS, unless the job fails on that alone: the ground on which other limits are tested. */
unsigned trial_base_flags(struct trial *trial);
/* The fit under as many of the enforced limits as the job meets. */
const struct fit *trial_best_fit(struct trial *trial);
/* The job on the fewest and smallest nodes; as it asked, if it fits none. */
struct layout trial_smallest_layout(struct trial *trial);

/* These are worked out once for a request, as they can be long. A job that is no array has size 1.
 */
int64_t trial_array_size(const struct trial *trial);
const struct module_loads *trial_modules(const struct trial *trial);

/* For the checks. */
bool trial_enforces(const struct trial *trial, enum check_id check);
/* CODE_COUNT makes it a warning at most. */
void trial_report(struct trial *trial, enum refusal_code code, int64_t amount, const char *format,
                  ...) PRINTF_LIKE(4, 5);
void trial_note(struct trial *trial, option_set changed, const char *reason);
/* Makes `job` the trial's own, and notes what that changes. */
void trial_rewrite(struct trial *trial, const struct job *job, const char *reason);
/* Whether some of the options are unknown, in which case the running check counts as unchecked. */
bool trial_lacks(struct trial *trial, option_set options);
/* The partition's name, safe to show. */
const char *trial_where(const struct trial *trial);

#endif

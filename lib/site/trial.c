#include "site/trial.h"

#include <string.h>

#include "job/ranges.h"
#include "site/modest.h"

enum {
    SHOWN_NAME_BYTES = 64
};

extern const struct check require_gpu_check, whole_nodes_check, max_time_check, node_fit_check,
    gpu_reserve_check, memory_check, max_nodes_check, max_size_check, limits_check,
    module_version_check;

const struct check *const checks[CHECK_COUNT] = {
    [CHECK_REQUIRE_GPU] = &require_gpu_check, [CHECK_WHOLE_NODES] = &whole_nodes_check,
    [CHECK_MAX_TIME] = &max_time_check,       [CHECK_NODE_FIT] = &node_fit_check,
    [CHECK_GPU_RESERVE] = &gpu_reserve_check, [CHECK_MEMORY] = &memory_check,
    [CHECK_MAX_NODES] = &max_nodes_check,     [CHECK_MAX_SIZE] = &max_size_check,
    [CHECK_LIMITS] = &limits_check,           [CHECK_MODULE_VERSION] = &module_version_check,
};

enum check_id check_named(const char *name)
{
    enum check_id id = 0;

    while (id < CHECK_COUNT && strcmp(checks[id]->name, name) != 0)
        id++;
    return id;
}

/* Member by member: the caches are large, and this runs for every job. */
void trial_start(struct trial *trial, struct docket *docket, const struct partition *partition,
                 const char *name, const struct job *job)
{
    trial->docket = docket;
    trial->name = name;
    trial->job = *job;
    trial->waived = trial->failed = trial->unchecked = 0;
    trial->rewrites = 0;
    trial->findings = NULL;
    trial->note_count = 0;
    trial->elsewhere = (struct list){0};
    trial->running = CHECK_COUNT;
    trial->placement.site = docket->site;
    trial->placement.partition = partition;
    trial->placement.constraint = constraint_read(docket->arena, partition, NULL);
    trial->constraint_read = NULL;
    trial_changed(trial);
}

void trial_start_probe(struct trial *probe, const struct trial *model, const struct job *job)
{
    trial_start(probe, model->docket, model->placement.partition, model->name, job);
    probe->waived = model->waived;
    probe->rewrites = model->rewrites;
    probe->placement.constraint = model->placement.constraint;
    probe->constraint_read = model->constraint_read;
}

void trial_changed(struct trial *trial)
{
    trial->demand_read = false;
    trial->fits_found = 0;
}

const struct placement *trial_placement(struct trial *trial)
{
    struct placement *const placement = &trial->placement;
    const char *const constraint = job_text(&trial->job, OPT_CONSTRAINT);

    if (!trial->demand_read)
        demand_read(trial->docket->arena, &trial->job, &placement->demand);
    if (constraint != trial->constraint_read)
        placement->constraint =
            constraint_read(trial->docket->arena, placement->partition, constraint);
    trial->demand_read = true;
    trial->constraint_read = constraint;
    return placement;
}

const struct fit *trial_fit(struct trial *trial, unsigned flags)
{
    if (!(trial->fits_found & 1U << flags))
        trial->fits[flags] = fit_find(trial_placement(trial), flags);
    trial->fits_found |= 1U << flags;
    return &trial->fits[flags];
}

unsigned trial_base_flags(struct trial *trial)
{
    return trial_fits(trial, FIT_COUNTS) ? FIT_COUNTS : 0;
}

bool trial_enforces(const struct trial *trial, enum check_id check)
{
    return trial->docket->site->check_modes[check] == MODE_ENFORCE &&
           !(trial->waived & CHECK(check));
}

const struct fit *trial_best_fit(struct trial *trial)
{
    unsigned wanted = FIT_COUNTS;

    if (trial_enforces(trial, CHECK_MEMORY))
        wanted |= FIT_MEMORY;
    if (trial_enforces(trial, CHECK_GPU_RESERVE) && !(trial->docket->unknown & GPU_OPTIONS))
        wanted |= FIT_RESERVE;
    for (unsigned flags = wanted; flags > 0; flags = (flags - 1) & wanted)
        if (trial_fits(trial, flags))
            return trial_fit(trial, flags);
    return trial_fit(trial, 0);
}

struct layout trial_smallest_layout(struct trial *trial)
{
    const struct fit *const fit = trial_best_fit(trial);
    const struct demand *const demand = &trial_placement(trial)->demand;

    if (fit->misfit == FITS)
        return demand_layout(demand, fit->smallest, fit->nodes);
    return demand_layout(demand, NULL, demand_narrowest(demand));
}

int64_t trial_array_size(const struct trial *trial)
{
    struct docket *const docket = trial->docket;
    const char *const indexes = job_text(&trial->job, OPT_ARRAY);

    if (docket->array_size == 0)
        docket->array_size = indexes ? larger(array_size(docket->arena, indexes), 1) : 1;
    return docket->array_size;
}

const struct module_loads *trial_modules(const struct trial *trial)
{
    struct docket *const docket = trial->docket;

    if (!docket->scanned)
        docket->loads = modules_scan(docket->arena, trial->job.script);
    docket->scanned = true;
    return &docket->loads;
}

static bool is_excused(const struct trial *trial, enum refusal_code code, int64_t amount)
{
    const struct findings *const excuses = &trial->docket->excuses;

    for (size_t i = 0; i < excuses->count; i++) {
        const struct finding *const old = &excuses->items[i];
        if (old->check == trial->running && old->code == code && amount <= old->amount &&
            text_equal(old->partition, trial->name))
            return true;
    }
    return false;
}

void trial_report(struct trial *trial, enum refusal_code code, int64_t amount, const char *format,
                  ...)
{
    struct arena *const arena = trial->docket->arena;
    enum mode mode = trial->docket->site->check_modes[trial->running];
    va_list arguments;

    if (is_excused(trial, code, amount))
        return;
    if (mode == MODE_ENFORCE && code == CODE_COUNT)
        mode = MODE_WARN;
    if (mode == MODE_ENFORCE)
        trial->failed |= CHECK(trial->running);
    if (!trial->findings)
        return;
    va_start(arguments, format);
    const char *const message = text_vformat(arena, format, arguments);
    va_end(arguments);
    *ARENA_PUSH(arena, trial->findings->items, trial->findings->count) = (struct finding){
        .rule = checks[trial->running]->name,
        .level = mode,
        .code = code == CODE_COUNT ? CODE_DENIED : code,
        .message = message,
        .partition = trial->name,
        .check = trial->running,
        .amount = amount,
    };
}

void trial_note(struct trial *trial, option_set changed, const char *reason)
{
    trial->notes[trial->note_count++] = (struct note){trial->running, changed, reason};
    trial_changed(trial);
}

void trial_rewrite(struct trial *trial, const struct job *job, const char *reason)
{
    const option_set changed = job_differences(&trial->job, job);

    trial->job = *job;
    trial_note(trial, changed, reason);
}

bool trial_lacks(struct trial *trial, option_set options)
{
    if (trial->docket->unknown & options)
        trial->unchecked |= CHECK(trial->running);
    return (trial->docket->unknown & options) != 0;
}

const char *trial_where(const struct trial *trial)
{
    return trial->name ? text_printable(trial->docket->arena, trial->name, SHOWN_NAME_BYTES)
                       : "cluster";
}

void trial_prepare(struct trial *trial)
{
    for (trial->running = 0; trial->running < CHECK_COUNT; trial->running++)
        if (checks[trial->running]->prepare &&
            trial->docket->site->check_modes[trial->running] != MODE_AUDIT)
            checks[trial->running]->prepare(trial);
}

/* Returns the options that it changed. */
static option_set narrow(struct trial *trial, check_set skipped)
{
    const size_t notes_before = trial->note_count;
    option_set changed = 0;

    /* A bad module is no reason to leave out a finding that narrowing would make. */
    for (trial->running = 0; trial->running < CHECK_COUNT; trial->running++)
        if (checks[trial->running]->narrow && !(skipped & CHECK(trial->running)) &&
            !(trial->failed & ~CHECK(CHECK_MODULE_VERSION)) &&
            trial_enforces(trial, trial->running))
            checks[trial->running]->narrow(trial);
    for (size_t i = notes_before; i < trial->note_count; i++)
        changed |= trial->notes[i].changed;
    return changed;
}

check_set trial_run(struct trial *trial, check_set skipped)
{
    const struct docket *const docket = trial->docket;

    skipped |= trial->waived;
    trial_prepare(trial);
    if (!docket->unknown &&
        job_is_modest(docket->arena, docket->site, trial->placement.partition, &trial->job))
        skipped |= SIZE_CHECKS;
    for (trial->running = 0; trial->running < CHECK_COUNT; trial->running++)
        if (!(skipped & CHECK(trial->running)))
            checks[trial->running]->test(trial);
    /* Fewer tasks a node can let a job onto nodes that an earlier check had no cause to guard. */
    for (int pass = 0; pass < NARROWING_PASSES && trial->placement.partition->narrow; pass++)
        if (!(narrow(trial, skipped) & OPTION(OPT_TASKS_PER_NODE)))
            break;
    return trial->failed;
}

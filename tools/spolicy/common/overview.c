#include "overview.h"

#include <inttypes.h>

#include "site/reserve.h"

const char *const total_keys[TOTAL_COUNT] = {"cores", "gpus", "running_jobs", "submitted_jobs"};

int64_t totals_get(const struct totals *totals, size_t index)
{
    const int64_t all[TOTAL_COUNT] = {totals->cores, totals->gpus, totals->running_jobs,
                                      totals->submitted_jobs};

    return all[index];
}

bool totals_any(const struct totals *totals)
{
    for (size_t i = 0; i < TOTAL_COUNT; i++)
        if (totals_get(totals, i) < UNLIMITED)
            return true;
    return false;
}

struct totals totals_in_cpus(const struct site *site, const struct cluster *cluster,
                             struct totals totals)
{
    int64_t threads = 1;

    for (size_t i = 0; i < site->node_type_count; i++)
        threads = larger(threads, site->node_types[i].threads_per_core);
    for (size_t i = 0; cluster && site->node_type_count == 0 && i < cluster->node_type_count; i++)
        threads = larger(threads, cluster->node_types[i].threads_per_core);
    totals.cores = times(totals.cores, threads);
    return totals;
}

int64_t whole_reserve(const struct partition *row, const struct node_type *type)
{
    return times(row->cores_reserved_per_gpu, type->gpus);
}

int64_t cpus_outside_reserve(const struct partition *row, const struct hardware *hardware)
{
    int64_t cpus = UNLIMITED;

    if (!stated(row->cores_reserved_per_gpu) || row->require_gpu)
        return UNLIMITED;
    for (size_t i = 0; i < hardware->share_count; i++) {
        const struct node_type *const type = hardware->shares[i].type;
        if (type->gpus > 0 && stated(type->cores))
            cpus = smaller(cpus, node_cpus_outside_reserve(type, whole_reserve(row, type)));
    }
    return cpus;
}

static const char *count_cell(struct arena *arena, int64_t count)
{
    return stated(count) ? count_format(arena, count) : NULL;
}

static const char *time_cell(struct arena *arena, int64_t minutes)
{
    return stated(minutes) ? duration_format(arena, minutes) : NULL;
}

/* Exact, so that it can be given to sbatch. */
static const char *size_cell(struct arena *arena, int64_t mib)
{
    return stated(mib) ? size_format(arena, mib) : NULL;
}

/* Rounded down, so that a job that asks for this much fits. */
static const char *node_memory_cell(struct arena *arena, int64_t mib)
{
    if (!stated(mib) || mib % 1024 == 0 || mib < 1024)
        return size_cell(arena, mib);
    return text_format(arena, "%s (%" PRId64 ".%02" PRId64 "G)", size_format(arena, mib),
                       mib / 1024, mib % 1024 * 100 / 1024);
}

static const char *list_cell(struct arena *arena, const struct list *list, const char *separator)
{
    return list->count ? list_join(arena, list, separator) : NULL;
}

static const char *notes(struct arena *arena, const struct policy *policy,
                         const struct partition *partition)
{
    const struct {
        bool applies;
        const char *note;
    } all[] = {
        {partition->name && text_equal(partition->name, policy->default_partition), "default"},
        {partition->require_gpu, "needs a GPU"},
        {partition->whole_nodes == WHOLE_NODES_FORCE, "whole nodes"},
        {partition->whole_nodes == WHOLE_NODES_REQUIRE, "needs --exclusive"},
        {partition->description != NULL, partition->description},
    };
    struct list list = {0};

    for (size_t i = 0; i < COUNT_OF(all); i++)
        if (all[i].applies)
            list_add(arena, &list, all[i].note);
    return list_cell(arena, &list, "; ");
}

struct sheet overview_limits(struct arena *arena, const struct policy *policy,
                             const struct partition *partitions, size_t count)
{
    struct sheet sheet = {.arena = arena};

    SHEET_ROW(&sheet, "Partition", "Max time", "Default time", "Max nodes", "Max CPUs", "Max GPUs",
              "Max memory", "Default memory per core", "Notes");
    for (const struct partition *row = partitions; row < partitions + count; row++)
        SHEET_ROW(&sheet, row->name ? row->name : "any", time_cell(arena, row->max_time_min),
                  time_cell(arena, partition_default_time(row)),
                  count_format(arena, row->max_nodes), count_format(arena, row->max_cpus),
                  count_format(arena, row->max_gpus), size_cell(arena, row->max_memory_mib),
                  size_cell(arena, row->default_memory_per_core_mib), notes(arena, policy, row));
    return sheet;
}

/* "4 a100", or only the count. */
static const char *gpus_text(struct arena *arena, const struct gres *gpus)
{
    if (!gpus->type)
        return text_format(arena, "%" PRId64, gpus->count);
    return text_format(arena, "%" PRId64 " %s", gpus->count, gpus->type);
}

/* The type's GPUs, or else its other GRES. */
static const char *gres_cell(struct arena *arena, const struct node_type *type, bool of_gpus)
{
    struct list list = {0};

    for (size_t i = 0; i < type->gres.count; i++) {
        const struct gres *const gres = &type->gres.items[i];
        if (gres_is_gpu(gres) == of_gpus)
            list_add(arena, &list, of_gpus ? gpus_text(arena, gres) : gres_format(arena, gres));
    }
    return list_cell(arena, &list, ", ");
}

static void add_node_row(struct sheet *sheet, const struct partition *partition,
                         const struct node_share *share)
{
    struct arena *const arena = sheet->arena;
    const struct node_type *const type = share->type;
    const int64_t reserve = whole_reserve(partition, type);
    const bool reserves = stated(reserve) && stated(type->cores) && !partition->require_gpu;

    SHEET_ROW(sheet, partition->name ? partition->name : "any", type->name,
              count_cell(arena, share->count), count_cell(arena, type->cores),
              reserves ? count_format(arena, larger(type->cores - reserve, 0)) : NULL,
              type->threads_per_core > 1 ? count_cell(arena, type->threads_per_core) : NULL,
              node_memory_cell(arena, type->memory_mib), gres_cell(arena, type, true),
              size_cell(arena, type->gpu_memory_mib),
              type->tmp_mib == 0 ? "none" : size_cell(arena, type->tmp_mib),
              gres_cell(arena, type, false), type->arch, list_cell(arena, &type->features, ", "));
}

struct sheet overview_nodes(struct arena *arena, const struct partition *partitions, size_t count)
{
    struct sheet sheet = {.arena = arena};

    SHEET_ROW(&sheet, "Partition", "Node type", "Nodes", "Cores", "Cores with no GPU",
              "Threads per core", "Memory", "GPUs", "GPU memory", "Local disk", "Other GRES",
              "Architecture", "Features");
    for (size_t i = 0; i < count; i++)
        for (size_t j = 0; j < partitions[i].hardware.share_count; j++)
            add_node_row(&sheet, &partitions[i], &partitions[i].hardware.shares[j]);
    return sheet;
}

static void add_totals_row(struct sheet *sheet, const char *name, const struct totals *totals)
{
    if (totals_any(totals))
        SHEET_ROW(sheet, name, count_format(sheet->arena, totals->cores),
                  count_format(sheet->arena, totals->gpus),
                  count_format(sheet->arena, totals->running_jobs),
                  count_format(sheet->arena, totals->submitted_jobs));
}

struct sheet overview_totals(struct arena *arena, const struct site *site)
{
    struct sheet sheet = {.arena = arena};

    SHEET_ROW(&sheet, "Limit", "Cores in use", "GPUs in use", "Running jobs", "Submitted jobs");
    add_totals_row(&sheet, "Per user", &site->user_limits);
    add_totals_row(&sheet, "Per account", &site->account_limits);
    return sheet;
}

struct list overview_modules(struct arena *arena, const struct partition *partition)
{
    const struct module_policy *const modules = &partition->modules;
    struct list sentences = {0};

    if (modules->require_version)
        list_add(arena, &sentences,
                 partition->modules_warn
                     ? "A script that loads a module with no version gets a warning."
                     : "A script must give the version of each module that it loads.");
    if (modules->require_version && modules->only.count)
        list_add(arena, &sentences,
                 text_format(arena, "This applies only to these modules: %s.",
                             list_join(arena, &modules->only, ", ")));
    if (modules->require_version && modules->exempt.count)
        list_add(arena, &sentences,
                 text_format(arena, "These need no version: %s.",
                             list_join(arena, &modules->exempt, ", ")));
    for (size_t i = 0; i < modules->version_count; i++)
        list_add(arena, &sentences,
                 text_format(arena, "Allowed versions of %s: %s.", modules->versions[i].name,
                             modules->versions[i].text));
    return sentences;
}

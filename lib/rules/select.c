/* How a rule's `select` finds its rows. */
#include "rules/rule.h"

#include "rules/slurm_tables.h"
#include "site/access.h"

static struct row_list ordered_rows(const struct selection *select, struct rule_run *run)
{
    struct evaluation *const evaluation = run->evaluation;

    if (!select->table->from_slurm)
        return (struct row_list){select->rows, select->table->row_count};

    const struct row_list rows = slurm_all_rows(run, select->table->from_slurm);
    rows_sort(run->arena, &rows, select->order, select->order_count);
    /* The size of the cluster is no fault of the request. */
    if (!evaluation->allowance_is_fixed)
        evaluation->steps_left += (int64_t)(rows.count * select->steps_per_row);
    return rows;
}

bool may_be_sent_to(struct rule_run *run, const char *partition)
{
    const struct cluster *const cluster = run->evaluation->context->cluster;
    const struct slurm_partition *const real = cluster_partition(cluster, partition);

    /* A client's own rules never run in the controller, so they go by what is known. */
    if (!run->evaluation->at_client)
        run_need(run, FACT_CLUSTER);
    if (!real)
        return !cluster;

    struct slurm_partition access = *real;
    if (run->unsettled & OPTION(OPT_ACCOUNT))
        access.allow_accounts = access.deny_accounts = (struct list){0};
    if (run->unsettled & OPTION(OPT_QOS))
        access.allow_qos = access.deny_qos = (struct list){0};
    if (run->unsettled & OPTION(OPT_RESERVATION))
        access.needs_reservation = false;

    const struct candidate there = candidate_in(run->evaluation, partition, &run->candidate->job);
    return partition_admits(&access, &there);
}

/* Whether the run's row, if it were the only one, would send the job somewhere that it can go. */
static bool leads_somewhere(const struct selection *select, struct rule_run *run)
{
    if (!select->destination)
        return true;

    struct rule_run alone = *run;
    alone.rows = &alone.row;
    alone.row_count = 1;

    const struct value value = expression_evaluate(select->destination, &alone);
    const struct list names = list_split(run->arena, value_format(run->arena, &value), ",");
    for (size_t i = 0; i < names.count; i++)
        if (may_be_sent_to(run, names.items[i]))
            return true;
    return names.count == 0;
}

bool select_rows(const struct selection *select, struct rule_run *run)
{
    const bool recording = run->recording;
    const struct row_list rows = ordered_rows(select, run);

    run->recording = false;
    for (size_t i = 0; i < rows.count && !run->failure; i++) {
        run->row = rows.items[i];
        if (!run_spend(run, 1) || !condition_holds(select->where, run) ||
            !leads_somewhere(select, run))
            continue;
        *ARENA_PUSH(run->arena, run->rows, run->row_count) = run->row;
        if (!select->all)
            break;
    }
    run->recording = recording;

    /* Evidence is taken from the first row that fits, or else from the last one tried. */
    if (run->row_count > 0)
        run->row = run->rows[0];
    if (recording && rows.count > 0 && !run->failure)
        condition_holds(select->where, run);
    return run->row_count > 0;
}

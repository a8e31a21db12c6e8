/* How a rule's `select` finds its rows. */
#include "rules/rule.h"

#include "rules/slurm_tables.h"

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

bool select_rows(const struct selection *select, struct rule_run *run)
{
    const bool recording = run->recording;
    const struct row_list rows = ordered_rows(select, run);

    run->recording = false;
    for (size_t i = 0; i < rows.count && !run->failure; i++) {
        run->row = rows.items[i];
        if (!run_spend(run, 1) || !condition_holds(select->where, run))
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

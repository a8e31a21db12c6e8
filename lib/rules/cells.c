#include "rules/cells.h"

#include "rules/slurm_tables.h"

static struct value key_of(const struct expression *expression, size_t index, struct rule_run *run)
{
    return expression_evaluate(expression->operands[index], run);
}

static const struct value *partition_row(const struct expression *expression, struct rule_run *run)
{
    if (expression->operand_count == 0) {
        run->unsure |= (run->candidate->uncertain & OPTION(OPT_PARTITION)) != 0;
        return table_row(expression->table, run->candidate->partition->row);
    }

    const struct value name = key_of(expression, 0, run);
    if (name.type == TYPE_NONE)
        return NULL;
    return table_row(expression->table, site_partition(run->evaluation->site, name.text)->row);
}

static bool row_has_keys(const struct expression *expression, const struct value *row,
                         const struct value *keys)
{
    for (size_t i = 0; i < expression->operand_count; i++)
        if (row[i].type == TYPE_NONE ||
            value_compare(&row[i], &keys[i], expression->operands[i]->any_case) != 0)
            return false;
    return true;
}

/* The first row whose leading columns equal the keys. Only a single key has an index. */
static const struct value *look_up(const struct expression *expression, struct rule_run *run)
{
    const struct table *const table = expression->table;
    const size_t count = expression->operand_count;
    struct value *const keys = ARENA_NEW(run->arena, struct value, count);

    for (size_t i = 0; i < count; i++) {
        keys[i] = key_of(expression, i, run);
        if (keys[i].type == TYPE_NONE)
            return NULL;
    }
    if (table->from_slurm)
        return slurm_row(run, table->from_slurm, keys->text);
    if (count == 1)
        return table_find(table, keys, expression->operands[0]->any_case);
    for (size_t row = 0; row < table->row_count && run_spend(run, count); row++)
        if (row_has_keys(expression, table_row(table, row), keys))
            return table_row(table, row);
    return NULL;
}

const struct value *expression_row(const struct expression *expression, struct rule_run *run)
{
    if (expression->operation == OP_ROW)
        return run->row;
    if (expression->operation == OP_PARTITION_ROW)
        return partition_row(expression, run);
    return look_up(expression, run);
}

struct value expression_cell(const struct expression *expression, struct rule_run *run)
{
    const struct value *const row = expression_row(expression, run);

    if (!row)
        return (struct value){0};
    if (expression->as_text)
        return text_value(row[expression->index].text);
    return row[expression->index];
}

struct value expression_column(const struct expression *expression, struct rule_run *run)
{
    struct list items = {0};

    for (size_t i = 0; i < run->row_count; i++) {
        struct value cell = run->rows[i][expression->index];
        if (cell.type != TYPE_LIST)
            cell = text_value(value_format(run->arena, &cell));

        const struct list parts = value_items(&cell);
        for (size_t j = 0; j < parts.count && run_spend(run, 1 + items.count / 4); j++)
            list_add_new(run->arena, &items, parts.items[j]);
    }
    return list_value(items);
}

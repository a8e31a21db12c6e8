/* Finding and sorting the rows of a table. */
#include "rules/value.h"

#include <stdlib.h>
#include <string.h>

size_t table_column(const struct table *table, const char *name)
{
    size_t column = 0;

    while (column < table->column_count && strcmp(table->columns[column].name, name) != 0)
        column++;
    return column;
}

struct order {
    const size_t *columns;
    size_t count;
};

struct numbered_row {
    const struct value *cells;
    size_t number;
};

static int compare_rows(const void *left, const void *right, void *data)
{
    const struct numbered_row *const first = left;
    const struct numbered_row *const second = right;
    const struct value *const a = first->cells;
    const struct value *const b = second->cells;
    const struct order *const order = data;

    for (size_t i = 0; i < order->count; i++) {
        const size_t column = order->columns[i];
        const int empties = (a[column].type == TYPE_NONE) - (b[column].type == TYPE_NONE);
        if (empties != 0)
            return empties;

        const int result = value_compare(&a[column], &b[column], true);
        if (result != 0)
            return result;
    }
    return (first->number > second->number) - (first->number < second->number);
}

void rows_sort(struct arena *arena, const struct row_list *rows, const size_t *columns,
               size_t column_count)
{
    if (column_count == 0)
        return;

    struct numbered_row *const numbered = ARENA_NEW(arena, struct numbered_row, rows->count);
    for (size_t i = 0; i < rows->count; i++)
        numbered[i] = (struct numbered_row){rows->items[i], i};
    qsort_r(numbered, rows->count, sizeof(*numbered), compare_rows,
            &(struct order){columns, column_count});
    for (size_t i = 0; i < rows->count; i++)
        rows->items[i] = numbered[i].cells;
}

const struct value **table_sort(struct arena *arena, const struct table *table,
                                const size_t *columns, size_t column_count)
{
    const struct value **const rows = ARENA_NEW(arena, const struct value *, table->row_count);

    for (size_t i = 0; i < table->row_count; i++)
        rows[i] = table_row(table, i);
    rows_sort(arena, &(struct row_list){rows, table->row_count}, columns, column_count);
    return rows;
}

void table_index(struct arena *arena, struct table *table)
{
    table->by_key = table_sort(arena, table, &(size_t){0}, 1);
    table->key_count = table->row_count;
    while (table->key_count > 0 && table->by_key[table->key_count - 1]->type == TYPE_NONE)
        table->key_count--;
}

const struct value *table_find(const struct table *table, const struct value *key, bool any_case)
{
    size_t first = 0;

    for (size_t end = table->key_count; first < end;) {
        const size_t middle = first + (end - first) / 2;
        if (value_compare(table->by_key[middle], key, true) < 0)
            first = middle + 1;
        else
            end = middle;
    }
    for (; first < table->key_count && value_compare(table->by_key[first], key, true) == 0; first++)
        if (value_compare(table->by_key[first], key, any_case) == 0)
            return table->by_key[first];
    return NULL;
}

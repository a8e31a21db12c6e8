/* A site's own tables, in place or from CSV. A column has the type that its cells look to have. */
#include <string.h>

#include "conf/csv.h"

struct raw_cell node_cell(struct loader *loader, const struct node *node)
{
    struct raw_cell cell = {0};

    if (!node || node->kind == NODE_NULL)
        return cell;
    cell.place = node->place;

    const bool names_set =
        node->kind != NODE_LIST && !node->quoted && *node_text(loader, node) == '$';
    cell.is_list = node->kind == NODE_LIST || names_set;
    cell.text = cell.is_list ? "" : node_text(loader, node);
    if (cell.is_list)
        read_names(loader, node, &cell.list);
    report_steps(&loader->reporter, node->place,
                 strlen(cell.text) + STEPS_TO_SORT * cell.list.count);
    return cell;
}

/* "[a b]" and "$set" are lists. */
static struct raw_cell csv_cell(struct loader *loader, const struct csv_row *row, size_t column)
{
    struct raw_cell cell = column < row->count ? row->cells[column] : (struct raw_cell){0};

    cell.is_list = cell.text && (text_glob("[[]*]", cell.text) || *cell.text == '$');

    const struct list names = list_split(loader->arena, cell.is_list ? cell.text : NULL, "[], ;");
    for (size_t i = 0; i < names.count; i++)
        add_name(loader, &cell.list, names.items[i], cell.place);
    return cell;
}

/* What the cells of a column look like. */
struct looks {
    bool has_value;
    bool has_list;
    const struct raw_cell *first_text;
    enum type other; /* of the cells that are neither; TYPE_NONE if they do not tell */
};

static void look_at(struct arena *arena, const struct raw_cell *cell, struct looks *looks)
{
    if (!cell->text)
        return;
    looks->has_value = true;
    if (cell->is_list) {
        looks->has_list = true;
        return;
    }

    const struct value value = value_infer(arena, cell->text);
    /* "unlimited" is an amount of any type. */
    if (value.type == TYPE_NUMBER && value.number >= (double)UNLIMITED)
        return;
    if (value.type == TYPE_TEXT) {
        if (!looks->first_text)
            looks->first_text = cell;
        return;
    }
    /* A bare number gives way to a type with a unit, whose reader then asks for the unit. */
    if (looks->other == TYPE_NONE || looks->other == TYPE_NUMBER)
        looks->other = value.type;
}

/* A column with no value at all has no type, and fits wherever it is used. */
static void find_type(struct loader *loader, struct column *column, const struct raw_cell *cells,
                      size_t count)
{
    struct looks looks = {0};

    for (size_t i = 0; i < count; i++)
        look_at(loader->arena, &cells[i], &looks);
    if (looks.has_list) {
        column->type = TYPE_LIST;
    } else if (looks.first_text) {
        column->type = TYPE_TEXT;
        column->first_text = looks.first_text->text;
        column->first_text_place = looks.first_text->place;
    } else if (strcmp(column->name, "name") == 0) {
        column->type = TYPE_TEXT;
    } else if (looks.other == TYPE_NONE && looks.has_value) {
        column->type = TYPE_NUMBER;
    } else {
        column->type = looks.other;
    }
}

static struct value cell_value(struct loader *loader, const struct column *column,
                               const struct raw_cell *cell)
{
    struct value value = {0};

    if (!cell->text)
        return value;
    if (cell->is_list)
        return set_value(loader->arena, cell->list);

    const char *const problem = value_parse(loader->arena, cell->text, column->type, &value);
    if (problem)
        report_error(&loader->reporter, cell->place,
                     "In other rows %s is %s, and \"%s\" is not. %s", column->name,
                     type_names[column->type], cell->text, problem);
    if (column->type == TYPE_LIST)
        return set_value(loader->arena, value.list);
    return value;
}

void table_fill_column(struct loader *loader, struct table *table, size_t index,
                       const struct raw_cell *cells, size_t count)
{
    struct column *const column = &table->columns[index];

    find_type(loader, column, cells, count);
    column->written = true;
    for (size_t row = 0; row < count; row++)
        table->cells[row * table->column_count + index] = cell_value(loader, column, &cells[row]);
}

void gather_columns(struct loader *loader, const struct node *row, struct list *names)
{
    expect_map(loader, row, "a table's row");
    for (size_t i = 0; i < row->count; i++) {
        const struct node *const key = row->items[i]->key;
        if (!is_identifier(key->text))
            LOAD_FAIL(loader, key, "A column's name can hold only letters, digits and _.");
        list_add_new(loader->arena, names, key->text);
        if (names->count > MAX_COLUMNS)
            LOAD_FAIL(loader, key, "A table has at most %d columns.", MAX_COLUMNS);
    }
}

void read_table(struct loader *loader, const struct node *node, struct table *table)
{
    const bool from_file = node->kind == NODE_MAP;
    struct csv csv = {.row_count = node->count};

    if (from_file) {
        const struct source *const source = node_file(loader, node);
        report_steps(&loader->reporter, node->place, source->length);
        csv = csv_read(&loader->reporter, source);
    } else {
        expect_list(loader, node, "a table");
    }
    for (size_t row = 0; !from_file && row < node->count; row++)
        gather_columns(loader, node->items[row], &csv.columns);
    for (size_t i = 0; i < csv.columns.count; i++)
        if (*csv.columns.items[i])
            ARENA_PUSH(loader->arena, table->columns, table->column_count)->name =
                csv.columns.items[i];
    table->row_count = csv.row_count;
    loader->cells += table->row_count * table->column_count;
    if (table->column_count == 0 || loader->cells > MAX_CELLS)
        LOAD_FAIL(
            loader, node,
            "A table needs at least one column, and all tables together can have at most %d cells.",
            MAX_CELLS);
    table->cells = ARENA_NEW(loader->arena, struct value, table->row_count * table->column_count);

    struct raw_cell *const cells = ARENA_NEW(loader->arena, struct raw_cell, table->row_count);
    for (size_t i = 0; i < csv.columns.count; i++) {
        const char *const name = csv.columns.items[i];
        for (size_t row = 0; *name && row < table->row_count; row++)
            cells[row] = from_file ? csv_cell(loader, &csv.rows[row], i)
                                   : node_cell(loader, node_get(node->items[row], name));
        if (*name)
            table_fill_column(loader, table, table_column(table, name), cells, table->row_count);
    }
    table_index(loader->arena, table);
}

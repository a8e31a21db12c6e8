/* A rule's select: which table it goes through, in what order, and which rows it takes. */
#include "conf/loader.h"

#include <string.h>

#include "rules/slurm_tables.h"

enum {
    STEPS_FOR_DESTINATION = 4
};

const struct section select_section = {
    "select",
    "a select",
    (const struct key[]){{"first", NULL, 0},
                         {"all", NULL, 0},
                         {"where", NULL, 0},
                         {"order_by", NULL, 0},
                         {"otherwise", NULL, 0},
                         {0}},
};

static const struct table *selected_table(struct loader *loader, const struct node *node)
{
    const struct vocabulary *const vocabulary = &loader->rulebook->vocabulary;
    struct guess guess = {.word = node_text(loader, node)};
    struct symbol *const symbol = vocabulary_find(vocabulary, guess.word);
    const struct table *const built_in[] = {vocabulary->partitions, vocabulary->node_types};

    if (symbol && symbol->table) {
        symbol->used = true;
        return symbol->table;
    }
    if (slurm_table_named(guess.word)) {
        loader->compiler.facts |= FACT_CLUSTER;
        return &slurm_table_named(guess.word)->table;
    }
    for (size_t i = 0; i < SLURM_TABLE_COUNT; i++)
        if (slurm_tables[i].can_be_listed)
            guess_offer(&guess, slurm_tables[i].table.name);
    for (size_t i = 0; i < COUNT_OF(built_in); i++) {
        if (strcmp(guess.word, built_in[i]->name) == 0)
            return built_in[i];
        guess_offer(&guess, built_in[i]->name);
    }
    for (size_t i = 0; i < vocabulary->symbol_count; i++)
        if (vocabulary->symbols[i].table)
            guess_offer(&guess, vocabulary->symbols[i].name);
    LOAD_FAIL(loader, node, "There is no table \"%s\".%s", guess.word,
              guess_hint(loader->arena, &guess));
}

static void read_order(struct loader *loader, const struct node *node, struct selection *select)
{
    const struct table *const table = select->table;
    struct list names;

    read_names(loader, node, &names);
    report_steps(&loader->reporter, table->place, STEPS_TO_SORT * table->row_count * names.count);
    for (size_t i = 0; i < names.count; i++) {
        const size_t column = table_column(table, names.items[i]);
        if (column == table->column_count)
            LOAD_FAIL(loader, node, "%s has no column \"%s\".", table->name, names.items[i]);
        *ARENA_PUSH(loader->arena, select->order, select->order_count) = column;
    }
}

static struct actions *read_otherwise(struct loader *loader, const struct node *node)
{
    struct actions *const actions = ARENA_NEW(loader->arena, struct actions, 1);

    check_keys(loader, node, &actions_section, NULL);
    if (!read_actions(loader, node, actions))
        LOAD_FAIL(loader, node->key, "This does nothing. Give it an action, such as reject.");
    return actions;
}

/* It is worked out for each row, so the policy's allowance of work grows by that much. */
static void read_where(struct loader *loader, const struct node *node, struct selection *select)
{
    struct compiler *const compiler = &loader->compiler;
    const size_t nodes_before = compiler->nodes_left;

    if (node)
        select->where = compile_condition(compiler, node_snippet(loader, node));
    select->steps_per_row = 2 * (1 + nodes_before - compiler->nodes_left) + STEPS_FOR_DESTINATION;
    loader->rulebook->steps += (int64_t)(select->table->row_count * select->steps_per_row);
}

void read_select(struct loader *loader, const struct node *node, struct selection *select)
{
    const struct node *const first = node_get(node, "first");
    const struct node *const all = node_get(node, "all");
    const struct node *const order_by = node_get(node, "order_by");
    const struct node *const otherwise = node_get(node, "otherwise");

    read_keys(loader, node, &select_section, NULL);
    if (!first == !all)
        LOAD_FAIL(loader, node->key, "A select takes either \"first: TABLE\" or \"all: TABLE\".");
    select->all = all != NULL;
    select->table = selected_table(loader, select->all ? all : first);
    loader->cells += select->table->row_count;
    if (loader->cells > MAX_CELLS)
        LOAD_FAIL(loader, node->key,
                  "Tables, and the rows that selects go through, can have at most %d cells in all.",
                  MAX_CELLS);
    if (order_by)
        read_order(loader, order_by, select);
    select->rows = table_sort(loader->arena, select->table, select->order, select->order_count);
    if (otherwise)
        select->otherwise = read_otherwise(loader, otherwise);
    loader->compiler.row_table = select->table;
    read_where(loader, node_get(node, "where"), select);
    loader->compiler.all_rows = select->all;
}

static bool reads_row(const struct expression *expression)
{
    for (size_t i = 0; i < expression->operand_count; i++)
        if (reads_row(expression->operands[i]))
            return true;
    return expression->operation == OP_ROW || expression->operation == OP_ROWS;
}

void find_destination(struct loader *loader, struct rule *rule)
{
    for (size_t i = 0; i < rule->actions.edit_count; i++) {
        const struct edit *const edit = &rule->actions.edits[i];
        const bool gives_partition =
            edit->field && edit->field->option == OPT_PARTITION && edit->verb != VERB_REMOVE;
        if (gives_partition && reads_row(edit->value)) {
            rule->select.destination = edit->value;
            loader->compiler.facts |= ACCESS_FACTS;
        }
    }
}

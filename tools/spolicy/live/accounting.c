/* Slurm's lists are held as void *, since the name of their type differs between releases. Whatever
 * a child asks for goes when the child ends, so none of it is freed. */
#include "accounting.h"

#include <inttypes.h>
#include <slurm/slurm.h>
#include <slurm/slurmdb.h>
#include <stdlib.h>

#include "child.h"
#include "cluster.h"
#include "plugins/common/host.h"
#include "plugins/common/release.h"
#include "plugins/view/answers.h"

enum {
    IDENTITY_SECONDS = 3,
    ACCOUNTS_SECONDS = 10
};

/* The cells of a line that describes one association. */
enum {
    CELL_IS_DEFAULT,
    CELL_ACCOUNT,
    CELL_PARTITION,
    CELL_QOS,
    CELL_MAX_TIME,
    CELL_COUNT
};

/* The cells of a line that says which account another is in. */
enum {
    CELL_CHILD,
    CELL_PARENT,
    PARENT_CELL_COUNT
};

#define ANY_PARTITION "*"

static void write_accounts(struct arena *arena, __attribute__((unused)) const char *subject,
                           FILE *answer)
{
    slurmdb_account_cond_t all = {0};
    void *const database = slurmdb_connection_get(NULL);
    const struct records found = records_of(arena, slurmdb_accounts_get(database, &all));

    for (size_t i = 0; i < found.count; i++) {
        const slurmdb_account_rec_t *const record = found.items[i];
        fprintf(answer, "%s\n", record->name);
    }
}

struct list accounting_accounts(struct arena *arena)
{
    const struct source answer = ask_in_child(arena, write_accounts, NULL, ACCOUNTS_SECONDS);
    const struct list names = list_split(arena, answer.text, "\n");

    list_sort(&names);
    return names;
}

/* As slurmctld chooses: the association's default, else its only QOS, else "normal". */
static const char *association_qos(const slurmdb_assoc_rec_t *association, struct records allowed,
                                   struct records qos)
{
    uint32_t id = association->def_qos_id;
    const bool has_default = id != 0 && id < NO_VAL;

    if (!has_default && allowed.count == 1)
        id = (uint32_t)strtoul(allowed.items[0], NULL, 10);
    for (size_t i = 0; i < qos.count; i++) {
        const slurmdb_qos_rec_t *const record = qos.items[i];
        if (record->id == id)
            return record->name;
    }
    return "normal";
}

static void *list_of_one(struct arena *arena, const char *text)
{
    void *const list = slurm_list_create(NULL);

    slurm_list_append(list, text_clone(arena, text));
    return list;
}

static void write_parents(struct arena *arena, void *database, FILE *answer)
{
    /* An account's own association has an empty user. */
    slurmdb_assoc_cond_t wanted = {.user_list = list_of_one(arena, ""),
                                   .cluster_list = list_of_one(arena, slurm_conf.cluster_name)};
    const struct records found = records_of(arena, slurmdb_associations_get(database, &wanted));

    for (size_t i = 0; i < found.count; i++) {
        const slurmdb_assoc_rec_t *const record = found.items[i];
        if (record->parent_acct)
            fprintf(answer, "%s|%s\n", record->acct, record->parent_acct);
    }
}

static void write_associations(struct arena *arena, const char *user, FILE *answer)
{
    slurm_init(NULL);
    if (!text_equal(slurm_conf.accounting_storage_type, "accounting_storage/slurmdbd"))
        return;

    slurmdb_assoc_cond_t wanted = {.user_list = list_of_one(arena, user),
                                   .cluster_list = list_of_one(arena, slurm_conf.cluster_name)};
    void *const database = slurmdb_connection_get(NULL);
    const struct records found = records_of(arena, slurmdb_associations_get(database, &wanted));
    if (found.count == 0)
        return;

    const struct records qos = records_of(arena, slurmdb_qos_get(database, NULL));
    for (size_t i = 0; i < found.count; i++) {
        const slurmdb_assoc_rec_t *const record = found.items[i];
        fprintf(answer, "%d|%s|%s|%s|%" PRId64 "\n", record->is_def == 1, record->acct,
                record->partition ? record->partition : ANY_PARTITION,
                association_qos(record, records_of(arena, record->qos_list), qos),
                limit_read(record->max_wall_pj));
    }
    if (ACCESS_COVERS_SUB_ACCOUNTS)
        write_parents(arena, database, answer);
}

/* One user's. Each item is the cells of a line. */
struct associations {
    const char ***items;
    size_t count;
    const char *default_account;
    const char ***parents; /* of all accounts */
    size_t parent_count;
};

/* One for that partition comes before one for any. NULL if there is neither. */
static const char *const *find_association(const struct associations *associations,
                                           const char *account, const char *partition)
{
    const char *const *found = NULL;

    if (!account)
        account = associations->default_account;
    for (size_t i = 0; i < associations->count; i++) {
        const char *const *const cells = associations->items[i];
        if (!text_equal(cells[CELL_ACCOUNT], account))
            continue;
        if (text_equal(cells[CELL_PARTITION], partition))
            return cells;
        if (text_equal(cells[CELL_PARTITION], ANY_PARTITION))
            found = cells;
    }
    return found;
}

static const char *default_qos(void *data, const char *account, const char *partition)
{
    const char *const *const cells = find_association(data, account, partition);

    return cells ? cells[CELL_QOS] : NULL;
}

static int64_t association_max_time(void *data, const char *account, const char *partition)
{
    const char *const *const cells = find_association(data, account, partition);

    return cells ? strtoll(cells[CELL_MAX_TIME], NULL, 10) : UNLIMITED;
}

static const char *parent_of(const struct associations *associations, const char *account)
{
    for (size_t i = 0; i < associations->parent_count; i++)
        if (text_equal(associations->parents[i][CELL_CHILD], account))
            return associations->parents[i][CELL_PARENT];
    return NULL;
}

static struct list accounts_above(struct arena *arena, void *data, const char *account)
{
    struct list above = {0};

    while ((account = parent_of(data, account)) && !list_has(&above, account))
        list_add(arena, &above, account);
    return above;
}

void accounting_identify(struct arena *arena, const char *user, struct context *context)
{
    if (!user || !*user || !slurm_is_configured())
        return;

    const struct source answer = ask_in_child(arena, write_associations, user, IDENTITY_SECONDS);
    const struct list lines = list_split(arena, answer.text, "\n");
    struct associations *const associations = ARENA_NEW(arena, struct associations, 1);
    for (size_t i = 0; i < lines.count; i++) {
        const struct list cells = list_split(arena, lines.items[i], "|");
        if (cells.count == PARENT_CELL_COUNT)
            *ARENA_PUSH(arena, associations->parents, associations->parent_count) = cells.items;
        if (cells.count != CELL_COUNT)
            continue;
        *ARENA_PUSH(arena, associations->items, associations->count) = cells.items;
        if (text_equal(cells.items[CELL_IS_DEFAULT], "1"))
            associations->default_account = cells.items[CELL_ACCOUNT];
    }
    if (associations->count == 0)
        return;
    context->default_account = associations->default_account;
    context->default_qos = default_qos;
    context->association_max_time = association_max_time;
    context->accounts_above = accounts_above;
    context->data = associations;
    context->unknown &= ~(unsigned)(FACT_DEFAULT_ACCOUNT | FACT_DEFAULT_QOS);
}

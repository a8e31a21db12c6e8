/* Questions for slurmdbd. Slurm's lists are held as void *, as their type's name has changed. */
#include <fcntl.h>
#include <slurm/slurm.h>
#include <slurm/slurmdb.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

#include "cluster.h"
#include "live.h"

enum {
    TRES_CPU = 1,
    IDENTITY_SECONDS = 3
};

extern slurm_conf_t slurm_conf;

static void release_list(void *list)
{
    slurm_list_destroy(list);
}

struct records {
    const void **items;
    size_t count;
};

/* The items of a list of Slurm's, which may be NULL. */
static struct records records_of(struct arena *arena, void *list)
{
    struct records records = {0};

    if (!list)
        return records;

    void *const iterator = slurm_list_iterator_create(list);
    for (const void *item; (item = slurm_list_next(iterator));)
        *ARENA_PUSH(arena, records.items, records.count) = item;
    slurm_list_iterator_destroy(iterator);
    return records;
}

/* The same for an answer, which is freed with the arena. */
static struct records answer(struct arena *arena, void *list)
{
    if (list)
        arena_defer(arena, release_list, list);
    return records_of(arena, list);
}

/* One count of a list such as "1=5632,1001=96". */
static int64_t tres_limit(struct arena *arena, const char *limits, int64_t id)
{
    const struct list entries = list_split(arena, limits, ",");

    for (size_t i = 0; i < entries.count; i++) {
        const char *text = entries.items[i];
        int64_t number;
        if (digits_read(&text, &number) && number == id && *text++ == '=' &&
            digits_read(&text, &number))
            return number;
    }
    return UNLIMITED;
}

static struct totals totals_read(struct arena *arena, const char *tres, int64_t gpu_id,
                                 uint32_t running, uint32_t submitted)
{
    return (struct totals){tres_limit(arena, tres, TRES_CPU), tres_limit(arena, tres, gpu_id),
                           running >= NO_VAL ? UNLIMITED : running,
                           submitted >= NO_VAL ? UNLIMITED : submitted};
}

size_t cluster_read_qos(struct arena *arena, const struct live_cluster *cluster,
                        struct live_qos **qos)
{
    void *database = cluster->has_slurmdbd ? slurmdb_connection_get(NULL) : NULL;
    int64_t gpu_id = -1;

    if (!database)
        return 0;

    const struct records all = answer(arena, slurmdb_qos_get(database, NULL));
    const struct records tres = answer(arena, all.count ? slurmdb_tres_get(database, NULL) : NULL);
    slurmdb_connection_close(&database);
    for (size_t i = 0; i < tres.count; i++) {
        const slurmdb_tres_rec_t *const record = tres.items[i];
        if (text_equal(record->type, "gres") && text_equal(record->name, "gpu"))
            gpu_id = record->id;
    }
    *qos = ARENA_NEW(arena, struct live_qos, all.count);
    for (size_t i = 0; i < all.count; i++) {
        const slurmdb_qos_rec_t *const record = all.items[i];
        (*qos)[i] = (struct live_qos){record->name,
                                      totals_read(arena, record->max_tres_pu, gpu_id,
                                                  record->max_jobs_pu, record->max_submit_jobs_pu),
                                      totals_read(arena, record->max_tres_pa, gpu_id,
                                                  record->max_jobs_pa, record->max_submit_jobs_pa)};
    }
    return all.count;
}

/* As slurmctld chooses: the association's default, else its only QOS, else "normal". */
static const char *association_qos(const slurmdb_assoc_rec_t *association, struct records allowed,
                                   struct records qos)
{
    uint32_t id = association->def_qos_id;

    if ((id == 0 || id >= NO_VAL) && allowed.count == 1)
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

/* Writes "default|account|partition|qos" for each of the user's associations. */
static void write_associations(struct arena *arena, const char *user, int descriptor)
{
    slurm_init(NULL);
    if (!text_equal(slurm_conf.accounting_storage_type, "accounting_storage/slurmdbd"))
        return;

    slurmdb_assoc_cond_t wanted = {.user_list = list_of_one(arena, user),
                                   .cluster_list = list_of_one(arena, slurm_conf.cluster_name)};
    void *const database = slurmdb_connection_get(NULL);
    const struct records found = answer(arena, slurmdb_associations_get(database, &wanted));
    const struct records qos = answer(arena, found.count ? slurmdb_qos_get(database, NULL) : NULL);
    for (size_t i = 0; i < found.count; i++) {
        const slurmdb_assoc_rec_t *const record = found.items[i];
        dprintf(descriptor, "%d|%s|%s|%s\n", record->is_def == 1, record->acct,
                record->partition ? record->partition : "*",
                association_qos(record, records_of(arena, record->qos_list), qos));
    }
}

struct associations {
    struct association {
        const char *account;
        const char *partition; /* "*" for any */
        const char *qos;
    } * items;
    size_t count;
};

static const char *default_qos(void *data, const char *account, const char *partition)
{
    const struct associations *const associations = data;
    const char *qos = NULL;

    for (size_t i = 0; i < associations->count; i++) {
        const struct association *const item = &associations->items[i];
        if (text_equal(item->account, account) && text_equal(item->partition, partition))
            return item->qos;
        if (text_equal(item->account, account) && text_equal(item->partition, "*"))
            qos = item->qos;
    }
    return qos;
}

/* A child asks, since libslurm prints, retries and exits as it sees fit. */
static const char *ask_in_child(struct arena *arena, const char *user)
{
    int ends[2];
    int status = 1;

    if (pipe(ends) != 0)
        return NULL;
    fflush(NULL);

    const pid_t child = fork();
    if (child == 0) {
        dup2(open("/dev/null", O_WRONLY), STDERR_FILENO);
        alarm(IDENTITY_SECONDS);
        write_associations(arena, user, ends[1]);
        _exit(0);
    }
    close(ends[1]);

    FILE *const answers = fdopen(ends[0], "r");
    if (!answers)
        arena_escape(arena);

    const char *const text = read_to_end(arena, answers).text;
    fclose(answers);
    return child > 0 && waitpid(child, &status, 0) == child && status == 0 ? text : NULL;
}

void live_identity(struct arena *arena, const char *user, struct context *context)
{
    const struct list lines = list_split(
        arena, user && *user && slurm_is_configured() ? ask_in_child(arena, user) : NULL, "\n");
    struct associations *const associations = ARENA_NEW(arena, struct associations, 1);

    for (size_t i = 0; i < lines.count; i++) {
        const struct list cells = list_split(arena, lines.items[i], "|");
        if (cells.count != 4)
            continue;
        *ARENA_PUSH(arena, associations->items, associations->count) =
            (struct association){cells.items[1], cells.items[2], cells.items[3]};
        if (strcmp(cells.items[0], "1") == 0)
            context->default_account = cells.items[1];
    }
    if (associations->count == 0)
        return;
    context->default_qos = default_qos;
    context->data = associations;
    context->unknown &= ~(unsigned)(FACT_DEFAULT_ACCOUNT | FACT_DEFAULT_QOS);
}

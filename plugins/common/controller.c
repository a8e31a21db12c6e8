#include "plugins/common/controller.h"

#include <slurm/slurmdb.h>
#include <string.h>

#include "base/units.h"
#include "plugins/common/release.h"

extern char *default_part_name;
extern void *acct_db_conn;
extern volatile time_t last_part_update;

bool validate_operator(uid_t uid);
int job_alloc_info_ptr(uint32_t uid, struct job_record *record);
job_desc_msg_t *copy_job_record_to_job_desc(struct job_record *record);
void slurm_free_job_desc_msg(job_desc_msg_t *descriptor);
int assoc_mgr_fill_in_user(void *connection, slurmdb_user_rec_t *user, int enforce,
                           slurmdb_user_rec_t **found, bool locked);
int assoc_mgr_fill_in_assoc(void *connection, slurmdb_assoc_rec_t *association, int enforce,
                            slurmdb_assoc_rec_t **found, bool locked);
int assoc_mgr_fill_in_qos(void *connection, slurmdb_qos_rec_t *qos, int enforce,
                          slurmdb_qos_rec_t **found, bool locked);
void assoc_mgr_get_default_qos_info(slurmdb_assoc_rec_t *association, slurmdb_qos_rec_t *qos);

/* A user with no association is Slurm's to refuse and to log. */
enum {
    ENFORCE_NOTHING = 0
};

time_t controller_settings_changed_at(void)
{
    const time_t partitions_changed_at = last_part_update;

    return partitions_changed_at != 0 ? larger(partitions_changed_at, slurm_conf.last_update) : 0;
}

bool controller_is_operator(uid_t uid)
{
    return validate_operator(uid);
}

bool controller_is_slurm_user(uid_t uid)
{
    return uid == 0 || uid == slurm_conf.slurm_user_id;
}

const char *controller_default_partition(void)
{
    return default_part_name;
}

static const char *copy_of(struct arena *arena, const char *borrowed)
{
    return borrowed && *borrowed ? text_clone(arena, borrowed) : NULL;
}

const char *controller_default_account(struct arena *arena, uid_t uid)
{
    slurmdb_user_rec_t user = {.uid = uid};

    assoc_mgr_fill_in_user(acct_db_conn, &user, ENFORCE_NOTHING, NULL, false);
    return copy_of(arena, user.default_acct);
}

const char *controller_default_qos(struct arena *arena, uid_t uid, const char *account,
                                   const char *partition)
{
    slurmdb_assoc_rec_t wanted = {
        .uid = uid, .acct = (char *)account, .partition = (char *)partition};
    slurmdb_assoc_rec_t *association = NULL;
    slurmdb_qos_rec_t qos = {0};
    slurmdb_qos_rec_t *found = NULL;

    assoc_mgr_fill_in_assoc(acct_db_conn, &wanted, ENFORCE_NOTHING, &association, false);
    assoc_mgr_get_default_qos_info(association, &qos);
    assoc_mgr_fill_in_qos(acct_db_conn, &qos, ENFORCE_NOTHING, &found, false);
    return found ? copy_of(arena, qos.name) : NULL;
}

int64_t controller_association_max_time(uid_t uid, const char *account, const char *partition)
{
    slurmdb_assoc_rec_t wanted = {
        .uid = uid, .acct = (char *)account, .partition = (char *)partition, .max_wall_pj = NO_VAL};

    if (!(slurm_conf.accounting_storage_enforce & ENFORCES_LIMITS))
        return UNLIMITED;
    /* This copies the limits of the association that it finds, those it inherits included. */
    assoc_mgr_fill_in_assoc(acct_db_conn, &wanted, ENFORCE_NOTHING, NULL, false);
    if (wanted.max_wall_pj == NO_VAL || wanted.max_wall_pj == INFINITE)
        return UNLIMITED;
    return wanted.max_wall_pj;
}

static const char *parent_of(struct arena *arena, const char *account)
{
    /* Given a string of its own here, Slurm replaces it by a copy while it holds its lock. */
    slurmdb_assoc_rec_t wanted = {
        .uid = NO_VAL, .acct = (char *)account, .parent_acct = slurm_xstrdup("")};

    assoc_mgr_fill_in_assoc(acct_db_conn, &wanted, ENFORCE_NOTHING, NULL, false);

    const char *const parent = host_text_take(arena, wanted.parent_acct);
    return parent && *parent ? parent : NULL;
}

struct list controller_accounts_above(struct arena *arena, const char *account)
{
    struct list accounts = {0};

    /* In 22.05, AllowAccounts and DenyAccounts mean just the accounts that they name. */
    if (!SLURM_SINCE(23, 2))
        return accounts;
    /* An account that is moved between two look-ups could make a loop. */
    while ((account = parent_of(arena, account)) && !list_has(&accounts, account))
        list_add(arena, &accounts, account);
    return accounts;
}

static void copy_release(void *data)
{
    job_desc_msg_t *const copy = *(job_desc_msg_t **)data;

    /* The copy's variables share one buffer, and Slurm would free each by itself. */
    if (copy->environment)
        slurm_xfree((void **)&copy->environment[0]);
    slurm_xfree((void **)&copy->environment);
    copy->env_size = 0;
    slurm_free_job_desc_msg(copy);
}

const job_desc_msg_t *controller_copy_job(struct arena *arena, struct job_record *record)
{
    job_desc_msg_t **const copy = ARENA_NEW(arena, job_desc_msg_t *, 1);

    arena_defer(arena, copy_release, copy);
    return *copy = copy_job_record_to_job_desc(record);
}

bool controller_job_is_pending(struct job_record *record)
{
    return job_alloc_info_ptr(slurm_conf.slurm_user_id, record) == ESLURM_JOB_PENDING;
}

int controller_error_code(enum refusal_code code)
{
    static const int codes[CODE_COUNT] = {
        [CODE_DENIED] = ESLURM_ACCESS_DENIED,
        [CODE_TIME] = ESLURM_INVALID_TIME_LIMIT,
        [CODE_NODES] = ESLURM_INVALID_NODE_COUNT,
        [CODE_CPUS] = ESLURM_INVALID_CPU_COUNT,
        [CODE_TASKS] = ESLURM_BAD_TASK_COUNT,
        [CODE_MEMORY] = ESLURM_INVALID_TASK_MEMORY,
        [CODE_GRES] = ESLURM_INVALID_GRES,
        [CODE_PARTITION] = ESLURM_INVALID_PARTITION_NAME,
        [CODE_ACCOUNT] = ESLURM_INVALID_ACCOUNT,
        [CODE_QOS] = ESLURM_INVALID_QOS,
        [CODE_FEATURE] = ESLURM_INVALID_FEATURE,
        [CODE_LICENSES] = ESLURM_INVALID_LICENSES,
        [CODE_WCKEY] = ESLURM_INVALID_WCKEY,
        [CODE_RESERVATION] = ESLURM_RESERVATION_ACCESS,
        [CODE_NODE_CONFIG] = ESLURM_REQUESTED_NODE_CONFIG_UNAVAILABLE,
        [CODE_ARRAY] = ESLURM_INVALID_ARRAY,
        [CODE_TOO_LONG] = ESLURM_PATHNAME_TOO_LONG,
        [CODE_LIMIT] = ESLURM_ACCOUNTING_POLICY,
    };

    /* A code with no row must not read as success. */
    return codes[code] ? codes[code] : ESLURM_ACCESS_DENIED;
}

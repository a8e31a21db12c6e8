/* slurmctld's reservations and QOS. */
#include <slurm/slurmdb.h>

#include "plugins/common/host.h"
#include "plugins/common/release.h"
#include "plugins/view/answers.h"
#include "view/fold.h"

static struct slurm_reservation reservation_of(struct arena *arena, reserve_info_t *record)
{
    const char *const flags = host_text_take(arena, slurm_reservation_flags_string(record));

    return (struct slurm_reservation){
        .name = text_clone(arena, record->name),
        .partition = text_read(arena, record->partition),
        .start = host_date(record->start_time),
        .end = host_date(record->end_time),
        .node_count = record->node_cnt < NO_VAL ? record->node_cnt : 0,
        .nodes = text_read(arena, record->node_list),
        .features = text_read(arena, record->features),
        .licenses = text_read(arena, record->licenses),
        .users = list_split(arena, record->users, ","),
        .accounts = list_split(arena, record->accounts, ","),
        .flags = list_split(arena, flags, ","),
    };
}

void draft_reservations(struct arena *arena, const reserve_info_msg_t *answer,
                        struct cluster *draft)
{
    struct slurm_reservation *const all =
        ARENA_NEW(arena, struct slurm_reservation, answer->record_count);
    size_t count = 0;

    for (size_t i = 0; i < answer->record_count; i++)
        if (answer->reservation_array[i].name)
            all[count++] = reservation_of(arena, &answer->reservation_array[i]);
    draft->reservations = sorted_by_name(arena, all, count, sizeof(*all));
    draft->reservation_count = count;
}

/* `limits` has a number for each of the resources that the answer names, and may be NULL. */
static int64_t resource_limit(const assoc_mgr_info_msg_t *answer, const slurmdb_qos_rec_t *record,
                              const uint64_t *limits, const char *resource)
{
    if (!limits || !record->usage)
        return UNLIMITED;
    for (size_t i = 0; i < answer->tres_cnt && i < record->usage->tres_cnt; i++)
        if (text_equal(answer->tres_names[i], resource) && limits[i] < UNLIMITED)
            return (int64_t)limits[i];
    return UNLIMITED;
}

static struct slurm_qos qos_of(struct arena *arena, const assoc_mgr_info_msg_t *answer,
                               const slurmdb_qos_rec_t *record)
{
    const struct slurm_totals per_user = {
        .cpus = resource_limit(answer, record, record->max_tres_pu_ctld, "cpu"),
        .gpus = resource_limit(answer, record, record->max_tres_pu_ctld, "gres/gpu"),
        .running_jobs = limit_read(record->max_jobs_pu),
        .submitted_jobs = limit_read(record->max_submit_jobs_pu),
    };
    const struct slurm_totals per_account = {
        .cpus = resource_limit(answer, record, record->max_tres_pa_ctld, "cpu"),
        .gpus = resource_limit(answer, record, record->max_tres_pa_ctld, "gres/gpu"),
        .running_jobs = limit_read(record->max_jobs_pa),
        .submitted_jobs = limit_read(record->max_submit_jobs_pa),
    };

    return (struct slurm_qos){
        .name = text_lower(arena, record->name),
        .max_time_min = limit_read(record->max_wall_pj),
        .lifts_time_limit = record->flags & QOS_FLAG_PART_TIME_LIMIT,
        .lifts_max_nodes = record->flags & QOS_FLAG_PART_MAX_NODE,
        .overrides_partition = record->flags & QOS_FLAG_OVER_PART_QOS,
        .per_user = per_user,
        .per_account = per_account,
    };
}

void draft_qos(struct arena *arena, const assoc_mgr_info_msg_t *answer, struct cluster *draft)
{
    const struct records records = records_of(arena, answer->qos_list);
    struct slurm_qos *const all = ARENA_NEW(arena, struct slurm_qos, records.count);
    size_t count = 0;

    for (size_t i = 0; i < records.count; i++) {
        const slurmdb_qos_rec_t *const record = records.items[i];
        if (record->name)
            all[count++] = qos_of(arena, answer, record);
    }
    draft->qos = sorted_by_name(arena, all, count, sizeof(*all));
    draft->qos_count = count;
}

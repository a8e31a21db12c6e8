#include "plugins/view/reader.h"

#include <errno.h>
#include <slurm/slurm_errno.h>

#include "plugins/common/release.h"
#include "plugins/view/answers.h"
#include "view/fold.h"

/* Hidden partitions and future nodes take jobs too. A federation's other clusters are not ours. */
enum {
    SHOW_EVERYTHING_HERE = SHOW_ALL | SHOW_FUTURE | SHOW_LOCAL
};

struct answers {
    slurm_conf_t *conf;
    partition_info_msg_t *partitions;
    node_info_msg_t *nodes;
    reserve_info_msg_t *reservations;
    assoc_mgr_info_msg_t *accounting;
};

/* The answers are many times the size of the view, so they are freed as soon as they are read. */
static void answers_free(void *data)
{
    struct answers *const answers = data;

    slurm_free_conf(answers->conf);
    slurm_free_partition_info_msg(answers->partitions);
    slurm_free_node_info_msg(answers->nodes);
    slurm_free_reservation_info_msg(answers->reservations);
    slurm_free_assoc_mgr_info_msg(answers->accounting);
    *answers = (struct answers){0};
}

static struct answers *answers_new(struct arena *arena)
{
    struct answers *const answers = ARENA_NEW(arena, struct answers, 1);

    arena_defer(arena, answers_free, answers);
    return answers;
}

static const struct cluster *unanswered(struct arena *arena, const char **problem)
{
    *problem = text_clone(arena, slurm_strerror(errno));
    return NULL;
}

struct records records_of(struct arena *arena, void *list)
{
    if (!list)
        return (struct records){0};

    const size_t count = (size_t)slurm_list_count(list);
    const struct records records = {ARENA_NEW(arena, const void *, count), count};
    void *const iterator = slurm_list_iterator_create(list);
    for (size_t i = 0; i < count; i++)
        records.items[i] = slurm_list_next(iterator);
    slurm_list_iterator_destroy(iterator);
    return records;
}

/* slurm.conf takes a plugin's name with its kind or without: "job_submit/lua" or "lua". */
static struct list plugin_names(struct arena *arena, const char *setting)
{
    const struct list names = list_split(arena, setting, ",");

    for (size_t i = 0; i < names.count; i++) {
        const char *const slash = strchr(names.items[i], '/');
        if (slash && slash[1] != '\0')
            names.items[i] = slash + 1;
    }
    return names;
}

static struct cluster draft_settings(struct arena *arena, const slurm_conf_t *conf)
{
    return (struct cluster){
        .name = text_read(arena, conf->cluster_name),
        .release = text_read(arena, conf->version),
        .one_task_per_core = conf->select_type_param & SELECT_ONE_TASK_PER_CORE,
        .enforces_limits = conf->accounting_storage_enforce & ENFORCES_LIMITS,
        .has_accounting = text_equal(conf->accounting_storage_type, "accounting_storage/slurmdbd"),
        .job_submit_plugins = plugin_names(arena, conf->job_submit_plugins),
        .cli_filter_plugins = plugin_names(arena, conf->cli_filter_plugins),
        .plugstack = text_read(arena, conf->plugstack),
    };
}

const struct cluster *reader_read_nodes(struct arena *arena, const char **problem)
{
    struct answers *const answers = answers_new(arena);

    /* Partitions come before nodes, so that they name no node that was made in between. */
    if (slurm_load_ctl_conf(0, &answers->conf) != SLURM_SUCCESS ||
        slurm_load_partitions(0, &answers->partitions, SHOW_EVERYTHING_HERE) != SLURM_SUCCESS ||
        slurm_load_node(0, &answers->nodes, SHOW_EVERYTHING_HERE) != SLURM_SUCCESS)
        return unanswered(arena, problem);
    if (!answers->conf || !answers->partitions || !answers->nodes) {
        errno = SLURM_UNEXPECTED_MSG_ERROR;
        return unanswered(arena, problem);
    }

    struct cluster draft = draft_settings(arena, answers->conf);
    const struct node_positions positions = draft_nodes(arena, answers->nodes, &draft);
    draft_partitions(arena, answers->partitions, answers->conf, positions, &draft);
    answers_free(answers);
    return cluster_fold(arena, &draft);
}

const struct cluster *reader_complete(struct arena *arena, const struct cluster *nodes,
                                      const char **problem)
{
    struct answers *const answers = answers_new(arena);
    struct cluster *const cluster = ARENA_NEW(arena, struct cluster, 1);
    /* slurmctld answers from its own copy, so this works while slurmdbd is down. */
    assoc_mgr_info_request_msg_t only_qos = {.flags = ASSOC_MGR_INFO_FLAG_QOS};

    if (slurm_load_reservations(0, &answers->reservations) != SLURM_SUCCESS)
        return unanswered(arena, problem);
    if (nodes->has_accounting &&
        slurm_load_assoc_mgr_info(&only_qos, &answers->accounting) != SLURM_SUCCESS)
        return unanswered(arena, problem);

    *cluster = *nodes;
    if (answers->reservations)
        draft_reservations(arena, answers->reservations, cluster);
    if (answers->accounting)
        draft_qos(arena, answers->accounting, cluster);
    answers_free(answers);
    return cluster;
}

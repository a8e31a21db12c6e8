#include "compare.h"

#include <inttypes.h>
#include <strings.h>

#include "tools/spolicy/common/overview.h"

static void add_sentence(struct arena *arena, struct list *sentences, const char *format,
                         va_list arguments) PRINTF_LIKE(3, 0);

static void add_sentence(struct arena *arena, struct list *sentences, const char *format,
                         va_list arguments)
{
    list_add(arena, sentences,
             text_printable(arena, text_vformat(arena, format, arguments), SIZE_MAX));
}

void differ(struct comparison *comparison, const char *format, ...)
{
    va_list arguments;

    va_start(arguments, format);
    add_sentence(comparison->arena, &comparison->differences, format, arguments);
    va_end(arguments);
}

void advise(struct comparison *comparison, const char *format, ...)
{
    va_list arguments;

    va_start(arguments, format);
    add_sentence(comparison->arena, &comparison->notes, format, arguments);
    va_end(arguments);
}

static void compare_names(struct comparison *comparison)
{
    const struct policy *const policy = comparison->policy;
    const struct cluster *const cluster = comparison->cluster;

    if (policy->cluster && cluster->name && strcasecmp(policy->cluster, cluster->name) != 0)
        differ(comparison, "The cluster is %s in the policy, and %s in Slurm.", policy->cluster,
               cluster->name);
    if (!policy->default_partition)
        return;
    if (text_equal(policy->default_partition, cluster->default_partition))
        advise(
            comparison,
            "default_partition only repeats Slurm's. It is used where there is no cluster to ask.");
    else
        differ(comparison, "The default partition is %s in the policy, and %s in Slurm.",
               policy->default_partition,
               cluster->default_partition ? cluster->default_partition : "none");
}

static void advise_on_node_types(struct comparison *comparison)
{
    const struct site *const site = &comparison->policy->site;

    if (site->node_type_count == 0 || comparison->nodes_differ)
        return;
    if (site->hardware_source == HARDWARE_FROM_POLICY)
        advise(comparison, "node_types only repeats Slurm's nodes. With \"hardware: slurm\", the "
                           "policy follows the cluster as it changes.");
    else
        advise(comparison,
               "node_types only repeats Slurm's nodes. It is used where there is no cluster to "
               "ask, and gives Slurm's nodes their type names, gpu_memory and arch.");
}

/* One of the four totals of a user or of an account. */
struct total {
    bool of_account;
    size_t index;
};

static int64_t qos_total(const struct slurm_qos *qos, struct total total)
{
    const struct slurm_totals *const all = total.of_account ? &qos->per_account : &qos->per_user;

    return totals_get(
        &(struct totals){all->cpus, all->gpus, all->running_jobs, all->submitted_jobs},
        total.index);
}

/* Which QOS should hold a total is the site's choice. This is one that has the policy's value, else
 * one that has another, else NULL. */
static const struct slurm_qos *holder_of(const struct cluster *cluster, struct total total,
                                         int64_t wanted)
{
    const struct slurm_qos *holder = NULL;

    for (size_t i = 0; i < cluster->qos_count; i++) {
        const int64_t held = qos_total(&cluster->qos[i], total);
        if (held == wanted)
            return &cluster->qos[i];
        if (!holder && held < UNLIMITED)
            holder = &cluster->qos[i];
    }
    return holder;
}

static void compare_totals_of(struct comparison *comparison, bool of_account, struct list *unheld)
{
    const struct site *const site = &comparison->policy->site;
    const struct totals wanted = totals_in_cpus(
        site, comparison->cluster, of_account ? site->account_limits : site->user_limits);

    for (size_t i = 0; i < TOTAL_COUNT; i++) {
        const struct total total = {of_account, i};
        const int64_t limit = totals_get(&wanted, i);
        if (limit == UNLIMITED)
            continue;

        const struct slurm_qos *const holder = holder_of(comparison->cluster, total, limit);
        const char *const key =
            text_format(comparison->arena, "%s.%s", of_account ? "account" : "user", total_keys[i]);
        if (!holder)
            list_add(comparison->arena, unheld, key);
        else if (qos_total(holder, total) != limit)
            differ(comparison, "limits.%s is %" PRId64 " in the policy, and %" PRId64 " in QOS %s.",
                   key, limit, qos_total(holder, total), holder->name);
    }
}

static void compare_totals(struct comparison *comparison)
{
    struct list unheld = {0};

    compare_totals_of(comparison, false, &unheld);
    compare_totals_of(comparison, true, &unheld);
    if (unheld.count > 0)
        advise(comparison,
               "No QOS enforces these totals across jobs: %s. See \"spolicy export sacctmgr\".",
               list_join(comparison->arena, &unheld, ", "));
}

/* All that Slurm has of one kind. A name can be there more than once. */
static struct list names_in_slurm(struct arena *arena, const struct cluster *cluster,
                                  enum mention_kind kind)
{
    struct list names = {0};

    if (kind == MENTION_ACCOUNT)
        return cluster->accounts;
    if (kind == MENTION_LICENSE)
        return cluster->licenses;
    for (size_t i = 0; kind == MENTION_QOS && i < cluster->qos_count; i++)
        list_add(arena, &names, cluster->qos[i].name);
    for (size_t i = 0; kind == MENTION_RESERVATION && i < cluster->reservation_count; i++)
        list_add(arena, &names, cluster->reservations[i].name);
    for (size_t i = 0; kind == MENTION_PARTITION && i < cluster->partition_count; i++)
        list_add(arena, &names, cluster->partitions[i].name);
    for (size_t i = 0; kind == MENTION_FEATURE && i < cluster->node_count; i++)
        for (size_t j = 0; j < cluster->nodes[i].features.count; j++)
            list_add(arena, &names, cluster->nodes[i].features.items[j]);
    return names;
}

/* With no list of accounts, Slurm takes any, or slurmdbd did not answer. */
static bool can_tell(const struct cluster *cluster, enum mention_kind kind)
{
    return kind != MENTION_ACCOUNT || cluster->accounts.count > 0;
}

static void advise_of_missing(struct comparison *comparison, const struct mention *mention,
                              const struct list *names)
{
    struct arena *const arena = comparison->arena;
    struct guess guess = {.word = mention->name};

    for (size_t i = 0; i < names->count; i++)
        guess_offer(&guess, names->items[i]);
    advise(comparison, "%s: A rule names the %s \"%s\", which Slurm lacks.%s",
           place_format(arena, mention->place), mention_nouns[mention->kind], mention->name,
           guess_hint(arena, &guess));
}

static void look_for_mentions(struct comparison *comparison)
{
    const struct policy *const policy = comparison->policy;
    struct list names = {0};

    for (size_t i = 0; i < policy->mention_count; i++) {
        const struct mention *const mention = &policy->mentions[i];
        const bool starts_kind = i == 0 || mention->kind != policy->mentions[i - 1].kind;

        if (starts_kind)
            names = names_in_slurm(comparison->arena, comparison->cluster, mention->kind);
        if (can_tell(comparison->cluster, mention->kind) && !list_has(&names, mention->name))
            advise_of_missing(comparison, mention, &names);
    }
}

void compare(struct comparison *comparison)
{
    compare_names(comparison);
    compare_plugins(comparison);
    compare_partitions(comparison);
    advise_on_node_types(comparison);
    compare_totals(comparison);
    look_for_mentions(comparison);
}

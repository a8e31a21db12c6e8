#include <inttypes.h>
#include <string.h>

#include "compare.h"
#include "tools/spolicy/common/overview.h"

/* How a node departs from a node type, and how many of the type's keys it bears out. */
struct match {
    struct arena *arena;
    struct list departures;
    size_t agreements;
};

static void weigh(struct match *match, const char *key, const char *live, const char *policy)
{
    if (strcmp(live, policy) == 0)
        match->agreements++;
    else
        list_add(match->arena, &match->departures,
                 text_format(match->arena, "%s %s, not %s", key, live, policy));
}

static void weigh_amount(struct match *match, const char *key, int64_t live, int64_t policy,
                         const char *(*format)(struct arena *arena, int64_t amount))
{
    if (policy < UNLIMITED)
        weigh(match, key, format(match->arena, live), format(match->arena, policy));
}

static int64_t typed_total(const struct gres_list *list, const struct gres *like)
{
    int64_t total = 0;

    for (size_t i = 0; i < list->count; i++)
        if (text_equal(list->items[i].name, like->name) &&
            text_equal(list->items[i].type, like->type))
            total += list->items[i].count;
    return total;
}

static void weigh_gres(struct match *match, const struct site *site, const struct node_type *live,
                       const struct node_type *type)
{
    for (size_t i = 0; i < site->gres_names.count; i++) {
        const char *const name = site->gres_names.items[i];
        weigh_amount(match, text_format(match->arena, "gres/%s", name),
                     smaller(gres_total(&live->gres, name), UNLIMITED - 1),
                     gres_total(&type->gres, name), count_format);
    }
    for (size_t i = 0; i < type->gres.count; i++) {
        const struct gres *const gres = &type->gres.items[i];
        if (gres->type &&
            gres_total(&live->gres, gres->name) == gres_total(&type->gres, gres->name))
            weigh_amount(match, text_format(match->arena, "gres/%s:%s", gres->name, gres->type),
                         typed_total(&live->gres, gres), gres->count, count_format);
    }
}

static void weigh_features(struct match *match, const struct list *these, const struct list *others,
                           const char *departure)
{
    for (size_t i = 0; i < these->count; i++)
        if (list_has(others, these->items[i]))
            match->agreements++;
        else
            list_add(match->arena, &match->departures,
                     text_format(match->arena, "%s %s", departure, these->items[i]));
}

static struct match match_node(const struct comparison *comparison, const struct node_type *live,
                               const struct node_type *type)
{
    struct match match = {.arena = comparison->arena};

    if (stated(type->cores)) {
        weigh_amount(&match, "cores", live->cores, type->cores, count_format);
        weigh_amount(&match, "threads_per_core", live->threads_per_core, type->threads_per_core,
                     count_format);
    }
    if (stated(type->sockets))
        weigh_amount(&match, "sockets", live->sockets, type->sockets, count_format);
    weigh_amount(&match, "memory", live->memory_mib, type->memory_mib, size_format);
    weigh_amount(&match, "tmp", live->tmp_mib, type->tmp_mib, size_format);
    if (type->arch && live->arch)
        weigh(&match, "arch", live->arch, type->arch);
    weigh_gres(&match, &comparison->policy->site, live, type);
    if (type->has_features) {
        weigh_features(&match, &live->features, &type->features, "an extra feature");
        weigh_features(&match, &type->features, &live->features, "no feature");
    }
    return match;
}

/* Whether `a` describes the node better than `b` does. */
static bool is_closer(const struct match *a, const struct match *b)
{
    if (a->departures.count != b->departures.count)
        return a->departures.count < b->departures.count;
    return a->agreements > b->agreements;
}

/* A partition's row, while Slurm's nodes are paired with its node types. */
struct pairing {
    struct comparison *comparison;
    const struct node_groups *groups;
    const struct hardware *hardware; /* the row's */
    const struct slurm_partition *partition;
    int64_t *room; /* by share: how many nodes it still wants; below 0 if it has too many */
};

static size_t closest_share(const struct pairing *pairing, const struct match *matches)
{
    size_t closest = 0;

    for (size_t i = 1; i < pairing->hardware->share_count; i++)
        if (is_closer(&matches[i], &matches[closest]))
            closest = i;
    return closest;
}

/* The room of the closest share that describes the nodes and still wants some, or NULL. */
static int64_t *best_room(const struct pairing *pairing, const struct match *matches)
{
    const struct match *best = NULL;

    for (size_t i = 0; i < pairing->hardware->share_count; i++) {
        const bool can_take = pairing->room[i] > 0 && matches[i].departures.count == 0;
        if (can_take && (!best || is_closer(&matches[i], best)))
            best = &matches[i];
    }
    return best ? &pairing->room[best - matches] : NULL;
}

static void report_strangers(const struct pairing *pairing, const struct node_group *group,
                             const struct node_type *closest, const struct match *match)
{
    struct arena *const arena = pairing->comparison->arena;
    const struct list hosts = group_names_in(arena, pairing->groups, group, pairing->partition);
    const bool is_one = hosts.count == 1;

    differ(pairing->comparison, "Partition %s: %s %s not like any node type. Unlike %s, %s %s.",
           pairing->partition->name, hosts_in_brief(arena, &hosts), is_one ? "is" : "are",
           closest->name, is_one ? "it has" : "they have",
           list_join(arena, &match->departures, "; "));
}

static void pair_group(const struct pairing *pairing, const struct node_group *group)
{
    const struct hardware *const hardware = pairing->hardware;
    int64_t unpaired = group_count_in(pairing->groups, group, pairing->partition);

    if (unpaired == 0)
        return;

    struct match *const matches =
        ARENA_NEW(pairing->comparison->arena, struct match, hardware->share_count);
    for (size_t i = 0; i < hardware->share_count; i++)
        matches[i] = match_node(pairing->comparison, &group->type, hardware->shares[i].type);
    for (int64_t *room; unpaired > 0 && (room = best_room(pairing, matches));) {
        const int64_t taken = smaller(unpaired, *room);
        *room -= taken;
        unpaired -= taken;
    }
    if (unpaired == 0)
        return;

    const size_t closest = closest_share(pairing, matches);
    pairing->room[closest] -= unpaired;
    if (matches[closest].departures.count > 0)
        report_strangers(pairing, group, hardware->shares[closest].type, &matches[closest]);
}

static void compare_count(const struct pairing *pairing, const struct node_share *share,
                          int64_t room)
{
    const int64_t in_slurm = share->count - room;
    const bool states_count = share->count < UNLIMITED;

    if (states_count && in_slurm != share->count)
        differ(pairing->comparison,
               "Partition %s has %" PRId64 " %s node%s in the policy, and %" PRId64 " in Slurm.",
               pairing->partition->name, share->count, share->type->name, plural(share->count),
               in_slurm);
    if (!states_count && in_slurm == 0)
        differ(pairing->comparison, "Partition %s has %s nodes in the policy, and none in Slurm.",
               pairing->partition->name, share->type->name);
}

void compare_nodes(struct comparison *comparison, const struct node_groups *groups,
                   const struct partition *row, const struct slurm_partition *partition)
{
    const struct hardware *const hardware = &row->hardware;
    const size_t differences_before = comparison->differences.count;

    if (hardware->share_count == 0)
        return;

    const struct pairing pairing = {comparison, groups, hardware, partition,
                                    ARENA_NEW(comparison->arena, int64_t, hardware->share_count)};
    for (size_t i = 0; i < hardware->share_count; i++)
        pairing.room[i] = hardware->shares[i].count;
    for (size_t i = 0; i < groups->count; i++)
        pair_group(&pairing, &groups->items[i]);
    for (size_t i = 0; i < hardware->share_count; i++)
        compare_count(&pairing, &hardware->shares[i], pairing.room[i]);
    comparison->nodes_differ |= comparison->differences.count > differences_before;
}

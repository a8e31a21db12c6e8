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

/* The share whose type is closest, of those that still have `room`, if that is given. */
static size_t closest_share(const struct match *matches, size_t count, const int64_t *room)
{
    size_t best = count;

    for (size_t i = 0; i < count; i++)
        if ((!room || (room[i] > 0 && matches[i].departures.count == 0)) &&
            (best == count || is_closer(&matches[i], &matches[best])))
            best = i;
    return best;
}

/* Takes the group's nodes out of the shares' `room`, which goes below 0 if there are too many. */
static void place_group(const struct comparison *comparison, const struct partition *row,
                        const struct live_partition *live, size_t group, int64_t *room)
{
    struct arena *const arena = comparison->arena;
    struct match *const matches = ARENA_NEW(arena, struct match, row->hardware.share_count);
    int64_t left = (int64_t)live->hosts[group].count;

    for (size_t i = 0; i < row->hardware.share_count; i++)
        matches[i] = match_node(comparison, &comparison->cluster->groups[group].type,
                                row->hardware.shares[i].type);
    for (size_t i; left > 0 && (i = closest_share(matches, row->hardware.share_count, room)) <
                                   row->hardware.share_count;) {
        const int64_t taken = smaller(left, room[i]);
        room[i] -= taken;
        left -= taken;
    }
    if (left == 0)
        return;

    const size_t closest = closest_share(matches, row->hardware.share_count, NULL);
    room[closest] -= left;
    if (matches[closest].departures.count > 0)
        differ(comparison, "Partition %s: %s %s like no node type. Unlike %s, %s %s.", live->name,
               hosts_format(arena, &live->hosts[group]), left == 1 ? "is" : "are",
               row->hardware.shares[closest].type->name, left == 1 ? "it has" : "they have",
               list_join(arena, &matches[closest].departures, "; "));
}

void compare_nodes(const struct comparison *comparison, const struct partition *row,
                   const struct live_partition *live)
{
    int64_t *const room = ARENA_NEW(comparison->arena, int64_t, row->hardware.share_count);

    if (row->hardware.share_count == 0)
        return;
    for (size_t i = 0; i < row->hardware.share_count; i++)
        room[i] = row->hardware.shares[i].count;
    for (size_t group = 0; group < comparison->cluster->group_count; group++)
        if (live->hosts[group].count > 0)
            place_group(comparison, row, live, group, room);
    for (size_t i = 0; i < row->hardware.share_count; i++) {
        const struct node_share *const share = &row->hardware.shares[i];
        if (share->count < UNLIMITED && room[i] != 0)
            differ(comparison,
                   "Partition %s has %" PRId64 " %s node%s in the policy, and %" PRId64
                   " in Slurm.",
                   live->name, share->count, share->type->name, plural(share->count),
                   share->count - room[i]);
        else if (share->count >= UNLIMITED && room[i] == UNLIMITED)
            differ(comparison, "Partition %s has %s nodes in the policy, and none in Slurm.",
                   live->name, share->type->name);
    }
}

#include "site/hardware.h"

#include <stdlib.h>
#include <string.h>

bool type_sets_overlap(const struct type_set *a, const struct type_set *b)
{
    for (size_t i = 0; i < COUNT_OF(a->words); i++)
        if (a->words[i] & b->words[i])
            return true;
    return false;
}

/* One feature of one share. */
struct label {
    const char *name;
    size_t share;
    bool is_local;
};

static int compare_labels(const void *a, const void *b)
{
    return strcmp(((const struct label *)a)->name, ((const struct label *)b)->name);
}

static void release(void *memory)
{
    free(*(void **)memory);
}

/* With racks for features the labels far outnumber the features, so they are not kept. */
static void index_features(struct arena *arena, struct hardware *hardware, size_t label_count)
{
    struct label **const owner = ARENA_NEW(arena, struct label *, 1);
    struct feature *features = NULL;
    size_t next = 0;

    arena_defer(arena, release, owner);
    struct label *const labels = *owner = calloc(label_count, sizeof(struct label));
    if (!labels)
        arena_escape(arena);
    for (size_t i = 0; i < hardware->share_count; i++) {
        const struct node_share *const share = &hardware->shares[i];
        for (size_t j = 0; j < share->type->features.count; j++)
            labels[next++] = (struct label){share->type->features.items[j], i, false};
        for (size_t j = 0; j < share->local_features.count; j++)
            labels[next++] = (struct label){share->local_features.items[j], i, true};
    }
    qsort(labels, label_count, sizeof(*labels), compare_labels);

    struct feature *feature = NULL;
    for (size_t i = 0; i < label_count; i++) {
        if (!feature || strcmp(feature->name, labels[i].name) != 0) {
            feature = ARENA_PUSH(arena, features, hardware->feature_count);
            *feature = (struct feature){.name = labels[i].name, .is_local = true};
        }
        type_set_add(&feature->types, labels[i].share);
        feature->is_local &= labels[i].is_local;
    }
    hardware->features = features;
    free(labels);
    *owner = NULL;
}

const struct hardware unknown_hardware = {0};

struct hardware hardware_of(struct arena *arena, const struct node_share *shares, size_t count)
{
    struct hardware hardware = {.shares = shares, .share_count = count};
    size_t label_count = 0;

    for (size_t i = 0; i < count; i++) {
        if (!shares[i].type->has_features)
            type_set_add(&hardware.unlabelled, i);
        label_count += shares[i].type->features.count + shares[i].local_features.count;
    }
    if (label_count > 0)
        index_features(arena, &hardware, label_count);
    return hardware;
}

static int compare_with_feature(const void *name, const void *feature)
{
    return strcmp(name, ((const struct feature *)feature)->name);
}

const struct feature *hardware_feature(const struct hardware *hardware, const char *name)
{
    if (hardware->feature_count == 0)
        return NULL;
    return bsearch(name, hardware->features, hardware->feature_count, sizeof(struct feature),
                   compare_with_feature);
}

/* Slurm tells types apart only by this number: the sum of the name's pieces of four bytes. */
static uint32_t type_number(const char *type)
{
    uint32_t sum = 0;

    for (size_t i = 0; type[i]; i++)
        sum += (uint32_t)(int)type[i] << 8 * (i % sizeof(sum));
    return sum;
}

const char *hardware_gres_type(const struct hardware *hardware, const char *name, const char *type)
{
    const uint32_t number = type_number(type);
    const char *taken_for = type;

    for (size_t i = 0; i < hardware->share_count; i++) {
        const struct gres_list *const on_node = &hardware->shares[i].type->gres;

        for (size_t k = 0; k < on_node->count; k++) {
            const struct gres *const gres = &on_node->items[k];

            if (!gres->type || !text_equal(gres->name, name))
                continue;
            if (text_equal(gres->type, type))
                return type;
            if (type_number(gres->type) == number)
                taken_for = gres->type;
        }
    }
    return taken_for;
}

int64_t hardware_most_threads(const struct hardware *hardware)
{
    int64_t threads = 1;

    for (size_t i = 0; i < hardware->share_count; i++)
        threads = larger(threads, hardware->shares[i].type->threads_per_core);
    return threads;
}

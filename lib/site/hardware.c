#include "site/hardware.h"

bool type_sets_overlap(const struct type_set *a, const struct type_set *b)
{
    for (size_t i = 0; i < COUNT_OF(a->words); i++)
        if (a->words[i] & b->words[i])
            return true;
    return false;
}

/* Notes that nodes of the nth share have these features. */
static void add_features(struct arena *arena, struct hardware *hardware, size_t share,
                         const struct list *names, bool are_local)
{
    for (size_t i = 0; i < names->count; i++) {
        size_t known = hardware->feature_names.texts.count;
        const size_t number = numbering_of(arena, &hardware->feature_names, names->items[i]);

        if (number == known)
            *ARENA_PUSH(arena, hardware->features, known) = (struct feature){.is_local = true};
        type_set_add(&hardware->features[number].types, share);
        hardware->features[number].is_local &= are_local;
    }
}

const struct hardware unknown_hardware = {0};

struct hardware hardware_of(struct arena *arena, const struct node_share *shares, size_t count)
{
    struct hardware hardware = {.shares = shares, .share_count = count};

    for (size_t i = 0; i < count; i++) {
        if (!shares[i].type->has_features)
            type_set_add(&hardware.unlabelled, i);
        add_features(arena, &hardware, i, &shares[i].type->features, false);
        add_features(arena, &hardware, i, &shares[i].local_features, true);
    }
    return hardware;
}

const struct feature *hardware_feature(const struct hardware *hardware, const char *name)
{
    size_t number;

    if (!numbering_find(&hardware->feature_names, name, &number))
        return NULL;
    return &hardware->features[number];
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

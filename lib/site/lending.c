#include "site/lending.h"

static bool has_gpu_type(const struct node_type *type, const char *name)
{
    for (size_t i = 0; i < type->gres.count; i++)
        if (gres_is_gpu(&type->gres.items[i]) && text_equal(type->gres.items[i].type, name))
            return true;
    return false;
}

static bool gpus_agree(const struct node_type *stated, const struct node_type *real)
{
    if (stated->gpus > 0 && stated->gpus != real->gpus)
        return false;
    for (size_t i = 0; i < stated->gres.count; i++) {
        const struct gres *const gres = &stated->gres.items[i];
        if (gres_is_gpu(gres) && gres->type && !has_gpu_type(real, gres->type))
            return false;
    }
    return true;
}

static bool features_agree(const struct node_type *stated, const struct node_share *nodes)
{
    for (size_t i = 0; i < stated->features.count; i++) {
        const char *const name = stated->features.items[i];
        if (!list_has(&nodes->type->features, name) && !list_has(&nodes->local_features, name))
            return false;
    }
    return true;
}

static bool describes(const struct node_type *stated, const struct node_share *nodes)
{
    const bool cores_agree = stated->cores == UNLIMITED || stated->cores == nodes->type->cores;

    return cores_agree && gpus_agree(stated, nodes->type) && features_agree(stated, nodes);
}

/* A policy often rounds a node's memory, so that need not be equal. */
static int64_t memory_gap(const struct node_type *stated, const struct node_type *real)
{
    return larger(stated->memory_mib, real->memory_mib) -
           smaller(stated->memory_mib, real->memory_mib);
}

static bool is_nearer(const struct node_type *a, const struct node_type *b,
                      const struct node_type *real)
{
    if (a->gpus != b->gpus)
        return a->gpus == real->gpus;
    if (memory_gap(a, real) != memory_gap(b, real))
        return memory_gap(a, real) < memory_gap(b, real);
    return a->features.count > b->features.count;
}

const struct node_type *node_type_lender(const struct site *site, const struct node_share *nodes)
{
    const struct node_type *best = NULL;

    for (size_t i = 0; i < site->node_type_count; i++) {
        const struct node_type *const type = &site->node_types[i];
        if (describes(type, nodes) && (!best || is_nearer(type, best, nodes->type)))
            best = type;
    }
    return best;
}

struct node_type node_type_lent(const struct site *site, const struct node_share *nodes)
{
    const struct node_type *const lender = node_type_lender(site, nodes);
    struct node_type type = *nodes->type;

    if (!lender)
        return type;
    type.name = lender->name;
    if (type.gpus > 0)
        type.gpu_memory_mib = lender->gpu_memory_mib;
    if (lender->arch)
        type.arch = lender->arch;
    return type;
}

#include "journal/digest.h"

#include <inttypes.h>

/* This is FNV-1a. */
uint64_t text_hash(const char *text)
{
    uint64_t hash = UINT64_C(0xcbf29ce484222325);

    for (; *text; text++)
        hash = (hash ^ (unsigned char)*text) * UINT64_C(0x100000001b3);
    return hash;
}

static const char *text_digest(struct arena *arena, const char *text)
{
    return text_format(arena, "%016" PRIx64, text_hash(text));
}

const char *source_digest(struct arena *arena, const struct source *source)
{
    return text_digest(arena, source->text);
}

const char *policy_digest(struct arena *arena, const struct policy *policy)
{
    struct list digests = {0};

    for (size_t i = 0; i < policy->source_count; i++)
        list_add(arena, &digests, source_digest(arena, policy->sources[i]));
    return text_digest(arena, list_join(arena, &digests, " "));
}

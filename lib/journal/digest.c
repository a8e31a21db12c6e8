#include "journal/digest.h"

#include <inttypes.h>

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

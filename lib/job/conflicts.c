#include "job/conflicts.h"

struct pair {
    const char *one;
    const char *other;
};

/* Where one is typed and the other comes from a variable, the typed one holds. */
static const struct pair rivals[] = {
    {"mem", "mem-per-cpu"},         {"mem", "mem-per-gpu"},
    {"mem-per-cpu", "mem-per-gpu"}, {"cpus-per-task", "cpus-per-gpu"},
    {"core-spec", "thread-spec"},
};

/* These are refused together, wherever they come from. */
static const struct pair exclusions[] = {
    {"ntasks-per-gpu", "gpus-per-task"},
    {"ntasks-per-gpu", "gpus-per-socket"},
    {"ntasks-per-gpu", "ntasks-per-node"},
    {"ntasks-per-tres", "gpus-per-task"},
    {"ntasks-per-tres", "gpus-per-socket"},
    {"ntasks-per-tres", "ntasks-per-node"},
    {"bb", "bbf"},
};

/* The last two beat --hint only where the quirk says so. Elsewhere a typed hint clears them. */
static const char *const hint_rivals[] = {"ntasks-per-core", "threads-per-core", "extra-node-info",
                                          "sockets-per-node", "cores-per-socket"};

static bool is_typed(const struct settings *settings, const char *name)
{
    const struct setting *const setting = settings_last(settings, name);

    return setting && !setting->by_variable;
}

static bool has_both(const struct settings *settings, const struct pair *pair)
{
    return settings_last(settings, pair->one) && settings_last(settings, pair->other);
}

static bool refuse_pair(struct sbatch_reader *reader, const struct pair *pair)
{
    return reader_refuse(reader, "--%s and --%s cannot be given together.", pair->other, pair->one);
}

static bool resolve_rivals(struct sbatch_reader *reader, struct settings *settings)
{
    for (const struct pair *pair = rivals; pair < rivals + COUNT_OF(rivals); pair++) {
        const bool one_is_typed = is_typed(settings, pair->one);
        if (one_is_typed != is_typed(settings, pair->other))
            settings_drop(settings, one_is_typed ? pair->other : pair->one);
    }
    for (const struct pair *pair = rivals; pair < rivals + COUNT_OF(rivals); pair++)
        if (has_both(settings, pair))
            return refuse_pair(reader, pair);
    return true;
}

/* A hint gives way to its rivals, unless it is typed and they are not. */
static void resolve_hint(const struct sbatch_reader *reader, struct settings *settings)
{
    const size_t count = COUNT_OF(hint_rivals) - (reader->quirks.hint_yields_to_sockets ? 0 : 2);

    for (size_t i = 0; i < count; i++)
        if (is_typed(settings, hint_rivals[i]))
            settings_drop(settings, "hint");
    for (size_t i = 0; i < COUNT_OF(hint_rivals); i++) {
        if (is_typed(settings, "hint"))
            settings_drop(settings, hint_rivals[i]);
        else if (i < count && settings_last(settings, hint_rivals[i]))
            settings_drop(settings, "hint");
    }
}

static bool refuse_exclusions(struct sbatch_reader *reader, const struct settings *settings)
{
    static const struct pair sharings = {"exclusive", "oversubscribe"};
    const struct setting *const gres = settings_last(settings, "gres");
    const bool gres_has_gpus =
        gres && (text_starts_with(gres->value, "gpu") || strstr(gres->value, ",gpu"));

    for (const struct pair *pair = exclusions; pair < exclusions + COUNT_OF(exclusions); pair++)
        if (has_both(settings, pair))
            return refuse_pair(reader, pair);
    if (reader->quirks.refuses_two_sharings && is_typed(settings, sharings.one) &&
        is_typed(settings, sharings.other))
        return refuse_pair(reader, &sharings);
    if (reader->quirks.refuses_gpus_twice && gres_has_gpus &&
        settings_last(settings, "gpus-per-node"))
        return refuse_pair(reader, &(struct pair){"gres=gpu", "gpus-per-node"});
    return true;
}

bool conflicts_resolve(struct sbatch_reader *reader, struct settings *settings)
{
    resolve_hint(reader, settings);
    return resolve_rivals(reader, settings) && refuse_exclusions(reader, settings);
}

#include "job/words.h"

#include <inttypes.h>
#include <strings.h>

#include "job/numbers.h"

const char *mail_type_normalize(struct arena *arena, const char *types)
{
    static const struct {
        const char *name;
        bool in_all;
    } known[] = {
        {"BEGIN", true},          {"END", true},
        {"FAIL", true},           {"REQUEUE", true},
        {"STAGE_OUT", true},      {"INVALID_DEPEND", true},
        {"TIME_LIMIT", false},    {"TIME_LIMIT_90", false},
        {"TIME_LIMIT_80", false}, {"TIME_LIMIT_50", false},
        {"ARRAY_TASKS", false},
    };
    const struct list given = list_split(arena, text_lower(arena, types), ",");
    struct list names = {0};

    if (given.count == 0 || list_has(&given, "none"))
        return "";
    for (size_t i = 0; i < COUNT_OF(known); i++) {
        const bool named = list_has(&given, text_lower(arena, known[i].name));
        if (named || (known[i].in_all && list_has(&given, "all")))
            list_add(arena, &names, known[i].name);
    }
    if (names.count == 0)
        return NULL;
    return list_join(arena, &names, ",");
}

struct flag {
    const char *name;
    const char *opposite; /* may be NULL */
};

/* In the order in which a job holds them, up to one with no name. */
static const struct flag gres_flags[] = {
    {"enforce-binding", "disable-binding"},
    {"disable-binding", "enforce-binding"},
    {"one-task-per-sharing", "multiple-tasks-per-sharing"},
    {"multiple-tasks-per-sharing", "one-task-per-sharing"},
    {"allow-task-sharing", NULL},
    {0},
};
static const struct flag job_flags[] = {
    {"kill-on-invalid-dep", "no-kill-on-invalid-dep"},
    {"no-kill-on-invalid-dep", "kill-on-invalid-dep"},
    {"spread-job", NULL},
    {"spread-segments", NULL},
    {"consolidate-segments", NULL},
    {"stepmgr", NULL},
    {"expedite", NULL},
    {0},
};

/* Counts from 1, so that 0 is a name that the list lacks. */
static size_t last_place(const struct list *list, const char *name)
{
    size_t place = list->count;

    while (place > 0 && !text_equal(list->items[place - 1], name))
        place--;
    return place;
}

static bool is_flag(const struct flag *flags, const char *name)
{
    while (flags->name && strcmp(flags->name, name) != 0)
        flags++;
    return flags->name != NULL;
}

static const char *flags_spelling(struct arena *arena, const struct flag *flags, const char *text)
{
    const struct list given = list_split(arena, text_lower(arena, text), ",");
    struct list names = {0};

    for (size_t i = 0; i < given.count; i++)
        if (!is_flag(flags, given.items[i]))
            return NULL;
    for (const struct flag *flag = flags; flag->name; flag++)
        if (last_place(&given, flag->name) > last_place(&given, flag->opposite))
            list_add(arena, &names, flag->name);
    return list_join(arena, &names, ",");
}

/* Slurm knows a word of --cpu-freq by its first letters. */
struct short_form {
    const char *start;
    const char *word;
};

static const struct short_form frequencies[] = {
    {"lo", "low"}, {"med", "medium"}, {"him1", "highm1"}, {"highm1", "highm1"}, {"hi", "high"}, {0},
};
static const struct short_form governors[] = {
    {"co", "conservative"},
    {"onde", "ondemand"},
    {"perf", "performance"},
    {"pow", "powersave"},
    {"sche", "schedutil"},
    {"user", "userspace"},
    {0},
};

static const char *in_full(const struct short_form *forms, const char *text)
{
    while (forms->start && strncasecmp(text, forms->start, strlen(forms->start)) != 0)
        forms++;
    return forms->word;
}

static const char *frequency_spelling(struct arena *arena, const char *text)
{
    int64_t kilohertz;

    if (!integer_parse(text, &kilohertz))
        return in_full(frequencies, text);
    if (kilohertz <= 0 || kilohertz > INT32_MAX)
        return NULL;
    return text_format(arena, "%" PRId64, kilohertz);
}

const char *option_spelling(struct arena *arena, enum job_option option, const char *text)
{
    switch (option) {
    case OPT_MAIL_TYPE:
        return mail_type_normalize(arena, text);
    case OPT_GRES_FLAGS:
        return flags_spelling(arena, gres_flags, text);
    case OPT_JOB_FLAGS:
        return flags_spelling(arena, job_flags, text);
    case OPT_CPU_FREQ_MIN:
    case OPT_CPU_FREQ_MAX:
        return frequency_spelling(arena, text);
    case OPT_CPU_FREQ_GOV:
        return in_full(governors, text);
    default:
        return text;
    }
}

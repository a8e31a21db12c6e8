#include "site/constraint.h"

#include <string.h>

enum {
    MAX_CHOICES = 64,
    KEPT_EXPRESSIONS = 8,
    READING_BUCKETS = 61
};

static const struct type_set every_type = {{UINT64_MAX, UINT64_MAX, UINT64_MAX, UINT64_MAX}};
static const struct constraint anything = {.choices = &every_type, .choice_count = 1};

/* Works out what an expression allows of one partition's nodes. */
struct matching {
    const struct type_set *named; /* the types that have each of the expression's features */
    struct constraint result;
    struct type_set choices[MAX_CHOICES + 1];
};

/* The types that a group allows. Slurm reads from left to right, with no precedence. */
static struct type_set match_group(struct matching *matching, const struct feature_group *group)
{
    struct constraint *const result = &matching->result;
    struct type_set types = every_type;

    for (size_t i = 0; i < group->count; i++) {
        const struct feature_term *const term = &group->terms[i];
        struct type_set allowed =
            term->group ? match_group(matching, term->group) : matching->named[term->feature];

        if (term->is_counted) {
            result->quotas[result->quota_count++] = (struct quota){allowed, term->nodes};
            /* The job's other nodes may be anything. */
            allowed = every_type;
        }
        if (term->after_or)
            type_set_join(&types, &allowed);
        else
            type_set_intersect(&types, &allowed);
        if (group->in_brackets && result->choice_count <= MAX_CHOICES)
            matching->choices[result->choice_count++] = allowed;
    }
    /* [a&b] asks for some nodes of each, so none is ruled out. */
    if (group->in_brackets && group->has_and) {
        result->choice_count = 0;
        return every_type;
    }
    return types;
}

/* In brackets, no node counts for two quotas. */
static int64_t least_nodes(const struct constraint *constraint, bool in_brackets)
{
    int64_t nodes = 0;

    for (size_t i = 0; i < constraint->quota_count; i++)
        if (in_brackets)
            nodes = plus(nodes, constraint->quotas[i].nodes);
        else
            nodes = larger(nodes, constraint->quotas[i].nodes);
    return nodes;
}

/* Keeps the first of each set, in order. Returns how many that leaves. */
static size_t drop_repeats(struct type_set *sets, size_t count)
{
    size_t kept = 0;

    for (size_t i = 0; i < count; i++) {
        size_t same = 0;

        while (same < kept && !type_sets_are_equal(&sets[same], &sets[i]))
            same++;
        if (same == kept)
            sets[kept++] = sets[i];
    }
    return kept;
}

static struct constraint match(struct arena *arena, const struct constraint_syntax *syntax,
                               const struct hardware *hardware, struct type_set *named)
{
    struct matching matching = {.named = named};
    struct constraint *const result = &matching.result;

    for (size_t i = 0; i < syntax->features.count; i++) {
        const struct feature *const found = hardware_feature(hardware, syntax->features.items[i]);

        named[i] = hardware->unlabelled;
        if (found)
            type_set_join(&named[i], &found->types);
    }

    result->quotas = ARENA_NEW(arena, struct quota, syntax->counted_terms);

    const struct type_set types = match_group(&matching, syntax->whole);
    if (result->quota_count > 0 && syntax->whole->has_or)
        return anything;

    /* Choices that cannot be followed are taken as one, which allows more than Slurm will. */
    const bool follows_choices =
        result->choice_count > 0 && result->choice_count <= MAX_CHOICES && !syntax->whole->has_or;
    if (!follows_choices) {
        matching.choices[0] = every_type;
        result->choice_count = 1;
    }
    /* Beside a count, Slurm ignores the features that have none. */
    for (size_t i = 0; i < result->choice_count && result->quota_count == 0; i++)
        type_set_intersect(&matching.choices[i], &types);
    result->has_choices = result->choice_count > 1;
    result->choice_count = drop_repeats(matching.choices, result->choice_count);
    result->choices = memcpy(ARENA_NEW(arena, struct type_set, result->choice_count),
                             matching.choices, result->choice_count * sizeof(struct type_set));
    result->least_nodes = least_nodes(result, syntax->text[0] == '[');
    return *result;
}

/* What an expression allows of any hardware that has these features. */
struct reading {
    const struct feature *features;
    struct type_set unlabelled;
    struct constraint constraint;
    const struct reading *next;
};

struct known_constraint {
    struct constraint_syntax syntax;
    struct type_set *named;                          /* room for struct matching's */
    const struct reading *readings[READING_BUCKETS]; /* by the address of the features */
    struct known_constraint *next;
};

/* Moves the expression to the front of the list, where it is added if it is new. Rules can write
 * another for each candidate, so only the latest few are looked through. */
static struct known_constraint *recall(struct arena *arena, struct known_constraint **list,
                                       const char *expression)
{
    struct known_constraint *known = NULL;
    struct known_constraint **link = list;

    for (int i = 0; *link && i < KEPT_EXPRESSIONS; i++, link = &(*link)->next)
        if (text_equal((*link)->syntax.text, expression)) {
            known = *link;
            *link = known->next;
            break;
        }
    if (!known) {
        known = ARENA_NEW(arena, struct known_constraint, 1);
        known->syntax = constraint_parse(arena, expression);
        known->named = ARENA_NEW(arena, struct type_set, known->syntax.features.count);
    }
    known->next = *list;
    *list = known;
    return known;
}

struct constraint constraint_read(struct arena *arena, struct known_constraint **known_so_far,
                                  const struct hardware *hardware, const char *expression)
{
    if (!expression)
        return anything;

    struct known_constraint *const known = recall(arena, known_so_far, expression);
    if (!known->syntax.whole)
        return anything;

    const struct reading **const bucket =
        &known->readings[(uintptr_t)hardware->features % READING_BUCKETS];
    for (const struct reading *reading = *bucket; reading; reading = reading->next)
        if (reading->features == hardware->features &&
            type_sets_are_equal(&reading->unlabelled, &hardware->unlabelled))
            return reading->constraint;

    struct reading *const reading = ARENA_NEW(arena, struct reading, 1);
    *reading = (struct reading){
        .features = hardware->features,
        .unlabelled = hardware->unlabelled,
        .constraint = match(arena, &known->syntax, hardware, known->named),
        .next = *bucket,
    };
    *bucket = reading;
    return reading->constraint;
}

/* Whether every node that the expression allows must match `term`: it stands between two &, with no
 * | after it. A term with a | of its own has that force only at the start. */
static bool requires_term(struct arena *arena, const char *expression, const char *term,
                          bool only_at_start)
{
    const char *const padded = text_format(arena, "&%s&", expression);
    const char *const wanted = text_format(arena, "&%s&", term);
    const char *const found = strstr(padded, wanted);

    if (!found || (only_at_start && found != padded))
        return false;
    return !strchr(found + strlen(wanted), '|');
}

const char *constraint_and(struct arena *arena, const char *expression, const char *addition)
{
    if (!expression || strcmp(expression, addition) == 0)
        return addition;
    if (strchr(expression, '*') || strchr(addition, '*'))
        return NULL;

    const bool needs_parentheses = strchr(addition, '|') && !strpbrk(addition, "([");
    const char *const term = needs_parentheses ? text_format(arena, "(%s)", addition) : addition;

    /* Slurm takes nothing after a bracket group as applying to all nodes. */
    if (strchr(expression, '[')) {
        const char *const prefix = text_format(arena, "%s&", term);
        if (text_starts_with(text_format(arena, "%s&", expression), prefix))
            return expression;
        return text_format(arena, "%s%s", prefix, expression);
    }
    if (requires_term(arena, expression, term, false) ||
        requires_term(arena, expression, addition, true))
        return expression;
    return text_format(arena, "%s&%s", expression, term);
}

bool job_avoid_types(struct arena *arena, struct job *job, const struct hardware *hardware,
                     const struct type_set *types)
{
    struct list features = {0};
    struct list local = {0};

    for (size_t i = 0; i < hardware->feature_names.texts.count; i++)
        if (!type_sets_overlap(&hardware->features[i].types, types))
            list_add(arena, hardware->features[i].is_local ? &local : &features,
                     hardware->feature_names.texts.items[i]);
    /* There can be one of these for each rack, so they serve only where there are no others. */
    if (features.count == 0)
        features = local;
    if (features.count == 0)
        return false;
    list_sort(&features);

    const char *const both =
        constraint_and(arena, job_text(job, OPT_CONSTRAINT), list_join(arena, &features, "|"));
    if (both)
        job_set_text(job, OPT_CONSTRAINT, both);
    return both != NULL;
}

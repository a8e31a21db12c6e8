#include "site/constraint.h"

#include <string.h>

enum {
    MAX_DEPTH = 8,
    MAX_CHOICES = 64
};

static const char operators[] = "&|,()[]*";
static const struct type_set every_type = {{UINT64_MAX, UINT64_MAX, UINT64_MAX, UINT64_MAX}};

struct parser {
    struct arena *arena;
    const struct hardware *hardware;
    const char *next;
    struct constraint result;
    struct type_set *choices;
    bool malformed;
    bool either_outside_brackets;
};

static struct type_set read_feature(struct parser *parser)
{
    const size_t length = strcspn(parser->next, operators);
    const struct hardware *const hardware = parser->hardware;
    const struct feature *const found =
        hardware_feature(hardware, text_copy(parser->arena, parser->next, length));
    struct type_set types = hardware->unlabelled;

    parser->malformed |= length == 0;
    parser->next += length;
    if (found)
        type_set_join(&types, &found->types);
    return types;
}

static struct type_set read_sequence(struct parser *parser, char close, int depth);

/* A feature or a group, with its count if it has one. Returns the types that it allows. */
static struct type_set read_term(struct parser *parser, int depth)
{
    const char open = *parser->next;
    struct type_set types;
    int64_t nodes;

    if (open == '(' || open == '[') {
        parser->next++;
        types = read_sequence(parser, open == '(' ? ')' : ']', depth + 1);
    } else {
        types = read_feature(parser);
    }
    if (*parser->next != '*')
        return types;
    parser->next++;
    parser->malformed |= !digits_read(&parser->next, &nodes);
    *ARENA_PUSH(parser->arena, parser->result.quotas, parser->result.quota_count) =
        (struct quota){types, nodes};
    /* The job's other nodes may be anything. */
    return every_type;
}

/* Slurm reads from left to right, with no precedence. */
static struct type_set read_sequence(struct parser *parser, char close, int depth)
{
    struct type_set types = every_type;
    bool any_both = false;
    size_t terms = 0;

    parser->malformed |= depth > MAX_DEPTH;
    for (char joint = '&'; !parser->malformed; joint = *parser->next++) {
        const struct type_set term = read_term(parser, depth);
        if (joint == '|')
            type_set_join(&types, &term);
        else
            type_set_intersect(&types, &term);
        any_both |= terms++ > 0 && joint != '|';
        parser->either_outside_brackets |= joint == '|' && depth == 0;
        if (close == ']' && parser->result.choice_count <= MAX_CHOICES)
            *ARENA_PUSH(parser->arena, parser->choices, parser->result.choice_count) = term;
        if (*parser->next == close) {
            parser->next += close != '\0';
            break;
        }
        parser->malformed |= !*parser->next || !strchr("&|,", *parser->next);
        if (parser->malformed)
            break;
    }
    /* [a&b] asks for some nodes of each, so none is ruled out. */
    if (close == ']' && any_both) {
        parser->result.choice_count = 0;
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

struct constraint constraint_read(struct arena *arena, const struct hardware *hardware,
                                  const char *expression)
{
    static const struct constraint anything = {.choices = &every_type, .choice_count = 1};

    if (!expression)
        return anything;

    struct parser parser = {.arena = arena, .hardware = hardware, .next = expression};
    struct constraint *const result = &parser.result;
    const struct type_set types = read_sequence(&parser, '\0', 0);
    if (parser.malformed || (result->quota_count > 0 && parser.either_outside_brackets))
        return anything;

    /* Choices that cannot be followed are taken as one, which allows more than Slurm will. */
    const bool follows_choices = result->choice_count > 0 && result->choice_count <= MAX_CHOICES &&
                                 !parser.either_outside_brackets;
    if (!follows_choices) {
        result->choice_count = 0;
        *ARENA_PUSH(arena, parser.choices, result->choice_count) = every_type;
    }
    /* Beside a count, Slurm ignores the features that have none. */
    for (size_t i = 0; i < result->choice_count && result->quota_count == 0; i++)
        type_set_intersect(&parser.choices[i], &types);
    result->choices = parser.choices;
    result->least_nodes = least_nodes(result, expression[0] == '[');
    return *result;
}

struct list constraint_features(struct arena *arena, const char *expression)
{
    const struct list terms = list_split(arena, expression, "&|,()[]");
    struct list names = {0};

    for (size_t i = 0; i < terms.count; i++)
        if (terms.items[i][0] != '*')
            list_add(arena, &names, text_copy(arena, terms.items[i], strcspn(terms.items[i], "*")));
    return names;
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

    for (size_t i = 0; i < hardware->feature_count; i++)
        if (!type_sets_overlap(&hardware->features[i].types, types))
            list_add(arena, hardware->features[i].is_local ? &local : &features,
                     hardware->features[i].name);
    /* There can be one of these for each rack, so they serve only where there are no others. */
    if (features.count == 0)
        features = local;
    if (features.count == 0)
        return false;

    const char *const both =
        constraint_and(arena, job_text(job, OPT_CONSTRAINT), list_join(arena, &features, "|"));
    if (both)
        job_set_text(job, OPT_CONSTRAINT, both);
    return both != NULL;
}

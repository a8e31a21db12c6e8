#include "site/constraint_syntax.h"

#include "base/numbering.h"
#include "base/units.h"
#include "job/numbers.h"

enum {
    MAX_DEPTH = 8
};

struct parser {
    struct arena *arena;
    const char *next;
    struct numbering features;
    size_t counted_terms;
    bool malformed;
};

/* Returns the feature's number. */
static size_t read_feature(struct parser *parser)
{
    const size_t length = strcspn(parser->next, "&|,()[]*");
    const char *const name = text_copy(parser->arena, parser->next, length);

    parser->malformed |= length == 0;
    parser->next += length;
    return numbering_of(parser->arena, &parser->features, name);
}

static const struct feature_group *read_group(struct parser *parser, char close, int depth);

static struct feature_term read_term(struct parser *parser, int depth)
{
    struct feature_term term = {0};

    if (character_take(&parser->next, '('))
        term.group = read_group(parser, ')', depth + 1);
    else if (character_take(&parser->next, '['))
        term.group = read_group(parser, ']', depth + 1);
    else
        term.feature = read_feature(parser);
    term.is_counted = character_take(&parser->next, '*');
    parser->counted_terms += term.is_counted;
    if (term.is_counted && !digits_read(&parser->next, &term.nodes))
        parser->malformed = true;
    return term;
}

/* Reads up to `close`, and past it unless it ends the text. */
static const struct feature_group *read_group(struct parser *parser, char close, int depth)
{
    struct feature_group *const group = ARENA_NEW(parser->arena, struct feature_group, 1);
    bool after_or = false;

    group->in_brackets = close == ']';
    parser->malformed |= depth > MAX_DEPTH;
    while (!parser->malformed) {
        struct feature_term term = read_term(parser, depth);

        term.after_or = after_or;
        *ARENA_PUSH(parser->arena, group->terms, group->count) = term;
        if (*parser->next == close) {
            parser->next += close != '\0';
            break;
        }
        after_or = character_take(&parser->next, '|');
        if (after_or)
            group->has_or = true;
        else if (character_take(&parser->next, '&') || character_take(&parser->next, ','))
            group->has_and = true;
        else
            parser->malformed = true;
    }
    return group;
}

struct constraint_syntax constraint_parse(struct arena *arena, const char *text)
{
    struct parser parser = {.arena = arena, .next = text};
    const struct feature_group *const whole = read_group(&parser, '\0', 0);

    if (parser.malformed)
        return (struct constraint_syntax){.text = text};
    return (struct constraint_syntax){text, whole, parser.features.texts, parser.counted_terms};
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

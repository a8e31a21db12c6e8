/* Cuts the text of an expression into names, literals and signs. */
#include "rules/parser.h"

#include <string.h>

#define DIGITS "0123456789"
#define NAME_CHARACTERS "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ_" DIGITS
#define BLANKS " \t\r\n"

bool is_identifier(const char *name)
{
    return *name && !strchr(DIGITS, *name) && !name[strspn(name, NAME_CHARACTERS)];
}

/* YAML may have folded lines and undone quoting, so the text is followed through its file. */
struct place parser_place(const struct parser *parser, size_t offset)
{
    const struct source *const source = parser->snippet.place.source;
    const char *const text = parser->snippet.text;
    const char *at = source->text + place_offset(parser->snippet.place);
    const bool starts_with_mark = *at && *at != *text;

    /* The mark is a quote, or the "|" or ">" whose text starts on the next line. */
    if (starts_with_mark && strchr("|>", *at))
        at += strcspn(at, "\n");
    else if (starts_with_mark)
        at++;
    for (size_t i = 0; i <= offset && text[i]; i++) {
        if (strchr(BLANKS, text[i]))
            continue;

        const char *const found = strchr(at, text[i]);
        if (found)
            at = found + (i < offset);
    }
    return place_ahead(parser->snippet.place, at);
}

/* A hyphen belongs to a literal only in 2025-03-31 and 7-00:00:00. Elsewhere it subtracts. */
static size_t literal_length(const char *text)
{
    const size_t first = strspn(text, DIGITS);
    size_t length = first;

    if (text[first] == '-') {
        const size_t second = first + 1 + strspn(text + first + 1, DIGITS);
        const bool is_time = text[second] == ':';
        const bool is_date = first == strlen("2025") && text[second] == '-';
        if (is_time || is_date)
            length = second + 1;
    }
    return length + strspn(text + length, NAME_CHARACTERS ".:");
}

static void read_literal(struct parser *parser, const char *text)
{
    struct token *const token = &parser->token;
    const size_t length = literal_length(text);

    token->kind = TOKEN_LITERAL;
    token->text = text_copy(parser->arena, text, length);
    token->value = value_infer(parser->arena, token->text);
    if (text[length - 1] == 'm' && token->value.type == TYPE_DURATION)
        PARSER_FAIL(parser, token->offset, "\"%s\" could be a time or a size. Write min or M.",
                    token->text);
    if (token->value.type == TYPE_TEXT)
        PARSER_FAIL(parser, token->offset,
                    "\"%s\" is not a number, size (4G), duration (4h, 1:00:00) or date "
                    "(2025-03-31). Text goes in quotes.",
                    token->text);
    parser->next += length;
}

/* Only a quote is escaped, so that a pattern's backslashes stay as they are. */
static void read_text(struct parser *parser, const char *text)
{
    const char quote = *text;
    size_t end = 1;

    while (text[end] != quote) {
        if (!text[end])
            PARSER_FAIL(parser, parser->token.offset, "This quote is never closed.");
        if (text[end] == '\\' && text[end + 1])
            end++;
        end++;
    }

    char *const value = arena_alloc(parser->arena, end, 1);
    for (size_t in = 1, out = 0; in < end; in++) {
        const bool escapes_quote = text[in] == '\\' && text[in + 1] == quote && in + 1 < end;
        if (!escapes_quote)
            value[out++] = text[in];
    }
    parser->token.kind = TOKEN_LITERAL;
    parser->token.text = value;
    parser->token.value = text_value(value);
    parser->next += end + 1;
}

static void read_sign(struct parser *parser, const char *text)
{
    static const char *const signs[] = {"==", "!=", "<=", ">=", "<", ">", "+", "-", "*",
                                        "/",  "%",  "(",  ")",  "[", "]", ",", ".", "}"};
    static const char *const slips[][2] = {
        {"=~", "matches"},       {"=", "=="}, {"&", "and"}, {"|", "or"}, {"!", "not"}, {"~", "!="},
        {"${", "the name alone"}};

    for (size_t i = 0; i < COUNT_OF(signs); i++)
        if (text_starts_with(text, signs[i])) {
            parser->token.kind = TOKEN_SIGN;
            parser->token.text = signs[i];
            parser->next += strlen(signs[i]);
            return;
        }
    for (size_t i = 0; i < COUNT_OF(slips); i++)
        if (text_starts_with(text, slips[i][0]))
            PARSER_FAIL(parser, parser->token.offset, "Conditions do not use \"%s\". Write %s.",
                        slips[i][0], slips[i][1]);
    PARSER_FAIL(parser, parser->token.offset, "This character has no meaning here.%s",
                (unsigned char)*text < 0x80 ? "" : " Is it a typographic quote or space?");
}

void parser_advance(struct parser *parser)
{
    parser->last_end = parser->next;
    parser->next += strspn(parser->snippet.text + parser->next, BLANKS);

    const char *const text = parser->snippet.text + parser->next;
    const size_t name_length = strspn(text, NAME_CHARACTERS);
    parser->token = (struct token){.kind = TOKEN_END, .text = "", .offset = parser->next};
    if (*text >= '0' && *text <= '9') {
        read_literal(parser, text);
    } else if (name_length > 0) {
        parser->token.kind = TOKEN_NAME;
        parser->token.text = text_copy(parser->arena, text, name_length);
        parser->next += name_length;
    } else if (*text == '"' || *text == '\'') {
        read_text(parser, text);
    } else if (*text) {
        read_sign(parser, text);
    }
}

bool parser_at(const struct parser *parser, const char *text)
{
    return parser->token.kind != TOKEN_LITERAL && strcmp(parser->token.text, text) == 0;
}

bool parser_take(struct parser *parser, const char *text)
{
    if (!parser_at(parser, text))
        return false;
    parser_advance(parser);
    return true;
}

void parser_expect(struct parser *parser, const char *text)
{
    if (!parser_take(parser, text))
        PARSER_FAIL(parser, parser->token.offset, "A \"%s\" is missing here.", text);
}

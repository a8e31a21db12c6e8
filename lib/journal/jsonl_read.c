#include "journal/jsonl.h"

#include "base/units.h"

enum {
    MAX_DEPTH = 16
};

struct parser {
    struct arena *arena;
    char *at;
    int depth;
};

static void skip_blanks(struct parser *parser)
{
    while (*parser->at == ' ' || *parser->at == '\t' || *parser->at == '\r' || *parser->at == '\n')
        parser->at++;
}

static bool take(struct parser *parser, char wanted)
{
    skip_blanks(parser);
    if (*parser->at != wanted)
        return false;
    parser->at++;
    return true;
}

static bool take_word(struct parser *parser, const char *word)
{
    if (!text_starts_with(parser->at, word))
        return false;
    parser->at += strlen(word);
    return true;
}

/* Reads \uXXXX. Returns 0 if that is not what follows; no text may hold a NUL anyway. */
static uint32_t read_unit(struct parser *parser)
{
    static const char digits[] = "0123456789abcdef";
    uint32_t unit = 0;

    if (!take_word(parser, "\\u"))
        return 0;
    for (int i = 0; i < 4; i++, parser->at++) {
        const char *const digit = strchr(digits, letter_lower(*parser->at));
        if (!digit || !*digit)
            return 0;
        unit = unit << 4 | (uint32_t)(digit - digits);
    }
    return unit;
}

static char *put_utf8(char *out, uint32_t character)
{
    static const uint32_t first_bits[] = {0x00, 0xc0, 0xe0, 0xf0};
    const int more = (character >= 0x80) + (character >= 0x800) + (character >= 0x10000);

    *out++ = (char)(first_bits[more] | character >> 6 * more);
    for (int i = more - 1; i >= 0; i--)
        *out++ = (char)(0x80 | (character >> 6 * i & 0x3f));
    return out;
}

/* Writes what the escape stands for, which is never longer. Returns NULL if it is malformed. */
static char *decode_escape(struct parser *parser, char *out)
{
    static const char letters[] = "\"\\/bfnrt";
    static const char meanings[] = "\"\\/\b\f\n\r\t";
    const char *const letter = strchr(letters, parser->at[1]);

    if (letter && *letter) {
        parser->at += 2;
        *out = meanings[letter - letters];
        return out + 1;
    }

    const uint32_t unit = read_unit(parser);
    if (unit >= 0xdc80 && unit <= 0xdcff) {
        *out = (char)(unit & 0xff);
        return out + 1;
    }
    if (unit < 0xd800 || unit > 0xdfff)
        return unit ? put_utf8(out, unit) : NULL;

    const uint32_t low = read_unit(parser);
    if (unit >= 0xdc00 || low < 0xdc00 || low > 0xdfff)
        return NULL;
    return put_utf8(out, 0x10000 + ((unit - 0xd800) << 10) + (low - 0xdc00));
}

/* NULL if no text follows. */
static const char *read_text(struct parser *parser)
{
    if (!take(parser, '"'))
        return NULL;

    char *const text = parser->at;
    char *out = text;

    /* Most texts have no escape, and stay where they are. */
    while ((unsigned char)*out >= ' ' && *out != '"' && *out != '\\')
        out++;
    parser->at = out;
    while (*parser->at != '"') {
        if ((unsigned char)*parser->at < ' ')
            return NULL;
        if (*parser->at == '\\')
            out = decode_escape(parser, out);
        else
            *out++ = *parser->at++;
        if (!out)
            return NULL;
    }
    parser->at++;
    *out = '\0';
    return text;
}

static bool read_number(struct parser *parser, struct jsonl_value *value)
{
    const bool is_negative = take(parser, '-');
    const char *end = parser->at;

    if (!digits_read(&end, &value->number))
        return false;

    const size_t fraction = strspn(end, ".eE+-0123456789");
    parser->at += (size_t)(end - parser->at) + fraction;
    value->kind = fraction > 0 ? JSONL_OTHER_NUMBER : JSONL_NUMBER;
    if (is_negative)
        value->number = -value->number;
    return true;
}

static bool read_value(struct parser *parser, struct jsonl_value *value);

/* Reads what follows the opening bracket of an array or an object. */
static bool read_items(struct parser *parser, struct jsonl_value *parent, char closing)
{
    const struct jsonl_value **link = &parent->first;

    if (take(parser, closing))
        return true;
    if (++parser->depth > MAX_DEPTH)
        return false;
    do {
        struct jsonl_value *const item = ARENA_NEW(parser->arena, struct jsonl_value, 1);
        if (parent->kind == JSONL_OBJECT) {
            item->key = read_text(parser);
            if (!item->key || !take(parser, ':'))
                return false;
        }
        if (!read_value(parser, item))
            return false;
        *link = item;
        link = &item->next;
    } while (take(parser, ','));
    parser->depth--;
    return take(parser, closing);
}

static bool read_value(struct parser *parser, struct jsonl_value *value)
{
    skip_blanks(parser);
    switch (*parser->at) {
    case '{':
        value->kind = JSONL_OBJECT;
        parser->at++;
        return read_items(parser, value, '}');
    case '[':
        value->kind = JSONL_ARRAY;
        parser->at++;
        return read_items(parser, value, ']');
    case '"':
        value->kind = JSONL_TEXT;
        value->text = read_text(parser);
        return value->text != NULL;
    case 't':
    case 'f':
        value->kind = JSONL_BOOL;
        value->number = *parser->at == 't';
        return take_word(parser, value->number ? "true" : "false");
    case 'n':
        return take_word(parser, "null");
    default:
        return read_number(parser, value);
    }
}

const struct jsonl_value *jsonl_parse(struct arena *arena, char *line)
{
    struct jsonl_value *const value = ARENA_NEW(arena, struct jsonl_value, 1);
    struct parser parser = {.arena = arena};

    parser.at = line;
    return read_value(&parser, value) && take(&parser, '\0') ? value : NULL;
}

const struct jsonl_value *jsonl_get(const struct jsonl_value *object, const char *key)
{
    FOR_EACH_JSONL (member, object)
        if (member->key && *member->key == *key && strcmp(member->key, key) == 0)
            return member;
    return NULL;
}

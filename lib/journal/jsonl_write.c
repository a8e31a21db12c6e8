#include "journal/jsonl.h"

#include <inttypes.h>

enum {
    FIRST_CAPACITY = 1024,
    LONGEST_ESCAPE = 6, /* of one byte: \u0001 */
    MAX_TEXT_BYTES = 4096,
    /* Once a line is this long its further texts are kept short, so that no request can make a line
     * that readers refuse. */
    LONG_LINE_BYTES = 96 * 1024,
    MAX_TEXT_BYTES_IN_LONG_LINE = 64
};

/* Returns where to write at most `bytes` more. */
static char *make_room(struct jsonl_writer *writer, size_t bytes)
{
    if (writer->length + bytes >= writer->capacity) {
        writer->capacity = 2 * writer->capacity + bytes + FIRST_CAPACITY;

        char *const larger_text = arena_alloc(writer->arena, writer->capacity, 1);
        if (writer->text)
            memcpy(larger_text, writer->text, writer->length);
        writer->text = larger_text;
    }
    return writer->text + writer->length;
}

static void put(struct jsonl_writer *writer, const char *text, size_t length)
{
    memcpy(make_room(writer, length), text, length);
    writer->length += length;
}

/* Moves past one character and returns it, or past one byte that starts none. */
static uint32_t next_character(const unsigned char **at, const unsigned char *end)
{
    static const uint32_t least_of_length[] = {0, 0, 0x80, 0x800, 0x10000};
    const unsigned char *const first = (*at)++;
    const uint32_t stray_byte = 0xdc00U + *first;

    if (*first < 0x80)
        return *first;

    const size_t length = 2U + (*first >= 0xe0) + (*first >= 0xf0);
    if (*first < 0xc0 || *first > 0xf4 || length > (size_t)(end - first))
        return stray_byte;

    uint32_t character = *first & (0x7fU >> length);
    for (size_t i = 1; i < length; i++) {
        if ((first[i] & 0xc0) != 0x80)
            return stray_byte;
        character = character << 6 | (first[i] & 0x3fU);
    }

    const bool is_surrogate = character >= 0xd800 && character <= 0xdfff;
    if (character < least_of_length[length] || character > 0x10ffff || is_surrogate)
        return stray_byte;
    *at = first + length;
    return character;
}

static char *escape_unit(char *out, uint32_t unit)
{
    *out++ = '\\';
    *out++ = 'u';
    for (int shift = 12; shift >= 0; shift -= 4)
        *out++ = "0123456789abcdef"[unit >> shift & 15];
    return out;
}

static void put_quoted(struct jsonl_writer *writer, const char *text, size_t length)
{
    const unsigned char *at = (const unsigned char *)text;
    const unsigned char *const end = at + length;
    char *out = make_room(writer, LONGEST_ESCAPE * length + 2);

    *out++ = '"';
    while (at < end) {
        const uint32_t character = next_character(&at, end);
        if (character == '"' || character == '\\')
            *out++ = '\\';
        if (character >= ' ' && character <= '~') {
            *out++ = (char)character;
        } else if (character <= 0xffff) {
            out = escape_unit(out, character);
        } else {
            out = escape_unit(out, 0xd800 + ((character - 0x10000) >> 10));
            out = escape_unit(out, 0xdc00 + (character & 0x3ff));
        }
    }
    *out++ = '"';
    writer->length = (size_t)(out - writer->text);
}

static void start_value(struct jsonl_writer *writer, const char *key)
{
    if (writer->needs_comma)
        put(writer, ",", 1);
    writer->needs_comma = true;
    if (key) {
        put_quoted(writer, key, strlen(key));
        put(writer, ":", 1);
    }
}

static void put_word(struct jsonl_writer *writer, const char *key, const char *word)
{
    start_value(writer, key);
    put(writer, word, strlen(word));
}

void jsonl_open(struct jsonl_writer *writer, const char *key, char bracket)
{
    start_value(writer, key);
    put(writer, &bracket, 1);
    writer->needs_comma = false;
}

void jsonl_close(struct jsonl_writer *writer, char bracket)
{
    put(writer, &bracket, 1);
    writer->needs_comma = true;
}

bool jsonl_text(struct jsonl_writer *writer, const char *key, const char *text)
{
    if (!text) {
        put_word(writer, key, "null");
        return true;
    }

    const bool is_long_line = writer->length > LONG_LINE_BYTES;
    const size_t length =
        strnlen(text, is_long_line ? MAX_TEXT_BYTES_IN_LONG_LINE : MAX_TEXT_BYTES);
    start_value(writer, key);
    put_quoted(writer, text, length);
    return text[length] == '\0';
}

void jsonl_number(struct jsonl_writer *writer, const char *key, int64_t number)
{
    put_word(writer, key, text_format(writer->arena, "%" PRId64, number));
}

void jsonl_bool(struct jsonl_writer *writer, const char *key, bool value)
{
    put_word(writer, key, value ? "true" : "false");
}

void jsonl_list(struct jsonl_writer *writer, const char *key, const struct list *list)
{
    jsonl_open(writer, key, '[');
    for (size_t i = 0; i < list->count; i++)
        jsonl_text(writer, NULL, list->items[i]);
    jsonl_close(writer, ']');
}

void jsonl_members(struct jsonl_writer *writer, const char *members)
{
    if (members && *members)
        put_word(writer, NULL, members);
}

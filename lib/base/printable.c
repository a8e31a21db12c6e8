/* Which characters are safe to put in a log line or on a terminal. */
#include "base/text.h"

#include <stdint.h>
#include <stdio.h>

struct character {
    size_t bytes; /* 0 if the text is not UTF-8 there */
    uint32_t code;
};

/* Not mbrtowc(), which follows the host program's locale. */
static struct character character_at(const char *text)
{
    static const struct {
        unsigned char first_lead;
        unsigned char last_lead;
        uint32_t least_code; /* a lower one has a shorter form, and this one is forbidden */
    } forms[] = {{0x00, 0x7f, 0}, {0xc0, 0xdf, 0x80}, {0xe0, 0xef, 0x800}, {0xf0, 0xf7, 0x10000}};
    const struct character malformed = {0};
    const unsigned char lead = (unsigned char)*text;

    for (size_t more = 0; more < COUNT_OF(forms); more++) {
        if (lead < forms[more].first_lead || lead > forms[more].last_lead)
            continue;

        uint32_t code = (uint32_t)(lead - forms[more].first_lead);
        for (size_t i = 1; i <= more; i++) {
            if (!byte_continues_character(text[i]))
                return malformed;
            code = code << 6 | ((unsigned char)text[i] & 0x3fU);
        }

        const bool is_surrogate = code >= 0xd800 && code <= 0xdfff;
        if (code < forms[more].least_code || code > 0x10ffff || is_surrogate)
            return malformed;
        return (struct character){more + 1, code};
    }
    return malformed;
}

static bool is_plain(struct character character)
{
    const bool is_control =
        character.code < 0x20 || (character.code >= 0x7f && character.code <= 0x9f);

    return character.bytes > 0 && !is_control;
}

/* With these a job's name could forge a second log line, or pass for another name. The two joiners,
 * U+200C and U+200D, are left out: ordinary Persian and Indic words need them. */
static bool is_deceptive(struct character character)
{
    static const struct {
        uint32_t first;
        uint32_t last;
    } ranges[] = {
        {0x00ad, 0x00ad},   /* soft hyphen */
        {0x061c, 0x061c},   /* Arabic letter mark */
        {0x180e, 0x180e},   /* Mongolian vowel separator */
        {0x200b, 0x200b},   /* zero-width space */
        {0x200e, 0x200f},   /* marks of direction */
        {0x2028, 0x202e},   /* line and paragraph separators; embeddings and overrides */
        {0x2060, 0x206f},   /* invisible operators; isolates of direction */
        {0xfeff, 0xfeff},   /* byte order mark */
        {0xfff9, 0xfffb},   /* annotations */
        {0xe0000, 0xe007f}, /* tags, an invisible copy of ASCII */
    };

    for (size_t i = 0; i < COUNT_OF(ranges); i++)
        if (character.code >= ranges[i].first && character.code <= ranges[i].last)
            return true;
    return false;
}

bool text_is_plain(const char *text)
{
    while (*text) {
        const struct character character = character_at(text);
        if (!is_plain(character))
            return false;
        text += character.bytes;
    }
    return true;
}

/* Whether these first bytes are all of them ASCII letters, digits, blanks or punctuation. */
static bool is_plain_ascii(const char *text, size_t length)
{
    for (size_t i = 0; i < length; i++)
        if (text[i] < ' ' || text[i] > '~')
            return false;
    return true;
}

const char *text_printable(struct arena *arena, const char *text, size_t max_bytes)
{
    const size_t length = strnlen(text, max_bytes);
    const char *const end = text + length;
    const bool needs_no_escape = is_plain_ascii(text, length);
    /* A character that starts before the end is kept whole, in no more bytes than one escape. */
    const size_t room = needs_no_escape ? length : length * strlen("\\xNN");
    char *const copy = arena_alloc(arena, room + sizeof("..."), 1);
    char *out = copy;

    if (needs_no_escape) {
        out = mempcpy(out, text, length);
        text = end;
    }
    while (text < end) {
        const struct character character = character_at(text);
        if (is_plain(character) && !is_deceptive(character)) {
            out = mempcpy(out, text, character.bytes);
            text += character.bytes;
        } else {
            out += snprintf(out, sizeof("\\xNN"), "\\x%02x", (unsigned char)*text);
            text++;
        }
    }
    if (*text)
        memcpy(out, "...", sizeof("..."));
    return copy;
}

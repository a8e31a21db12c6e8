#include "conf/old_libyaml.h"

#include <yaml.h>

/* Unicode keeps U+FDD0 and U+FDD1 for a program's own use, so no policy has them. */
#define COLON_STAND_IN "\xef\xb7\x90"
#define QUESTION_MARK_STAND_IN "\xef\xb7\x91"

enum {
    STAND_IN_BYTES = sizeof(COLON_STAND_IN) - 1
};

bool libyaml_is_old(void)
{
    int major;
    int minor;
    int patch;

    yaml_get_version(&major, &minor, &patch);
    return major == 0 && (minor < 2 || (minor == 2 && patch < 3));
}

static bool parts_words(char c)
{
    return !c || strchr(" \t\r\n,[]{}", c);
}

/* The stand-in for the character at `at`, which is not the text's first. NULL if it needs none, or
 * if it may be YAML's own punctuation, as the colon of {"a":1} is. */
static const char *stand_in_for(const char *at)
{
    const char before = at[-1];

    if (*at == '?' && !parts_words(before))
        return QUESTION_MARK_STAND_IN;
    if (*at == ':' && !parts_words(before) && !strchr("\"'", before) && !parts_words(at[1]))
        return COLON_STAND_IN;
    return NULL;
}

const char *stand_ins_put(struct arena *arena, const char *text, size_t *length)
{
    size_t copy_length = *length;

    for (size_t i = 1; i < *length; i++)
        if (stand_in_for(&text[i]))
            copy_length += STAND_IN_BYTES - 1;

    char *const copy = ARENA_NEW(arena, char, copy_length + 1);
    char *end = copy;

    for (size_t i = 0; i < *length; i++) {
        const char *const stand_in = i > 0 ? stand_in_for(&text[i]) : NULL;

        if (stand_in)
            end = stpcpy(end, stand_in);
        else
            *end++ = text[i];
    }
    *length = copy_length;
    return copy;
}

char *stand_ins_remove(struct arena *arena, const char *text, size_t length)
{
    char *const copy = text_copy(arena, text, length);
    char *end = copy;

    for (const char *at = copy; *at;) {
        if (text_starts_with(at, COLON_STAND_IN)) {
            *end++ = ':';
            at += STAND_IN_BYTES;
        } else if (text_starts_with(at, QUESTION_MARK_STAND_IN)) {
            *end++ = '?';
            at += STAND_IN_BYTES;
        } else {
            *end++ = *at++;
        }
    }
    *end = '\0';
    return copy;
}

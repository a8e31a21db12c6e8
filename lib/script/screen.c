/* A module can be loaded only by a word that follows `module` or `ml` on its line, unless quotes or
 * operators come into it. If every such word would pass as a module, it does not matter which of
 * them are in real commands. */
#include "script/screen.h"

#include <string.h>

#include "script/lexer.h"

enum {
    /* The lexer bounds its work on longer ones, and the screen does not. */
    MAX_SCRIPT_BYTES = 16 * 1024
};

/* Of the characters that the shell takes as they are, those that are usual in a module. */
static bool is_plain(char c)
{
    return lexer_is_name_character(c) | (c == '/') | (c == '.') | (c == '-') | (c == '+') |
           (c == '@');
}

static bool word_passes(struct arena *arena, const struct module_policy *policy, const char *word,
                        size_t length)
{
    /* Only a catalogue or `versions` can find fault with NAME/1.2. */
    if (!policy->catalog && policy->version_count == 0 && word[length - 1] >= '0' &&
        word[length - 1] <= '9' && memchr(word, '/', length))
        return true;
    return !module_problem(
        arena, policy,
        &(struct module_load){.word = text_copy(arena, word, length), .command = ""});
}

/* Returns the end of the line, or NULL if a word before it might not pass. */
static const char *pass_words(struct arena *arena, const struct module_policy *policy,
                              const char *at, bool first_is_verb)
{
    for (;; first_is_verb = false) {
        while (*at == ' ' || *at == '\t' || *at == '\r')
            at++;

        const char *const word = at;
        while (is_plain(*at))
            at++;
        if (at == word)
            return !*at || *at == '\n' ? at : NULL;
        if (!first_is_verb && !word_passes(arena, policy, word, (size_t)(at - word)))
            return NULL;
    }
}

bool screen_clears(struct arena *arena, const struct module_policy *policy, const char *script)
{
    if (script && strnlen(script, MAX_SCRIPT_BYTES) == MAX_SCRIPT_BYTES)
        return false;
    for (const char *at = script; at && (at = strchr(at, 'm'));) {
        const char *const name = at;
        while (lexer_is_name_character(*at))
            at++;

        const bool is_module = at - name == 6 && memcmp(name, "module", 6) == 0;
        if ((is_module || (at - name == 2 && name[1] == 'l')) &&
            (name == script || !lexer_is_name_character(name[-1])) &&
            !(at = pass_words(arena, policy, at, is_module)))
            return false;
    }
    return true;
}

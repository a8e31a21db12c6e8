/* A module can be loaded only by a word that follows `module` or `ml` on its line, unless quotes or
 * operators come into it. If every such word would pass as a module, it does not matter which of
 * them are in real commands. */
#include "script/screen.h"

#include <string.h>

#include "script/lexer.h"

enum {
    /* The lexer bounds its work on longer ones, and strstr() does not. */
    MAX_SCRIPT_BYTES = 16 * 1024
};

static bool words_pass(struct arena *arena, const struct module_policy *policy, char *words,
                       bool first_is_verb)
{
    for (const char *word; (word = strsep(&words, " \t\r"));) {
        if (*word && !first_is_verb &&
            module_problem(arena, policy, &(struct module_load){.word = word, .command = ""}))
            return false;
        first_is_verb &= !*word;
    }
    return true;
}

static bool lines_pass(struct arena *arena, const struct module_policy *policy, const char *script,
                       const char *name, bool has_verb)
{
    for (const char *at = script; (at = strstr(at, name));) {
        const bool starts_word = at == script || !lexer_is_name_character(at[-1]);
        at += strlen(name);
        if (!starts_word || lexer_is_name_character(*at))
            continue;

        const size_t length = strcspn(at, LEXER_SPECIALS);
        if ((at[length] && at[length] != '\n') ||
            !words_pass(arena, policy, text_copy(arena, at, length), has_verb))
            return false;
        at += length;
    }
    return true;
}

bool screen_clears(struct arena *arena, const struct module_policy *policy, const char *script)
{
    return !script || (strnlen(script, MAX_SCRIPT_BYTES) < MAX_SCRIPT_BYTES &&
                       lines_pass(arena, policy, script, "module", true) &&
                       lines_pass(arena, policy, script, "ml", false));
}

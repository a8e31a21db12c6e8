#include "script/dialect.h"

#include <string.h>

#include "base/arena.h"

enum {
    MAX_LINE_BYTES = 255 /* Linux reads no more of a #! line */
};

static const struct {
    const char *program;
    enum dialect dialect;
} shells[] = {
    {"bash", DIALECT_SH}, {"sh", DIALECT_SH},   {"zsh", DIALECT_SH},
    {"dash", DIALECT_SH}, {"ksh", DIALECT_SH},  {"ksh93", DIALECT_SH},
    {"mksh", DIALECT_SH}, {"csh", DIALECT_CSH}, {"tcsh", DIALECT_CSH},
};

static const char *base_name(const char *path)
{
    const char *const slash = strrchr(path, '/');

    return slash ? slash + 1 : path;
}

enum dialect dialect_of(const char *script)
{
    static const char blanks[] = " \t\r";
    char line[MAX_LINE_BYTES + 1];
    char *rest;

    if (script[0] != '#' || script[1] != '!')
        return DIALECT_SH;
    *(char *)mempcpy(line, script, strnlen(script, MAX_LINE_BYTES)) = '\0';
    *strchrnul(line, '\n') = '\0';

    const char *word = strtok_r(line + 2, blanks, &rest);
    if (word && strcmp(base_name(word), "env") == 0) {
        do
            word = strtok_r(NULL, blanks, &rest);
        while (word && (word[0] == '-' || strchr(word, '=')));
    }
    for (size_t i = 0; word && i < COUNT_OF(shells); i++)
        if (strcmp(base_name(word), shells[i].program) == 0)
            return shells[i].dialect;
    return DIALECT_OTHER;
}

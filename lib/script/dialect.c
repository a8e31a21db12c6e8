#include "script/dialect.h"

#include <string.h>

#include "base/text.h"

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

/* The program that a #! line runs, or NULL. It cuts the line up. */
static const char *interpreter_of(char *line)
{
    static const char blanks[] = " \t\r";
    char *rest;
    const char *word = strtok_r(line + strlen("#!"), blanks, &rest);

    if (!word || strcmp(basename(word), "env") != 0)
        return word;
    /* env's options and variables come before its program. */
    do
        word = strtok_r(NULL, blanks, &rest);
    while (word && (word[0] == '-' || strchr(word, '=')));
    return word;
}

enum dialect dialect_of(const char *script)
{
    char line[MAX_LINE_BYTES + 1] = "";

    if (!text_starts_with(script, "#!"))
        return DIALECT_SH;
    memcpy(line, script, strnlen(script, MAX_LINE_BYTES));
    *strchrnul(line, '\n') = '\0';

    const char *const interpreter = interpreter_of(line);
    for (size_t i = 0; interpreter && i < COUNT_OF(shells); i++)
        if (strcmp(basename(interpreter), shells[i].program) == 0)
            return shells[i].dialect;
    return DIALECT_OTHER;
}

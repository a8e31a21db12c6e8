/* Finds the modules that a job script loads. Whatever cannot be understood is left out. */
#ifndef SPOLICY_SCRIPT_MODULES_H
#define SPOLICY_SCRIPT_MODULES_H

#include "base/arena.h"

enum {
    MODULES_MAX_LOADS = 256,
    MODULES_MAX_WORD_BYTES = 255
};

struct module_load {
    const char *word;    /* as written, without quotes: "gcc/default" */
    const char *command; /* the command and verb as written, then this word: "module load gcc" */
    size_t line;         /* of the word, from 1 */
    bool fallback;       /* runs only if another load failed, as on the right of `||` */
};

struct module_loads {
    struct module_load *items;
    size_t count;
};

/* Every literal module that the script loads, in order, each distinct word once. A word is a
 * fallback only if it is one everywhere. `script` may be NULL. */
struct module_loads modules_scan(struct arena *arena, const char *script);

#endif

/* What the arguments of one `module` or `ml` command load. A script does not say whether it is for
 * Lmod or for Environment Modules, so a word counts as loaded if either would load it, unless the
 * other would take the command for a question. */
#ifndef SPOLICY_SCRIPT_MODULE_CALL_H
#define SPOLICY_SCRIPT_MODULE_CALL_H

#include "script/modules.h"
#include "script/shell.h"

enum module_program {
    PROGRAM_MODULE,
    PROGRAM_ML,
    PROGRAM_COUNT
};

enum {
    MODULE_WORD_SIZE = MODULES_MAX_WORD_BYTES + 1
};

struct module_operand {
    const struct token *name;
    const struct token *version; /* the second word of "gcc @12", or NULL */
};

struct module_call {
    char verb[MODULE_WORD_SIZE]; /* as written; empty in `ml gcc` */
    bool takes_first_found;      /* so all but the first operand are fallbacks */
    struct module_operand operands[SHELL_MAX_ARGUMENTS];
    size_t count;
};

/* Reads a command whose `name` is an enum module_program. Returns false if it loads nothing. */
bool module_call_read(const struct shell_command *command, struct module_call *call);

/* Spells an operand as one word. Returns false if it need not be a module: it has an expansion or
 * a glob, or is the path of a file. */
bool module_operand_spell(const struct module_operand *operand, char word[MODULE_WORD_SIZE]);

#endif

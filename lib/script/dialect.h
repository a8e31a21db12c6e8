/* Tells from a script's #! line which language it is in. */
#ifndef SPOLICY_SCRIPT_DIALECT_H
#define SPOLICY_SCRIPT_DIALECT_H

enum dialect {
    DIALECT_OTHER,
    DIALECT_SH,
    DIALECT_CSH
};

/* The language of the script's interpreter, also behind `env`. Text with no #! line is sh. */
enum dialect dialect_of(const char *script);

#endif

/* Finds the options among a command line's words. getopt_long() would do, but its state is global.
 */
#ifndef SPOLICY_JOB_COMMAND_LINE_H
#define SPOLICY_JOB_COMMAND_LINE_H

#include "job/sbatch.h"

/* One use of an option. */
struct setting {
    const struct sbatch_option *option;
    const char *value; /* "" if it has none */
    bool by_variable;  /* it is from the environment; sbatch takes a script's lines as typed */
};

/* In the order in which sbatch reads them. All zeros is empty. */
struct settings {
    struct setting *items;
    size_t count;
};

/* Adds the options in `words`, from *next up to the first word that is no option, and leaves *next
 * at that word. An unknown long option gets a warning, since a SPANK plugin may add it. */
bool command_line_read(struct sbatch_reader *reader, const struct list *words, size_t *next,
                       struct settings *settings);

/* The same for all the words, and for options of another table. Any other option is refused. */
bool command_line_read_foreign(struct sbatch_reader *reader, const struct sbatch_option *options,
                               size_t count, const struct list *words, struct settings *settings);

/* Adds a use of sbatch's option of that long name, as if it were typed. */
void settings_add(struct arena *arena, struct settings *settings, const char *name,
                  const char *value);

/* Adds all of `more`, in their order. */
void settings_append(struct arena *arena, struct settings *settings, const struct settings *more);

/* Takes out each use of the option of that long name. */
void settings_drop(struct settings *settings, const char *name);

/* The last use of the option of that long name, or NULL. */
const struct setting *settings_last(const struct settings *settings, const char *name);

/* Gives the reader its error, and returns false. The arguments may hold its old one. */
bool reader_refuse(struct sbatch_reader *reader, const char *format, ...) PRINTF_LIKE(2, 3);

/* Gives the reader a warning, unless it has the same already. */
void reader_warn(struct sbatch_reader *reader, const char *format, ...) PRINTF_LIKE(2, 3);

/* The same for a note. */
void reader_note(struct sbatch_reader *reader, const char *note);

#endif

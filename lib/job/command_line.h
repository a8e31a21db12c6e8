/* Finds the options among a command line's words. getopt_long() would do, but its state is global.
 */
#ifndef SPOLICY_JOB_COMMAND_LINE_H
#define SPOLICY_JOB_COMMAND_LINE_H

#include "job/sbatch.h"

/* One use of an option. */
struct setting {
    const struct sbatch_option *option;
    const char *value; /* "" if it has none */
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

/* Gives the reader its error, and returns false. The arguments may hold its old one. */
bool reader_refuse(struct sbatch_reader *reader, const char *format, ...) PRINTF_LIKE(2, 3);

/* Gives the reader a warning, unless it has the same already. */
void reader_warn(struct sbatch_reader *reader, const char *format, ...) PRINTF_LIKE(2, 3);

#endif

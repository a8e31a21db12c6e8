/* Cuts the rows of a CSV text into cells. A policy's tables and sacct's output are both read so. */
#ifndef SPOLICY_CONF_CSV_CELLS_H
#define SPOLICY_CONF_CSV_CELLS_H

#include "base/text.h"

struct csv_cursor {
    const char *at;
    char separator;
    /* The text is one row, perhaps from a program that quotes nothing. A quote is then an ordinary
     * character, unless a pair of them wraps a whole cell. */
    bool lone_row;
};

/* Which of | ; , and the tab stands, outside quotes, in the most lines. A comma if none does. */
char csv_find_separator(const char *text);

/* Reads the cell at the cursor, without its quotes and the blanks around it, and stops at what
 * ends it. Returns NULL if a quote is never closed, which cannot be so in a lone row. */
const char *csv_read_cell(struct arena *arena, struct csv_cursor *cursor);

/* Steps over the separator, and returns true, if the row has another cell. */
bool csv_next_cell(struct csv_cursor *cursor);

#endif

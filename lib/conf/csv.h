/* A table from a CSV file as a spreadsheet or a person saves it. */
#ifndef SPOLICY_CONF_CSV_H
#define SPOLICY_CONF_CSV_H

#include "conf/loader.h"

struct csv_row {
    struct raw_cell *cells; /* without the empty ones at the end */
    size_t count;
};

struct csv {
    struct list columns; /* in lower case, with _ for blanks and hyphens; "" for an unnamed one */
    const struct csv_row *rows;
    size_t row_count;
};

/* Reads a table, which may have a header and no rows. It takes , ; | or a tab between cells, and
 * passes over titles, # lines and empty rows. What could be misread is reported as an error. */
struct csv csv_read(struct reporter *reporter, const struct source *source);

#endif

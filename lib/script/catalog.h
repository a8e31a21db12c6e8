/* The modules that a site has, from the output of `module -t avail` or `module -t spider`. */
#ifndef SPOLICY_SCRIPT_CATALOG_H
#define SPOLICY_SCRIPT_CATALOG_H

#include "base/text.h"

struct catalog;

/* Reads a catalogue from `text`, which has no BOM. On an error it returns NULL, and gives the line
 * (from 1) and a sentence. */
const struct catalog *catalog_parse(struct arena *arena, const char *text, size_t *bad_line,
                                    const char **problem);

/* Whether a module has exactly this full name. A NULL catalogue is empty, here and below. */
bool catalog_has(const struct catalog *catalog, const char *module);

/* The full names that start with `prefix`, in byte order. The list is a view: do not add to it. */
struct list catalog_starting_with(const struct catalog *catalog, const char *prefix);

#endif

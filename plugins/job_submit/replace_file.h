/* Writes a file so that a reader, or a restart, finds all of the old text or all of the new. */
#ifndef SPOLICY_PLUGINS_REPLACE_FILE_H
#define SPOLICY_PLUGINS_REPLACE_FILE_H

#include "base/text.h"

/* Only the owner can read the new file. Returns 0, or the number of the error. */
int replace_file(struct arena *arena, const char *path, const char *text, size_t length);

#endif

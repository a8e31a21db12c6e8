/* Lets RHEL 8's libyaml read the policies that later ones do. Between braces or brackets it takes
 * no ":" or "?" inside an unquoted word, as in {gpus: a100:4}. So it is given a copy of the text in
 * which other characters stand in for those. */
#ifndef SPOLICY_CONF_OLD_LIBYAML_H
#define SPOLICY_CONF_OLD_LIBYAML_H

#include "base/text.h"

/* Whether the libyaml that is loaded needs the stand-ins. */
bool libyaml_is_old(void);

/* A copy of the `*length` bytes with the stand-ins, whose length it stores there. Each is one
 * character, so lines and columns do not move. */
const char *stand_ins_put(struct arena *arena, const char *text, size_t *length);

/* A copy of the first `length` bytes, with ":" and "?" back in their places. */
char *stand_ins_remove(struct arena *arena, const char *text, size_t length);

#endif

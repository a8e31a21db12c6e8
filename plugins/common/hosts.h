/* Host lists such as "node[1-4,7]", read and written by Slurm's own code. */
#ifndef SPOLICY_PLUGINS_HOSTS_H
#define SPOLICY_PLUGINS_HOSTS_H

#include "base/text.h"

/* Adds the names in a host list. Returns false, and adds none, if the list cannot be read or is
 * longer than any cluster. */
bool hosts_expand(struct arena *arena, const char *hosts, struct list *names);

/* The names as a sorted host list. */
const char *hosts_format(struct arena *arena, const struct list *names);

#endif

/* Host lists such as "node[1-4,7]", written by Slurm's own code. */
#ifndef SPOLICY_PLUGINS_HOSTS_H
#define SPOLICY_PLUGINS_HOSTS_H

#include "base/text.h"

/* The names as a sorted host list. */
const char *hosts_format(struct arena *arena, const struct list *names);

#endif

/* The hosts of --nodelist and --exclude, read by the library that sbatch reads them with. */
#ifndef SPOLICY_TOOL_TYPED_HOSTS_H
#define SPOLICY_TOOL_TYPED_HOSTS_H

#include "job/sbatch.h"

/* The `resolve_hosts` of an sbatch_reader. It asks no cluster. */
const char *typed_hosts_resolve(struct arena *arena, const char *hosts, enum host_form form);

#endif

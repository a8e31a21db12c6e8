/* Gives a task the variables of the partition that its job runs in. */
#ifndef SPOLICY_PLUGINS_SPANK_ENVIRONMENT_H
#define SPOLICY_PLUGINS_SPANK_ENVIRONMENT_H

#include "plugins/common/host.h"

void environment_set(spank_t spank);

#endif

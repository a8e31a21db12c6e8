/* What explain prints. */
#ifndef SPOLICY_TOOL_EXPLANATION_H
#define SPOLICY_TOOL_EXPLANATION_H

#include "tools/spolicy/common/command.h"

struct component {
    const struct job *asked;
    struct verdict verdict;
    struct usage usage; /* if it is accepted */
};

struct explanation {
    const struct policy *policy;
    struct component *components; /* more than one for a heterogeneous job */
    size_t count;
    struct list notes;
};

/* Whether some component is refused, by the policy or, as far as the view shows, by Slurm. */
bool explanation_refuses(const struct explanation *explanation);

/* For a person, and for a script. doc/tools.md lists the keys. */
void explanation_print(struct arena *arena, const struct explanation *explanation);
void explanation_print_json(struct arena *arena, const struct explanation *explanation);

#endif

/* What `spolicy export` can write from a policy. */
#ifndef SPOLICY_TOOL_EXPORT_H
#define SPOLICY_TOOL_EXPORT_H

#include "tools/spolicy/common/command.h"

struct export_request {
    struct arena *arena;
    const struct policy *policy;
    const struct cluster *cluster; /* may be NULL */
    long release;                  /* as SLURM_VERSION_NUMBER */
    const char *qos;               /* a plain word; NULL for "normal" */
};

/* Each prints one form. */
void export_docs(const struct export_request *request);
void export_slurm(const struct export_request *request);
void export_sacctmgr(const struct export_request *request);

/* These add "key=value" to a list of settings. A count of UNLIMITED adds nothing. */
void add_setting(struct arena *arena, struct list *settings, const char *key, const char *value);
void add_count(struct arena *arena, struct list *settings, const char *key, int64_t count);

/* Whether a name needs no quotes in slurm.conf or a shell. */
bool is_plain_word(const char *name);

#endif

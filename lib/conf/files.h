/* The files that make up a policy, read from the disk or from a packed copy. */
#ifndef SPOLICY_CONF_FILES_H
#define SPOLICY_CONF_FILES_H

#include <sys/stat.h>

#include "policy.h"

enum {
    MAX_FILE_BYTES = 8 * 1024 * 1024,
    MAX_POLICY_BYTES = 32 * 1024 * 1024,
    MAX_FILES = 8192
};

/* The state of one load's reading. */
struct files {
    struct reporter *reporter;
    const struct load_options *options;
    struct policy *policy; /* its sources and watched paths are filled in */
    struct source *packed; /* the files of a packed copy */
    size_t packed_count;
    size_t total_bytes;
};

/* Reads policy.yaml and policy.d's files, which are then the policy's first sources. */
void files_open(struct files *files);

/* Reads a file that the policy names at `place`, relative to the file that names it. */
const struct source *files_read(struct files *files, const char *name, struct place place);

/* Refuses or warns of a file or folder that the controller would not take, as the options ask. */
void files_check_owner(const struct files *files, const char *path, const struct stat *status);

/* The place that stands for all of a file that has not been read. */
struct place whole_file(struct arena *arena, const char *path);

#endif

/* Lists of generic resources, such as "gpu:a100:2,tmp:100G", in each of Slurm's spellings. */
#ifndef SPOLICY_JOB_GRES_H
#define SPOLICY_JOB_GRES_H

#include "job/job.h"

enum {
    MAX_GRES_ITEMS = 32
};

/* In the order of the options that hold them. */
enum gres_scope {
    PER_JOB,
    PER_NODE,
    PER_SOCKET,
    PER_TASK,
    SCOPE_COUNT
};

struct gres {
    const char *name;
    const char *type; /* NULL for any */
    int64_t count;
};

struct gres_list {
    struct gres *items;
    size_t count;
};

/* Whether it is a whole GPU, as a shard is not. */
bool gres_is_gpu(const struct gres *gres);

/* Reads a count, where "k" and "kib" are 1024 and "kb" is 1000. Any other word that follows the
 * digits makes the text a type, as "2080ti" is, and the result false. */
bool gres_count_parse(const char *text, int64_t *count);

/* Adds the entries of `text` to `list`. An entry may start with "gres:" or "gres/". With a `name`,
 * entries are only a type and a count, as in --gpus. As in Slurm, a count of 0 is skipped and a
 * repeat replaces the earlier count. Returns false for a malformed entry or too many. */
bool gres_parse(struct arena *arena, const char *text, const char *name, struct gres_list *list);

/* The total of the entries with this name. */
int64_t gres_total(const struct gres_list *list, const char *name);

/* "name:type:count" */
const char *gres_format(struct arena *arena, const struct gres *gres);

/* What the job asks for in one scope, GPUs first. */
struct gres_list job_gres(struct arena *arena, const struct job *job, enum gres_scope scope);
/* How many entries the job has in all scopes together. */
size_t job_gres_entries(const struct job *job);

/* Replaces all that the job asks for in one scope. */
void job_set_gres(struct arena *arena, struct job *job, enum gres_scope scope,
                  const struct gres_list *list);

/* The first GPU type that the job names, or NULL. */
const char *job_gpu_type(struct arena *arena, const struct job *job);
/* The GPUs that the job states for one scope, or 0. */
int64_t job_gpus(struct arena *arena, const struct job *job, enum gres_scope scope);
/* Sets the GPU count of one scope, and keeps the job's GPU type. */
void job_set_gpus(struct arena *arena, struct job *job, enum gres_scope scope, int64_t count);

#endif

/* The TRES strings of a request, such as "gres/gpu:a100:2,cpu=4". */
#ifndef SPOLICY_PLUGINS_TRES_H
#define SPOLICY_PLUGINS_TRES_H

#include "job/gres.h"

/* Adds the generic resources in `text` to `list`, and passes over what Slurm would not take for
 * one. Returns false unless Slurm is sure to read the text the same way. */
bool tres_read(struct arena *arena, const char *text, struct gres_list *list);

/* Reads an amount for each GPU, as in mem_per_tres. It is -1 if there is none. */
bool tres_read_per_gpu(struct arena *arena, const char *text, int64_t *amount);

/* `text` with `list` for its generic resources, in the host's spelling. */
const char *tres_with_gres(struct arena *arena, const char *text, const struct gres_list *list,
                           enum gres_scope scope);

/* A tres_per_task with this many CPUs, or with none for 0. */
const char *tres_with_cpus(struct arena *arena, const char *text, int64_t cpus);

/* Clients bind each task to as many GPUs as it asks for. This is a tres_bind for a new count. */
const char *tres_rebind(struct arena *arena, const char *binding, int64_t gpus_per_task);

const char *tres_per_gpu(struct arena *arena, int64_t amount);

#endif

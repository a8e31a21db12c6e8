/* The licences that a job asks for, by --licenses or for each task, as Slurm reads them. */
#ifndef SPOLICY_JOB_LICENSES_H
#define SPOLICY_JOB_LICENSES_H

#include "job/job.h"

#define LICENSE_OPTIONS (OPTION(OPT_LICENSES) | OPTION(OPT_LICENSES_PER_TASK))

struct license {
    const char *name;
    int64_t count;
};

struct licenses {
    struct license *items;
    size_t count;
};

/* Each entry that asks for something, so a name may come twice. Of "a|b" it gives both. A count
 * that is a variable's name, or that Slurm would wrap around, is the largest there is. */
struct licenses job_licenses(struct arena *arena, const struct job *job);

/* How many of a licence the job takes; 0 if none. */
int64_t job_license_count(struct arena *arena, const struct job *job, const char *name);

/* Adds those of the entries, each "name[:count]", whose name the job does not have. Returns false
 * if the job offers a choice, as in "a|b", to which Slurm lets nothing be added. */
bool job_add_licenses(struct arena *arena, struct job *job, const struct list *entries);

/* Takes away the licences that the entries name. */
void job_remove_licenses(struct arena *arena, struct job *job, const struct list *entries);

/* The licences in a value of --tres-per-task, as OPT_LICENSES_PER_TASK holds them. */
const char *licenses_in_tres(struct arena *arena, const char *tres);

#endif

/* Submits held jobs for Ascend through libslurm, one after another, from a mix of five.
 *
 *   submit keep COUNT [SCRIPT]   each must be accepted, and stays in the queue
 *   submit churn COUNT           a fifth ask for too much; of the rest some are updated and all are
 *                                cancelled. Prints how many were accepted and how many refused. */
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "plugins/common/host.h"

enum {
    VARIABLES = 40
};

static const struct shape {
    char *partition;
    uint32_t nodes;
    uint32_t tasks;
    uint16_t cpus_per_task;
    uint32_t minutes;
    char *gpus_per_node;
    uint64_t memory_mib;
} shapes[] = {
    {"nextgen", NO_VAL, 1, NO_VAL16, NO_VAL, NULL, NO_VAL64},
    {"nextgen", 1, 32, NO_VAL16, 240, NULL, 65536},
    {"nextgen", 1, 1, 16, 720, GRES_PREFIX "gpu:1", NO_VAL64},
    {"quad", 2, 8, 8, 2880, GRES_PREFIX "gpu:a100:4", NO_VAL64},
    {"nextgen", 2, 200, NO_VAL16, 60, NULL, NO_VAL64},
};

static char usual_script[] = "#!/bin/bash\n"
                             "#SBATCH --job-name=relax\n"
                             "#SBATCH --output=relax-%j.out\n"
                             "\n"
                             "set -e\n"
                             "module load gcc/12.3.0 openmpi/5.0.2\n"
                             "module load cuda/12.4.1\n"
                             "\n"
                             "export OMP_NUM_THREADS=${SLURM_CPUS_PER_TASK:-1}\n"
                             "cd \"$SLURM_SUBMIT_DIR\"\n"
                             "cp input/*.dat \"$TMPDIR\"\n"
                             "\n"
                             "# The main run\n"
                             "srun ./relax --steps 5000 --input \"$TMPDIR\" > relax.log\n"
                             "echo \"finished at $(date)\"\n";

static _Noreturn void fail(const char *what)
{
    slurm_perror(what);
    exit(1);
}

static void describe(job_desc_msg_t *job, const struct shape *shape, char *script)
{
    static char *environment[VARIABLES + 1];

    for (int i = 0; i < VARIABLES && !environment[VARIABLES - 1]; i++)
        if (asprintf(&environment[i], "%s_%d=/usr/local", i % 8 ? "NAME" : "SLURM", i) < 0)
            fail("asprintf");
    slurm_init_job_desc_msg(job);
    job->name = "relax";
    job->user_id = getuid();
    job->group_id = getgid();
    job->work_dir = "/tmp";
    job->script = script;
    job->environment = environment;
    job->env_size = VARIABLES;
    job->priority = 0;
    job->partition = shape->partition;
    job->min_nodes = job->max_nodes = shape->nodes;
    job->num_tasks = shape->tasks;
    job->cpus_per_task = shape->cpus_per_task;
    job->min_cpus = shape->tasks * (shape->cpus_per_task == NO_VAL16 ? 1U : shape->cpus_per_task);
    job->tres_per_node = shape->gpus_per_node;
    job->pn_min_memory = shape->memory_mib;
    job->time_limit = shape->minutes;
}

/* Returns the job's id, or 0 if it is refused. */
static uint32_t submit(job_desc_msg_t *job)
{
    submit_response_msg_t *response;

    if (slurm_submit_batch_job(job, &response) != SLURM_SUCCESS)
        return 0;

    const uint32_t id = JOB_ID_OF(response);
    slurm_free_submit_response_response_msg(response);
    return id;
}

/* A time of nine days is refused, where there is a policy. */
static void update(uint32_t id, bool too_long)
{
    job_desc_msg_t change;

    slurm_init_job_desc_msg(&change);
    JOB_ID_OF(&change) = id;
    change.time_limit = too_long ? 9 * 24 * 60 : 30;
    if (slurm_update_job(&change) != SLURM_SUCCESS && !too_long)
        fail("update");
}

static void cancel(uint32_t id)
{
    char text[16];

    snprintf(text, sizeof(text), "%u", id);
    if (slurm_kill_job2(text, SIGKILL, 0, NULL) != SLURM_SUCCESS)
        fail("cancel");
}

static void churn(long count)
{
    long accepted = 0;

    for (long i = 0; i < count; i++) {
        job_desc_msg_t job;
        describe(&job, &shapes[(size_t)i % COUNT_OF(shapes)], usual_script);
        if (i / 5 % 5 == 0)
            job.time_limit = 9 * 24 * 60;

        const uint32_t id = submit(&job);
        if (id && i % 7 == 0)
            update(id, i % 2 == 0);
        if (id)
            cancel(id);
        accepted += id != 0;
    }
    printf("%ld %ld\n", accepted, count - accepted);
}

static char *read_script(const char *path)
{
    FILE *const file = fopen(path, "r");
    char *text = NULL;
    size_t size = 0;

    if (!file || getdelim(&text, &size, '\0', file) < 0)
        fail(path);
    fclose(file);
    return text;
}

int main(int argc, char **argv)
{
    if (argc < 3)
        return 2;

    const long count = strtol(argv[2], NULL, 10);
    char *const script = argc > 3 ? read_script(argv[3]) : usual_script;
    slurm_init(NULL);
    if (strcmp(argv[1], "churn") == 0)
        churn(count);
    for (long i = 0; strcmp(argv[1], "keep") == 0 && i < count; i++) {
        job_desc_msg_t job;
        describe(&job, &shapes[(size_t)i % COUNT_OF(shapes)], script);
        if (!submit(&job))
            fail("submit");
    }
    if (argc > 3)
        free(script);
    return 0;
}

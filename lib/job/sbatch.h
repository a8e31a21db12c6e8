/* Reads a job from sbatch's options, its SBATCH_* variables and a script's #SBATCH lines. */
#ifndef SPOLICY_JOB_SBATCH_H
#define SPOLICY_JOB_SBATCH_H

#include "job/job.h"
#include "job/quirks.h"
#include "job/words.h"

struct sbatch_option;

/* Stores the value in the option's `target`, or returns false if Slurm would refuse it. */
typedef bool option_store(struct arena *arena, struct job *job, const struct sbatch_option *option,
                          const char *value);

struct sbatch_option {
    const char *name;
    char letter;
    enum {
        NO_ARGUMENT,
        ARGUMENT,
        OPTIONAL_ARGUMENT
    } argument;
    const char *variable; /* what follows SBATCH_, if sbatch reads one */
    option_store *store;  /* NULL for an option that a job holds by its name alone */
    enum job_option target;
    bool not_in_sbatch; /* only srun or salloc has it */
};
extern const struct sbatch_option sbatch_options[];
extern const size_t sbatch_option_count;

/* The option with exactly this long name, or NULL. */
const struct sbatch_option *sbatch_option_find(const char *name);

/* Gives the job one option by its long name, with "" as the value of one that takes none, and NULL
 * to take it away. The name need not be Slurm's. Returns false if Slurm would refuse the value. */
bool sbatch_option_apply(struct arena *arena, struct job *job, const char *name, const char *value);

/* The options that such a client takes, but acts on itself and leaves out of its request. */
option_set sbatch_unsent_options(enum job_origin origin);

/* Makes a job's file names what its client sends: full paths, under the working directory. Returns
 * the options that stay relative, because the job has no full working directory. */
option_set sbatch_complete_paths(struct arena *arena, struct job *job);

enum host_form {
    HOSTS_AS_TYPED,
    HOSTS_IN_RANGES, /* in the same order, and with their repeats */
    HOSTS_ONCE       /* in ranges, sorted, and with no host twice */
};

/* What reading needs to know, and what it has to say. The functions that take one return false
 * where sbatch would stop, and leave the reason in `error`. */
struct sbatch_reader {
    struct arena *arena;
    const struct sbatch_option *site_options;
    size_t site_option_count;
    const char *directory; /* in which the client runs, or NULL if that is unknown */
    const char *host;      /* on which it runs, or NULL */
    int64_t now;           /* for --begin=now+1hour */
    struct scheduler_quirks quirks;
    /* A host list as sbatch sends it: read from the file that it names, if it has a slash, and put
     * in that form. It gives NULL for a list that sbatch refuses. With
     * no such function, lists stay as they are typed. */
    const char *(*resolve_hosts)(struct arena *arena, const char *hosts, enum host_form form);
    const char *error;    /* why the last call failed */
    struct list warnings; /* what sbatch would pass over in silence */
    struct list notes;    /* what looks like a slip, though it may be meant or may work */
};

/* Splits text into words as a #SBATCH line is split: quotes group, an unquoted # ends it. */
bool sbatch_split(struct sbatch_reader *reader, const char *text, struct list *words);

/* Applies the options in `words`, from *next up to the first word that is no option. */
bool sbatch_read_options(struct sbatch_reader *reader, const struct list *words, size_t *next,
                         struct job *job);

/* One job, or the components of a heterogeneous one. */
struct submission {
    struct job *components;
    size_t count;
};

/* Gives in `rest` the words of a command line that name the script and its arguments. */
bool sbatch_find_script(struct sbatch_reader *reader, const struct list *words, struct list *rest);

/* Builds the settled jobs that a client would send. The command line in `words` beats
 * `environment` (NAME=VALUE strings ending in NULL), which beats `script`. Either may be NULL. */
bool sbatch_read(struct sbatch_reader *reader, const struct list *words, char *const *environment,
                 const char *script, enum job_origin origin, struct submission *submission);

/* Reads `scontrol update` fields, such as "TimeLimit=6:00:00", into `update`. */
bool scontrol_read(struct sbatch_reader *reader, const struct list *words, struct job *update,
                   option_set *touched);

#endif

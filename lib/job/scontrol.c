/* The fields of `scontrol update`, each read as the sbatch option that it stands for. */
#include "job/sbatch.h"

#include <string.h>
#include <strings.h>

#include "job/gres.h"

static const struct {
    const char *field;
    const char *option;
    option_set touches; /* beyond the option's own target */
} update_fields[] = {
    {"Account", "account", 0},
    {"Comment", "comment", 0},
    {"CPUsPerTask", "cpus-per-task", 0},
    {"Dependency", "dependency", 0},
    {"ExcNodeList", "exclude", 0},
    {"Features", "constraint", 0},
    {"Gres", "gres", OPTION(OPT_GPUS_PER_NODE)},
    {"JobName", "job-name", 0},
    {"Licenses", "licenses", 0},
    {"MailType", "mail-type", 0},
    {"MailUser", "mail-user", 0},
    {"MinCPUsNode", "mincpus", 0},
    {"MinMemoryCPU", "mem-per-cpu", 0},
    {"MinMemoryNode", "mem", 0},
    {"MinTmpDiskNode", "tmp", 0},
    {"Name", "job-name", 0},
    {"Nice", "nice", 0},
    {"NumNodes", "nodes", OPTION(OPT_MAX_NODES)},
    {"NumTasks", "ntasks", 0},
    {"Partition", "partition", 0},
    {"Prefer", "prefer", 0},
    {"QOS", "qos", 0},
    {"ReqNodeList", "nodelist", 0},
    {"ReservationName", "reservation", 0},
    {"StartTime", "begin", 0},
    {"TasksPerNode", "ntasks-per-node", 0},
    {"TimeLimit", "time", 0},
    {"TimeMin", "time-min", 0},
    {"TresPerJob", "gpus", 0},
    {"TresPerNode", "gres", OPTION(OPT_GPUS_PER_NODE)},
    {"WCKey", "wckey", 0},
    {"WorkDir", "chdir", 0},
};

static bool read_field(struct sbatch_reader *reader, const char *word, struct job *update,
                       option_set *touched)
{
    const size_t length = strcspn(word, "=");
    struct guess guess = {.word = text_copy(reader->arena, word, length)};

    for (size_t i = 0; word[length] && i < COUNT_OF(update_fields); i++) {
        const char *const option = update_fields[i].option;
        guess_offer(&guess, update_fields[i].field);
        if (strcasecmp(guess.word, update_fields[i].field) != 0)
            continue;
        *touched |= OPTION(sbatch_option_find(option)->target) | update_fields[i].touches;
        if (sbatch_option_apply(reader->arena, update, option, word + length + 1))
            return true;
        reader->error = text_format(reader->arena, "\"%s\" is no value for %s.", word + length + 1,
                                    update_fields[i].field);
        return false;
    }
    reader->error = text_format(reader->arena, "\"%s\" is no FIELD=VALUE that can be tested.%s",
                                word, guess_hint(reader->arena, &guess));
    return false;
}

bool scontrol_read(struct sbatch_reader *reader, const struct list *words, struct job *update,
                   option_set *touched)
{
    *update = (struct job){0};
    *touched = 0;
    for (size_t i = 0; i < words->count; i++)
        if (!read_field(reader, words->items[i], update, touched))
            return false;
    return true;
}

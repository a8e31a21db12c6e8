/* The fields of `scontrol update`, each read as the sbatch option that it stands for. */
#include "job/sbatch.h"

#include <string.h>
#include <strings.h>

#include "job/gres.h"

struct update_field {
    const char *name;
    const char *flag;
    option_set touches; /* beyond the flag's own option */
};

/* Those that have no place in the table of options. */
static const struct update_field other_fields[] = {
    {"Gres", "gres", OPTION(OPT_GPUS_PER_NODE)},
    {"Name", "job-name", 0},
    {"Nice", "nice", 0},
    {"NumNodes", "nodes", OPTION(OPT_MAX_NODES)},
    {"StartTime", "begin", 0},
    {"TresPerNode", "gres", OPTION(OPT_GPUS_PER_NODE)},
};

static struct update_field nth_field(size_t n)
{
    if (n >= OPTION_COUNT)
        return other_fields[n - OPTION_COUNT];
    return (struct update_field){option_table[n].scontrol, option_table[n].flag, 0};
}

static bool read_field(struct sbatch_reader *reader, const char *word, struct job *update,
                       option_set *touched)
{
    const size_t length = strcspn(word, "=");
    struct guess guess = {.word = text_copy(reader->arena, word, length)};

    for (size_t i = 0; word[length] && i < OPTION_COUNT + COUNT_OF(other_fields); i++) {
        const struct update_field field = nth_field(i);
        const char *const value = word + length + 1;
        if (!field.name)
            continue;
        guess_offer(&guess, field.name);
        if (strcasecmp(guess.word, field.name) != 0)
            continue;
        *touched |= OPTION(sbatch_option_find(field.flag)->target) | field.touches;
        if (sbatch_option_apply(reader->arena, update, field.flag, value))
            return true;
        reader->error =
            text_format(reader->arena, "\"%s\" is not a valid value for %s.", value, field.name);
        return false;
    }
    reader->error =
        text_format(reader->arena, "\"%s\" is not a FIELD=VALUE that a test can update.%s", word,
                    guess_hint(reader->arena, &guess));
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

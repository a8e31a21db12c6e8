#include "job/foreign.h"

#include <strings.h>

#include "job/directives.h"

#define VALUED(long_name, short_name)                                                              \
    {                                                                                              \
        .name = (long_name), .letter = (short_name), .argument = ARGUMENT                          \
    }
#define BARE(long_name, short_name)                                                                \
    {                                                                                              \
        .name = (long_name), .letter = (short_name), .argument = NO_ARGUMENT                       \
    }

/* A letter whose value sbatch hands, as it is, to one of its own options. */
struct synonym {
    char letter;
    const char *name;
};

struct batch_system {
    const char *marker;
    const struct sbatch_option *options;
    size_t option_count;
    const struct synonym *synonyms; /* up to one with no letter */
    /* Adds what any other letter stands for. sbatch takes many, and ignores them. */
    void (*translate)(struct arena *arena, char letter, const char *value, struct settings *out);
};

static const struct sbatch_option lsf_options[] = {
    VALUED("cwd", 'c'),         VALUED("error_file", 'e'),   VALUED("job_name", 'J'),
    VALUED("hostname", 'm'),    VALUED("memory_limit", 'M'), VALUED("processors", 'n'),
    VALUED("output_file", 'o'), VALUED("queue_name", 'q'),   VALUED("time", 'W'),
    BARE("exclusive", 'x'),
};

static const struct synonym lsf_synonyms[] = {
    {'c', "chdir"},     {'e', "error"}, {'J', "job-name"},  {'o', "output"},
    {'q', "partition"}, {'W', "time"},  {'x', "exclusive"}, {0},
};

static void lsf_translate(struct arena *arena, char letter, const char *value, struct settings *out)
{
    const size_t length = strlen(value);
    const bool has_no_unit = length > 0 && strchr("0123456789", value[length - 1]);
    const char *const comma = strchr(value, ',');

    if (letter == 'm') {
        const struct list hosts = list_split(arena, value, " ");
        settings_add(arena, out, "nodelist", list_join(arena, &hosts, ","));
    } else if (letter == 'M') {
        settings_add(arena, out, "mem-per-cpu",
                     has_no_unit ? text_format(arena, "%sK", value) : value);
    } else if (letter == 'n') {
        /* Of "least,most", sbatch takes the most. */
        settings_add(arena, out, "ntasks", comma ? comma + 1 : value);
    }
}

static const struct sbatch_option pbs_options[] = {
    VALUED("start_time", 'a'),   VALUED("account", 'A'),        VALUED("checkpoint", 'c'),
    VALUED("working_dir", 'C'),  VALUED("directory", 'd'),      VALUED("error", 'e'),
    BARE("hold", 'h'),           BARE("interactive", 'I'),      VALUED("join", 'j'),
    VALUED("job_array", 'J'),    VALUED("keep", 'k'),           VALUED("resource_list", 'l'),
    VALUED("mail_options", 'm'), VALUED("mail_user_list", 'M'), VALUED("job_name", 'N'),
    VALUED("out", 'o'),          VALUED("priority", 'p'),       VALUED("destination", 'q'),
    VALUED("rerunable", 'r'),    VALUED("script_path", 'S'),    VALUED("array", 't'),
    VALUED("running_user", 'u'), VALUED("variable_list", 'v'),  BARE("all_env", 'V'),
    VALUED("attributes", 'W'),   VALUED("work_directory", 'w'), BARE("no_std", 'z'),
};

static const struct synonym pbs_synonyms[] = {
    {'a', "begin"},     {'A', "account"},
    {'d', "chdir"},     {'e', "error"},
    {'h', "hold"},      {'J', "array"},
    {'M', "mail-user"}, {'N', "job-name"},
    {'o', "output"},    {'p', "nice"},
    {'q', "partition"}, {'t', "array"},
    {'w', "chdir"},     {0},
};

/* The letters are b for begin, e for end, a for abort and n for none. */
static const char *pbs_mail_types(struct arena *arena, const char *letters)
{
    struct list types = {0};

    if (strpbrk(letters, "nN"))
        return "NONE";
    if (strpbrk(letters, "bB"))
        list_add(arena, &types, "BEGIN");
    if (strpbrk(letters, "eE"))
        list_add(arena, &types, "END");
    if (strpbrk(letters, "aA"))
        list_add(arena, &types, "FAIL");
    return list_join(arena, &types, ",");
}

static void pbs_translate(struct arena *arena, char letter, const char *value, struct settings *out)
{
    static const char depend[] = "depend=";

    if (letter == 'l') {
        pbs_resources_translate(arena, value, out);
    } else if (letter == 'm') {
        settings_add(arena, out, "mail-type", pbs_mail_types(arena, value));
    } else if (letter == 'v') {
        const struct setting *const before = settings_last(out, "export");
        settings_add(arena, out, "export",
                     before ? text_join(arena, before->value, ',', value) : value);
    } else if (letter == 'W' && strncasecmp(value, depend, strlen(depend)) == 0) {
        settings_add(arena, out, "dependency", value + strlen(depend));
    }
}

/* In the order in which sbatch tries them. */
static const struct batch_system systems[] = {
    {"#BSUB", lsf_options, COUNT_OF(lsf_options), lsf_synonyms, lsf_translate},
    {"#PBS", pbs_options, COUNT_OF(pbs_options), pbs_synonyms, pbs_translate},
};

static void translate(struct arena *arena, const struct batch_system *system,
                      const struct setting *foreign, struct settings *out)
{
    for (const struct synonym *synonym = system->synonyms; synonym->letter; synonym++)
        if (synonym->letter == foreign->option->letter) {
            settings_add(arena, out, synonym->name, foreign->value);
            return;
        }
    system->translate(arena, foreign->option->letter, foreign->value, out);
}

static bool read_words(struct sbatch_reader *reader, const struct batch_system *system,
                       const struct list *words, struct settings *settings)
{
    struct settings foreign = {0};

    /* LSF's one long option with a single dash. sbatch looks for it in every other word. */
    for (size_t i = 0; system->options == lsf_options && i < words->count; i += 2)
        if (strcmp(words->items[i], "-cwd") == 0)
            words->items[i] = "-c";
    if (!command_line_read_foreign(reader, system->options, system->option_count, words, &foreign))
        return reader_refuse(reader, "In the %s lines: %s", system->marker, reader->error);
    for (size_t i = 0; i < foreign.count; i++)
        translate(reader->arena, system, &foreign.items[i], settings);
    return true;
}

bool foreign_directives_read(struct sbatch_reader *reader, const char *script,
                             struct settings *settings)
{
    for (size_t i = 0; i < COUNT_OF(systems); i++) {
        struct list words = {0};
        bool found;

        if (!directives_split_foreign(reader, script, systems[i].marker, &words, &found))
            return false;
        if (found)
            return read_words(reader, &systems[i], &words, settings);
    }
    return true;
}

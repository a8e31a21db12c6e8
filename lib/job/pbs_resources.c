/* The resources of `#PBS -l`. sbatch looks for their names at every place of the list, so it finds
 * "mem=" inside a word that it does not know, and some values run on to the next comma. */
#include "job/foreign.h"

#include <inttypes.h>
#include <strings.h>

#include "job/numbers.h"

struct translation {
    struct arena *arena;
    struct settings *settings;
    int64_t gpus;
    /* PBS Pro's way to ask, from all three of which sbatch works out the CPUs of a task. */
    bool has_chunks;
    int64_t chunk_cpus;
    int64_t chunk_tasks;
};

struct resource;
typedef void resource_reader(struct translation *translation, const struct resource *resource,
                             const char *value);

struct resource {
    const char *key;
    const char *ends; /* what ends its value */
    bool any_case;
    resource_reader *read; /* NULL if sbatch passes over it */
    const char *option;
};

static int64_t leading_number(const char *text)
{
    int64_t number;

    integer_read(&text, &number);
    return larger(number, 0);
}

static void add_count(struct translation *translation, const char *option, int64_t count)
{
    settings_add(translation->arena, translation->settings, option,
                 text_format(translation->arena, "%" PRId64, count));
}

static void read_plain(struct translation *translation, const struct resource *resource,
                       const char *value)
{
    settings_add(translation->arena, translation->settings, resource->option, value);
}

/* PBS writes 4gb where sbatch takes 4g. */
static void read_size(struct translation *translation, const struct resource *resource,
                      const char *value)
{
    size_t length = strlen(value);

    if (length > 0 && letter_lower(value[length - 1]) == 'b')
        length--;
    read_plain(translation, resource, text_copy(translation->arena, value, length));
}

static void read_chunk(struct translation *translation, const struct resource *resource,
                       const char *value)
{
    if (strcmp(resource->option, "nodes") == 0)
        translation->has_chunks = true;
    else if (strcmp(resource->option, "mincpus") == 0)
        translation->chunk_cpus = leading_number(value);
    else
        translation->chunk_tasks = leading_number(value);
    read_plain(translation, resource, value);
}

static void read_accelerators(struct translation *translation, const struct resource *resource,
                              const char *value)
{
    const bool is_count = resource->key[0] == 'n';

    if (is_count)
        translation->gpus = leading_number(value);
    else if (strncasecmp(value, "true", strlen("true")) == 0)
        translation->gpus = larger(translation->gpus, 1);
}

static void read_processor(struct translation *translation, const struct resource *resource,
                           const char *value)
{
    const struct setting *const before = settings_last(translation->settings, resource->option);

    if (before)
        value = text_join(translation->arena, value, ',', before->value);
    read_plain(translation, resource, value);
}

/* Torque's "2:ppn=8:gpus=1+node7". sbatch takes any word for a host, a node's property included. */
static void read_nodes(struct translation *translation, const struct resource *resource,
                       const char *value)
{
    struct arena *const arena = translation->arena;
    const struct list parts = list_split(arena, value, "+:");
    struct list hosts = {0};
    int64_t nodes = 0;
    int64_t tasks_per_node = 0;

    for (size_t i = 0; i < parts.count; i++) {
        const char *const part = parts.items[i];
        if (text_starts_with(part, "gpus="))
            settings_add(arena, translation->settings, "gpus-per-node", part + strlen("gpus="));
        else if (text_starts_with(part, "ppn="))
            tasks_per_node = plus(tasks_per_node, leading_number(part + strlen("ppn=")));
        else if (strchr("0123456789", *part))
            nodes = plus(nodes, leading_number(part));
        else
            list_add(arena, &hosts, part);
    }
    if (nodes > 0)
        add_count(translation, resource->option, nodes);
    if (tasks_per_node > 0)
        add_count(translation, "ntasks", times(tasks_per_node, larger(nodes, 1)));
    if (hosts.count > 0)
        settings_add(arena, translation->settings, "nodelist", list_join(arena, &hosts, ","));
}

static const struct resource resources[] = {
    {"accelerator=", ",:", true, read_accelerators, NULL},
    {"naccelerators=", ",", true, read_accelerators, NULL},
    {"select=", ":", true, read_chunk, "nodes"},
    {"ncpus=", ":", true, read_chunk, "mincpus"},
    {"mpiprocs=", ":", true, read_chunk, "ntasks-per-node"},
    {"nodes=", ",", false, read_nodes, "nodes"},
    {"walltime=", ",", false, read_plain, "time"},
    {"cput=", ",", false, read_plain, "time"},
    {"pcput=", ",", false, read_plain, "time"},
    {"nice=", ",", false, read_plain, "nice"},
    {"mem=", ",", false, read_size, "mem"},
    {"file=", ",", false, read_size, "tmp"},
    {"proc=", ",", false, read_processor, "constraint"},
    {.key = "arch=", ","},
    {.key = "host=", ","},
    {.key = "opsys=", ","},
    {.key = "other=", ","},
    {.key = "pmem=", ","},
    {.key = "pvmem=", ","},
    {.key = "software=", ","},
    {.key = "vmem=", ","},
};

static const struct resource *resource_at(const char *text)
{
    for (size_t i = 0; i < COUNT_OF(resources); i++) {
        const char *const key = resources[i].key;
        if (resources[i].any_case ? strncasecmp(text, key, strlen(key)) == 0
                                  : text_starts_with(text, key))
            return &resources[i];
    }
    return NULL;
}

/* Reads the resource at the start of `text`, and returns what follows it. */
static const char *read_resource(struct translation *translation, const struct resource *resource,
                                 const char *text)
{
    const char *const value = text + strlen(resource->key);
    const size_t length = strcspn(value, resource->ends);
    const char *rest = value + length;

    if (resource->read)
        resource->read(translation, resource, text_copy(translation->arena, value, length));
    /* sbatch loses the resource that follows this one. */
    if (resource->read == read_processor && character_take(&rest, ','))
        rest += strcspn(rest, ",");
    return rest;
}

static void add_gpus(struct translation *translation)
{
    struct arena *const arena = translation->arena;
    const struct setting *const before = settings_last(translation->settings, "gres");
    const char *gres = text_format(arena, "gpu:%" PRId64, translation->gpus);

    if (before)
        gres = text_join(arena, before->value, ',', gres);
    settings_add(arena, translation->settings, "gres", gres);
}

void pbs_resources_translate(struct arena *arena, const char *list, struct settings *settings)
{
    struct translation translation = {.arena = arena, .settings = settings};

    while (*list) {
        const struct resource *const resource = resource_at(list);
        if (resource)
            list = read_resource(&translation, resource, list);
        else
            list++;
    }

    const bool has_whole_chunks = translation.has_chunks && translation.chunk_tasks > 0;
    if (has_whole_chunks && translation.chunk_cpus > translation.chunk_tasks)
        add_count(&translation, "cpus-per-task", translation.chunk_cpus / translation.chunk_tasks);
    if (translation.gpus > 0)
        add_gpus(&translation);
}

#include "site/evaluation.h"

#include "job/ranges.h"

enum {
    MAX_MODULE_PROBLEMS = 20,
    MAX_REPEATED_HOSTS = 4096,
    MAX_UNSHARED_CALLS = 24
};

/* A list of partitions must not have a script of megabytes read once for each of them. */
struct long_texts {
    const char *array; /* the text that `array_size` was counted from */
    int64_t array_size;
    const char *script; /* the text that `loads` were found in */
    struct module_loads loads;
    const struct module_policy *module_policy; /* the one that `module_problems` are under */
    struct list module_problems;
    struct rule_memory rule_memory;
    struct known_constraint *constraints;
    struct shared_work *shared_work;
    int unshared_calls;
    struct named_nodes *host_lists; /* an update has the old job's and the new job's */
};

struct long_texts *long_texts_new(struct arena *arena)
{
    return ARENA_NEW(arena, struct long_texts, 1);
}

struct rule_memory *evaluation_rule_memory(const struct evaluation *evaluation)
{
    return &evaluation->long_texts->rule_memory;
}

bool evaluation_spend(struct evaluation *evaluation, size_t steps)
{
    evaluation->steps_left -= (int64_t)steps;
    return evaluation->steps_left >= 0;
}

bool evaluation_lacks(const struct evaluation *evaluation, option_set options)
{
    return (evaluation->context->unknown_options & options) != 0;
}

bool evaluation_guesses_partition(const struct evaluation *evaluation)
{
    return (evaluation->context->unknown & FACT_DEFAULT_PARTITION) && !evaluation->at_client &&
           !job_has(evaluation->asked, OPT_PARTITION);
}

int64_t evaluation_array_size(const struct evaluation *evaluation)
{
    struct long_texts *const read = evaluation->long_texts;
    const char *const indexes = job_text(evaluation->asked, OPT_ARRAY);

    if (!indexes)
        return 1;
    if (indexes != read->array) {
        read->array_size = larger(array_size(evaluation->arena, indexes), 1);
        read->array = indexes;
    }
    return read->array_size;
}

struct shared_work *evaluation_shared_work(const struct evaluation *evaluation)
{
    struct long_texts *const read = evaluation->long_texts;

    if (!read->shared_work && ++read->unshared_calls > MAX_UNSHARED_CALLS)
        read->shared_work = shared_work_new(evaluation->arena);
    return read->shared_work;
}

struct demand evaluation_demand(const struct evaluation *evaluation, const struct job *job)
{
    return shared_work_demand(evaluation->arena, evaluation_shared_work(evaluation), job,
                              &evaluation->context->quirks);
}

struct constraint evaluation_constraint(const struct evaluation *evaluation, const struct job *job,
                                        const struct hardware *hardware)
{
    return constraint_read(evaluation->arena, &evaluation->long_texts->constraints, hardware,
                           job_text(job, OPT_CONSTRAINT));
}

struct marking {
    const struct cluster *cluster;
    uint64_t *bits;
    size_t nodes;
    size_t repeats;
};

static bool mark_node(void *data, const char *name)
{
    struct marking *const marking = data;
    const struct slurm_node *const node = cluster_node(marking->cluster, name);

    if (!node)
        return false;

    const size_t index = (size_t)(node - marking->cluster->nodes);
    const uint64_t bit = UINT64_C(1) << index % 64;
    if (marking->bits[index / 64] & bit)
        marking->repeats++;
    else
        marking->nodes++;
    marking->bits[index / 64] |= bit;
    return marking->nodes + marking->repeats <= marking->cluster->node_count + MAX_REPEATED_HOSTS;
}

/* Has the bit of each node that the list names, and their count. That is 0 if one is not known. */
static struct marking mark_nodes(const struct evaluation *evaluation, const char *hosts)
{
    const struct cluster *const cluster = evaluation->context->cluster;
    struct marking marking = {
        .cluster = cluster,
        .bits = ARENA_NEW(evaluation->arena, uint64_t, cluster->node_count / 64 + 1),
    };

    if (!evaluation->context->knows_hosts ||
        !hostlist_visit(evaluation->arena, hosts, mark_node, &marking))
        marking.nodes = 0;
    return marking;
}

const struct named_nodes *evaluation_nodes(const struct evaluation *evaluation,
                                           const struct job *job, enum job_option option)
{
    static const struct named_nodes none = {0};
    struct arena *const arena = evaluation->arena;
    struct long_texts *const read = evaluation->long_texts;
    const struct cluster *const cluster = evaluation->context->cluster;
    const char *const hosts = job_text(job, option);

    if (!hosts)
        return &none;
    for (const struct named_nodes *named = read->host_lists; named; named = named->next)
        if (named->hosts == hosts && named->option == option)
            return named;

    struct named_nodes *const named = ARENA_NEW(arena, struct named_nodes, 1);
    const struct marking marking = mark_nodes(evaluation, hosts);
    *named = (struct named_nodes){
        .hosts = hosts,
        .option = option,
        .node_bits = marking.bits,
        .count = marking.nodes,
        .usable = ARENA_NEW(arena, const struct hardware *, cluster->partition_count),
        .next = read->host_lists,
    };
    read->host_lists = named;
    return named;
}

const struct module_loads *evaluation_modules(const struct evaluation *evaluation)
{
    struct long_texts *const read = evaluation->long_texts;
    const char *const script = evaluation->asked->script;

    if (script != read->script) {
        read->loads = modules_scan(evaluation->arena, script);
        read->script = script;
        read->module_policy = NULL;
    }
    return &read->loads;
}

/* Most partitions take their module policy from the same defaults. */
static bool module_policies_agree(const struct module_policy *a, const struct module_policy *b)
{
    return a->require_version == b->require_version && a->exempt.items == b->exempt.items &&
           a->only.items == b->only.items && a->versions == b->versions && a->catalog == b->catalog;
}

const struct list *evaluation_module_problems(const struct evaluation *evaluation,
                                              const struct module_policy *policy)
{
    const struct module_loads *const loads = evaluation_modules(evaluation);
    struct long_texts *const read = evaluation->long_texts;
    struct list *const problems = &read->module_problems;

    if (read->module_policy && module_policies_agree(read->module_policy, policy))
        return problems;
    read->module_policy = policy;
    *problems = (struct list){0};
    for (size_t i = 0; i < loads->count && problems->count < MAX_MODULE_PROBLEMS; i++) {
        const char *const problem = module_problem(evaluation->arena, policy, &loads->items[i]);
        if (problem)
            list_add(evaluation->arena, problems, problem);
    }
    return problems;
}

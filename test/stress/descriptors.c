#include "test/stress/descriptors.h"

#include <inttypes.h>
#include <stddef.h>
#include <stdlib.h>
#include <string.h>

struct member {
    const char *name;
    size_t offset;
    size_t size;
    bool is_text;
};

#define OF(member) (((job_desc_msg_t *)0)->member)
#define IS_TEXT(member) _Generic(OF(member), char * : true, default : false)
#define M(member)                                                                                  \
    {                                                                                              \
#member, offsetof(job_desc_msg_t, member), sizeof(OF(member)), IS_TEXT(member)             \
    }

/* Every text that the adapter may write must be here, or it is never freed. */
static const struct member members[] = {
    M(account),
    M(acctg_freq),
    M(admin_comment),
    M(alloc_node),
    M(array_inx),
    M(batch_features),
    M(begin_time),
    M(bitflags),
    M(burst_buffer),
    M(clusters),
    M(comment),
    M(container),
    M(contiguous),
    M(core_spec),
    M(cores_per_socket),
    M(cpu_freq_gov),
    M(cpu_freq_max),
    M(cpu_freq_min),
    M(cpus_per_task),
    M(cpus_per_tres),
    M(deadline),
    M(delay_boot),
    M(dependency),
    M(end_time),
    M(exc_nodes),
    M(extra),
    M(features),
    M(het_job_offset),
    M(immediate),
    M(licenses),
    M(mail_type),
    M(mail_user),
    M(max_cpus),
    M(max_nodes),
    M(mcs_label),
    M(mem_per_tres),
    M(min_cpus),
    M(min_nodes),
    M(name),
    M(network),
    M(nice),
    M(ntasks_per_core),
    M(ntasks_per_node),
    M(ntasks_per_socket),
    M(ntasks_per_tres),
    M(num_tasks),
    M(overcommit),
    M(partition),
    M(pn_min_cpus),
    M(pn_min_memory),
    M(pn_min_tmp_disk),
    M(prefer),
    M(priority),
    M(qos),
    M(reboot),
    M(req_context),
    M(req_nodes),
    M(req_switch),
    M(requeue),
    M(reservation),
    M(script),
    M(selinux_context),
    M(shared),
    M(site_factor),
    M(sockets_per_node),
    M(std_err),
    M(std_in),
    M(std_out),
    M(threads_per_core),
    M(time_limit),
    M(time_min),
    M(tres_bind),
    M(tres_freq),
    M(tres_per_job),
    M(tres_per_node),
    M(tres_per_socket),
    M(tres_per_task),
    M(wait4switch),
    M(wckey),
    M(work_dir),
#if SLURM_SINCE(23, 2)
    M(job_size_str),
#endif
};

static char **text_at(job_desc_msg_t *descriptor, const struct member *member)
{
    return (char **)((char *)descriptor + member->offset);
}

static uint64_t number_get(const job_desc_msg_t *descriptor, const struct member *member)
{
    const void *const at = (const char *)descriptor + member->offset;

    switch (member->size) {
    case sizeof(uint8_t):
        return *(const uint8_t *)at;
    case sizeof(uint16_t):
        return *(const uint16_t *)at;
    case sizeof(uint32_t):
        return *(const uint32_t *)at;
    default:
        return *(const uint64_t *)at;
    }
}

static void number_put(job_desc_msg_t *descriptor, const struct member *member, uint64_t number)
{
    void *const at = (char *)descriptor + member->offset;

    if (member->size == sizeof(uint8_t))
        *(uint8_t *)at = (uint8_t)number;
    else if (member->size == sizeof(uint16_t))
        *(uint16_t *)at = (uint16_t)number;
    else if (member->size == sizeof(uint32_t))
        *(uint32_t *)at = (uint32_t)number;
    else
        *(uint64_t *)at = number;
}

/* As slurmctld has it when a client states nothing. */
static void descriptor_init(job_desc_msg_t *descriptor)
{
    slurm_init_job_desc_msg(descriptor);
    descriptor->het_job_offset = NO_VAL;
}

static void variables_free(char ***variables, uint32_t count)
{
    for (uint32_t i = 0; i < count; i++)
        slurm_xfree((void **)&(*variables)[i]);
    slurm_xfree((void **)variables);
}

static void descriptor_free(void *data)
{
    job_desc_msg_t *const descriptor = data;

    for (size_t i = 0; i < COUNT_OF(members); i++)
        if (members[i].is_text)
            slurm_xfree((void **)text_at(descriptor, &members[i]));
    variables_free(&descriptor->environment, descriptor->env_size);
    variables_free(&descriptor->spank_job_env, descriptor->spank_job_env_size);
}

/* Makes the list of the words that start with `prefix`, and returns its length. */
static uint32_t variables_make(char ***variables, const struct list *words, const char *prefix)
{
    uint32_t count = 0;

    for (size_t i = 0; i < words->count; i++) {
        if (!text_starts_with(words->items[i], prefix))
            continue;
        if (count == 0)
            *variables = slurm_xcalloc(words->count + 1, sizeof(char *), true, false, __FILE__,
                                       __LINE__, __func__);
        (*variables)[count++] = slurm_xstrdup(words->items[i] + strlen(prefix));
    }
    return count;
}

/* A number wraps around, so -1 is INFINITE and -2 is NO_VAL at any width. */
static void read_word(job_desc_msg_t *descriptor, const char *word)
{
    for (const struct member *member = members; member < members + COUNT_OF(members); member++) {
        const size_t length = strlen(member->name);

        if (!text_starts_with(word, member->name) || word[length] != '=')
            continue;
        if (member->is_text)
            host_text_set(text_at(descriptor, member), word + length + 1);
        else
            number_put(descriptor, member, strtoull(word + length + 1, NULL, 0));
    }
}

job_desc_msg_t *descriptor_of(struct arena *arena, const char *words)
{
    const struct list list = list_split(arena, words, " ");
    job_desc_msg_t *const descriptor = ARENA_NEW(arena, job_desc_msg_t, 1);

    descriptor_init(descriptor);
    arena_defer(arena, descriptor_free, descriptor);
    for (size_t i = 0; i < list.count; i++)
        read_word(descriptor, list.items[i]);
    descriptor->env_size = variables_make(&descriptor->environment, &list, "env=");
    descriptor->spank_job_env_size = variables_make(&descriptor->spank_job_env, &list, "spank=");
    return descriptor;
}

const char *descriptor_words(struct arena *arena, const job_desc_msg_t *descriptor)
{
    job_desc_msg_t given = *descriptor;
    job_desc_msg_t unset;
    struct list words = {0};

    descriptor_init(&unset);
    for (const struct member *member = members; member < members + COUNT_OF(members); member++) {
        const char *value = NULL;

        if (member->is_text)
            value = *text_at(&given, member);
        else if (number_get(&given, member) != number_get(&unset, member))
            value = text_format(arena, "%" PRIu64, number_get(&given, member));
        if (value)
            list_add(arena, &words, text_format(arena, "%s=%s", member->name, value));
    }
    for (uint32_t i = 0; i < given.env_size; i++)
        list_add(arena, &words, text_format(arena, "env=%s", given.environment[i]));
    for (uint32_t i = 0; i < given.spank_job_env_size; i++)
        list_add(arena, &words, text_format(arena, "spank=%s", given.spank_job_env[i]));
    return list_join(arena, &words, " ");
}

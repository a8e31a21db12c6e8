#include "plugins/common/descriptor.h"

#include <inttypes.h>
#include <stddef.h>
#include <string.h>

#include "job/derive.h"
#include "plugins/common/details.h"
#include "plugins/common/tres.h"

struct text_field {
    size_t offset;
    enum job_option option;
};

struct number_field {
    size_t offset;
    size_t size;
    enum job_option option;
    enum {
        INFINITE_IS_A_COUNT,
        INFINITE_IS_UNSET,
        INFINITE_IS_UNLIMITED
    } infinite;
    int64_t cleared; /* what an update sends to take the option away */
};

#define AT(member) offsetof(job_desc_msg_t, member)
#define NUMBER(member) .offset = AT(member), .size = sizeof(((job_desc_msg_t *)0)->member)

static const struct text_field texts[] = {
    {AT(partition), OPT_PARTITION},
    {AT(account), OPT_ACCOUNT},
    {AT(qos), OPT_QOS},
    {AT(reservation), OPT_RESERVATION},
    {AT(wckey), OPT_WCKEY},
    {AT(name), OPT_JOB_NAME},
    {AT(comment), OPT_COMMENT},
    {AT(admin_comment), OPT_ADMIN_COMMENT},
    {AT(features), OPT_CONSTRAINT},
    {AT(prefer), OPT_PREFER},
    {AT(licenses), OPT_LICENSES},
    {AT(req_nodes), OPT_NODELIST},
    {AT(exc_nodes), OPT_EXCLUDE},
    {AT(work_dir), OPT_WORK_DIR},
    {AT(mail_user), OPT_MAIL_USER},
    {AT(dependency), OPT_DEPENDENCY},
    {AT(array_inx), OPT_ARRAY},
    {AT(std_out), OPT_OUTPUT},
    {AT(std_err), OPT_ERROR},
    {AT(std_in), OPT_INPUT},
    {AT(burst_buffer), OPT_BURST_BUFFER},
    {AT(batch_features), OPT_BATCH_FEATURES},
    {AT(extra), OPT_EXTRA},
    {AT(clusters), OPT_CLUSTERS},
    {AT(network), OPT_NETWORK},
    {AT(container), OPT_CONTAINER},
    {AT(mcs_label), OPT_MCS_LABEL},
    {AT(acctg_freq), OPT_ACCTG_FREQ},
    {AT(req_context), OPT_REQ_CONTEXT},
    {AT(selinux_context), OPT_SELINUX_CONTEXT},
    {AT(alloc_node), OPT_ALLOC_NODE},
    {AT(tres_bind), OPT_TRES_BIND},
    {AT(tres_freq), OPT_TRES_FREQ},
};

static const struct number_field numbers[] = {
    {NUMBER(time_limit), .option = OPT_TIME, .infinite = INFINITE_IS_UNLIMITED},
    {NUMBER(time_min), .option = OPT_TIME_MIN, .infinite = INFINITE_IS_UNLIMITED},
    {NUMBER(min_nodes), .option = OPT_MIN_NODES, .infinite = INFINITE_IS_UNSET, .cleared = 1},
    {NUMBER(max_nodes), .option = OPT_MAX_NODES},
    {NUMBER(num_tasks), .option = OPT_TASKS},
    {NUMBER(ntasks_per_node), .option = OPT_TASKS_PER_NODE},
    {NUMBER(ntasks_per_socket), .option = OPT_TASKS_PER_SOCKET, .infinite = INFINITE_IS_UNSET},
    {NUMBER(ntasks_per_core), .option = OPT_TASKS_PER_CORE, .infinite = INFINITE_IS_UNSET},
    {NUMBER(ntasks_per_tres), .option = OPT_TASKS_PER_GPU},
    {NUMBER(min_cpus), .option = OPT_CPUS},
    {NUMBER(cpus_per_task), .option = OPT_CPUS_PER_TASK, .cleared = 1},
    {NUMBER(pn_min_cpus), .option = OPT_MIN_CPUS_PER_NODE},
    {NUMBER(sockets_per_node), .option = OPT_SOCKETS_PER_NODE, .infinite = INFINITE_IS_UNSET},
    {NUMBER(cores_per_socket), .option = OPT_CORES_PER_SOCKET, .infinite = INFINITE_IS_UNSET},
    {NUMBER(threads_per_core), .option = OPT_THREADS_PER_CORE, .infinite = INFINITE_IS_UNSET},
    {NUMBER(overcommit), .option = OPT_OVERCOMMIT},
    {NUMBER(pn_min_tmp_disk), .option = OPT_TMP},
    {NUMBER(requeue), .option = OPT_REQUEUE},
    {NUMBER(req_switch), .option = OPT_SWITCHES, .infinite = INFINITE_IS_UNSET},
    {NUMBER(contiguous), .option = OPT_CONTIGUOUS},
    {NUMBER(reboot), .option = OPT_REBOOT},
    {NUMBER(max_cpus), .option = OPT_MAX_CPUS, .infinite = INFINITE_IS_UNSET},
    /* JOB_SHARED_* are numbered as enum sharing is. */
    {NUMBER(shared), .option = OPT_SHARING},
};
_Static_assert(JOB_SHARED_NONE == SHARING_EXCLUSIVE && JOB_SHARED_OK == SHARING_OVERSUBSCRIBE &&
                   JOB_SHARED_USER == SHARING_USER && JOB_SHARED_MCS == SHARING_MCS,
               "Slurm has renumbered the kinds of sharing");

/* The fields that take more than a table to convert. The first four are in order of scope. */
static const size_t other_texts[] = {
    AT(tres_per_job),  AT(tres_per_node), AT(tres_per_socket),
    AT(tres_per_task), AT(cpus_per_tres), AT(mem_per_tres),
#if SLURM_SINCE(23, 2)
    AT(job_size_str),
#endif
};
static const struct number_field other_numbers[] = {
    {NUMBER(begin_time)},    {NUMBER(bitflags)},    {NUMBER(core_spec)},
    {NUMBER(mail_type)},     {NUMBER(nice)},        {NUMBER(priority)},
    {NUMBER(pn_min_memory)}, {NUMBER(wait4switch)}, {NUMBER(delay_boot)},
};

static char **text_at(job_desc_msg_t *descriptor, size_t offset)
{
    return (char **)((char *)descriptor + offset);
}

static const char *text_of(const job_desc_msg_t *descriptor, size_t offset)
{
    return *(char *const *)((const char *)descriptor + offset);
}

/* INFINITE for the field's width. NO_VAL is one less. */
static int64_t infinite_of(const struct number_field *field)
{
    return (INT64_C(1) << 8 * field->size) - 1;
}

static int64_t number_get(const job_desc_msg_t *descriptor, const struct number_field *field)
{
    const void *const at = (const char *)descriptor + field->offset;

    if (field->size == sizeof(uint32_t))
        return *(const uint32_t *)at;
    return field->size == sizeof(uint16_t) ? *(const uint16_t *)at : *(const uint8_t *)at;
}

static void number_put(job_desc_msg_t *descriptor, const struct number_field *field, int64_t number)
{
    void *const at = (char *)descriptor + field->offset;

    if (field->size == sizeof(uint32_t))
        *(uint32_t *)at = (uint32_t)number;
    else if (field->size == sizeof(uint16_t))
        *(uint16_t *)at = (uint16_t)number;
    else
        *(uint8_t *)at = (uint8_t)number;
}

static option_set scope_options(enum gres_scope scope)
{
    return OPTION(OPT_GPUS + scope) | OPTION(OPT_GRES_PER_JOB + scope);
}

static void read_plain(const job_desc_msg_t *descriptor, struct reading *reading)
{
    for (const struct text_field *field = texts; field < texts + COUNT_OF(texts); field++)
        if (text_of(descriptor, field->offset)) {
            job_set_text(&reading->job, field->option, text_of(descriptor, field->offset));
            reading->stated |= OPTION(field->option);
        }
    for (const struct number_field *field = numbers; field < numbers + COUNT_OF(numbers); field++) {
        const int64_t number = number_get(descriptor, field);
        const int64_t infinite = infinite_of(field);
        if (number < infinite - 1 || (number == infinite && field->infinite == INFINITE_IS_A_COUNT))
            job_set_number(&reading->job, field->option, number);
        else if (number == infinite && field->infinite == INFINITE_IS_UNLIMITED)
            job_set_number(&reading->job, field->option, UNLIMITED);
    }
    /* Slurm takes a number that it does not know for no choice. */
    if (job_number(&reading->job, OPT_SHARING, 0) >= SHARING_COUNT)
        job_unset(&reading->job, OPTION(OPT_SHARING));
}

static void read_per_gpu(struct arena *arena, const char *text, enum job_option option,
                         struct reading *reading)
{
    int64_t amount;

    if (!text)
        return;
    reading->stated |= OPTION(option);
    if (!tres_read_per_gpu(arena, text, &amount) || amount > option_table[option].max)
        reading->unreadable = text;
    else if (amount >= 0)
        job_set_number(&reading->job, option, amount);
}

static void read_tres(struct arena *arena, const job_desc_msg_t *descriptor,
                      struct reading *reading)
{
    for (enum gres_scope scope = 0; scope < SCOPE_COUNT; scope++) {
        const char *const text = text_of(descriptor, other_texts[scope]);
        struct gres_list list = {0};
        if (!text)
            continue;
        reading->stated |= scope_options(scope);
        if (!tres_read(arena, text, &list))
            reading->unreadable = text;
        else if (list.count > 0)
            job_set_gres(arena, &reading->job, scope, &list);
    }
    read_per_gpu(arena, descriptor->cpus_per_tres, OPT_CPUS_PER_GPU, reading);
    read_per_gpu(arena, descriptor->mem_per_tres, OPT_MEMORY_PER_GPU, reading);
}

void descriptor_read(struct arena *arena, const job_desc_msg_t *descriptor, struct reading *reading)
{
    struct job *const job = &reading->job;
    const uint64_t memory = descriptor->pn_min_memory;

    *reading = (struct reading){0};
    read_plain(descriptor, reading);
    read_tres(arena, descriptor, reading);
    details_read(arena, descriptor, reading);
    /* After the memory per GPU, which this overrides in Slurm too. */
    if (memory != NO_VAL64)
        job_set_number(job, memory & MEM_PER_CPU ? OPT_MEMORY_PER_CPU : OPT_MEMORY_PER_NODE,
                       (int64_t)(memory & ~MEM_PER_CPU));
    if (descriptor->core_spec != NO_VAL16 && (slurm_conf.conf_flags & CONF_FLAG_ASRU)) {
        const int count = descriptor->core_spec & ~CORE_SPEC_THREAD;
        job_set_number(job, OPT_CORE_SPEC, count);
        if (count == 0)
            job_set_number(job, OPT_SHARING, SHARING_EXCLUSIVE);
    }
    if (descriptor->begin_time > 0)
        job_set_number(job, OPT_BEGIN, host_date(descriptor->begin_time));
    if (descriptor->deadline > 0 && descriptor->deadline != NO_VAL)
        job_set_number(job, OPT_DEADLINE, host_date(descriptor->deadline));
    if (descriptor->nice != NO_VAL)
        job_set_number(job, OPT_NICE, (int64_t)descriptor->nice - NICE_OFFSET);
    if (descriptor->priority == 0)
        job_set_number(job, OPT_HOLD, 1);
    if (descriptor->bitflags & USE_MIN_NODES)
        job_set_number(job, OPT_USE_MIN_NODES, 1);
    reading->stated |= job->present;
}

static int64_t implied_cpus_per_node(const struct job *job)
{
    const int64_t tasks =
        job_number(job, OPT_OVERCOMMIT, 0) ? 1 : job_number(job, OPT_TASKS_PER_NODE, 1);

    return times(tasks, job_number(job, OPT_CPUS_PER_TASK, 1));
}

/* Each node of an overcommitted job has one task's CPUs. Slurm may also store its count of tasks as
 * its CPUs, which gets it no more of them if each task has one. */
static bool overcommit_implies(const struct job *job, int64_t cpus)
{
    const int64_t cpus_per_task = job_number(job, OPT_CPUS_PER_TASK, 1);

    return job_has(job, OPT_OVERCOMMIT) &&
           (cpus <= times(job_least_cpus(job), cpus_per_task) ||
            (cpus_per_task == 1 && cpus == job_number(job, OPT_TASKS, 0)));
}

static int64_t implied_cpus(struct arena *arena, const struct job *job)
{
    if (!job_has(job, OPT_CPUS_PER_GPU))
        return job_least_cpus(job);

    /* Settling takes away a node count that follows from the tasks. */
    const int64_t nodes = larger(
        job_number(job, OPT_MIN_NODES, 1),
        divide_up(job_number(job, OPT_TASKS, 0), job_number(job, OPT_TASKS_PER_NODE, UNLIMITED)));
    const int64_t units[SCOPE_COUNT] = {
        [PER_JOB] = 1,
        [PER_NODE] = nodes,
        [PER_SOCKET] = times(nodes, job_number(job, OPT_SOCKETS_PER_NODE, 1)),
        [PER_TASK] = job_number(job, OPT_TASKS, nodes),
    };
    int64_t gpus = job_number(job, OPT_TASKS, 0) / job_number(job, OPT_TASKS_PER_GPU, UNLIMITED);
    for (enum gres_scope scope = 0; scope < SCOPE_COUNT; scope++)
        gpus = larger(gpus, times(units[scope], job_gpus(arena, job, scope)));
    return larger(job_least_cpus(job), times(gpus, job_number(job, OPT_CPUS_PER_GPU, 0)));
}

void job_drop_implied_cpus(struct arena *arena, struct job *job)
{
    const int64_t cpus = job_number(job, OPT_CPUS, 0);

    if (cpus <= implied_cpus(arena, job) || overcommit_implies(job, cpus))
        job_unset(job, OPTION(OPT_CPUS));
    if (job_number(job, OPT_MIN_CPUS_PER_NODE, 0) <= implied_cpus_per_node(job))
        job_unset(job, OPTION(OPT_MIN_CPUS_PER_NODE));
}

uint32_t descriptor_min_cpus(const struct job *job)
{
    return (uint32_t)smaller(larger(job_least_cpus(job), job_number(job, OPT_CPUS, 0)),
                             option_table[OPT_CPUS].max);
}

uint16_t descriptor_min_cpus_per_node(const struct job *job)
{
    return (uint16_t)smaller(
        larger(implied_cpus_per_node(job), job_number(job, OPT_MIN_CPUS_PER_NODE, 0)),
        option_table[OPT_MIN_CPUS_PER_NODE].max);
}

static void text_write(char **field, const char *text, enum absence absence)
{
    host_text_set(field, text && *text ? text : absence == AS_CLEARED ? "" : NULL);
}

static void write_texts(struct arena *arena, job_desc_msg_t *descriptor, const struct job *job,
                        option_set options, enum absence absence)
{
    const char *values[COUNT_OF(texts)];

    /* One option's new value may be the string that another is about to lose. */
    for (size_t i = 0; i < COUNT_OF(texts); i++)
        values[i] = options & OPTION(texts[i].option)
                        ? text_clone(arena, job_text(job, texts[i].option))
                        : NULL;
    for (size_t i = 0; i < COUNT_OF(texts); i++)
        if (options & OPTION(texts[i].option))
            text_write(text_at(descriptor, texts[i].offset), values[i], absence);
}

static void write_numbers(job_desc_msg_t *descriptor, const struct job *job, option_set options,
                          enum absence absence)
{
    for (const struct number_field *field = numbers; field < numbers + COUNT_OF(numbers); field++) {
        if (!(options & OPTION(field->option)))
            continue;

        const int64_t number = job_number(job, field->option, 0);
        if (!job_has(job, field->option))
            number_put(descriptor, field,
                       absence == AS_CLEARED ? field->cleared : infinite_of(field) - 1);
        else if (number == UNLIMITED && field->infinite == INFINITE_IS_UNLIMITED)
            number_put(descriptor, field, infinite_of(field));
        else
            number_put(descriptor, field, smaller(number, option_table[field->option].max));
    }
}

static void write_per_gpu(struct arena *arena, char **field, const struct job *job,
                          enum job_option option, enum absence absence)
{
    text_write(field, job_has(job, option) ? tres_per_gpu(arena, job_number(job, option, 0)) : NULL,
               absence);
}

static void write_tres(struct arena *arena, job_desc_msg_t *descriptor, const struct job *job,
                       option_set options, enum absence absence)
{
    for (enum gres_scope scope = 0; scope < SCOPE_COUNT; scope++) {
        if (!(options & scope_options(scope)))
            continue;

        char **const field = text_at(descriptor, other_texts[scope]);
        const struct gres_list list = job_gres(arena, job, scope);
        text_write(field, tres_with_gres(arena, *field, &list, scope), absence);
    }
    if (options & OPTION(OPT_CPUS_PER_GPU))
        write_per_gpu(arena, &descriptor->cpus_per_tres, job, OPT_CPUS_PER_GPU, absence);
    if (options & OPTION(OPT_MEMORY_PER_GPU))
        write_per_gpu(arena, &descriptor->mem_per_tres, job, OPT_MEMORY_PER_GPU, absence);
}

static uint64_t memory_of(const struct job *job)
{
    if (job_has(job, OPT_MEMORY_PER_CPU))
        return (uint64_t)job_number(job, OPT_MEMORY_PER_CPU, 0) | MEM_PER_CPU;
    if (job_has(job, OPT_MEMORY_PER_NODE))
        return (uint64_t)job_number(job, OPT_MEMORY_PER_NODE, 0);
    return NO_VAL64;
}

void descriptor_write(struct arena *arena, job_desc_msg_t *descriptor, const struct job *job,
                      option_set options, enum absence absence)
{
    write_tres(arena, descriptor, job, options, absence);
    write_texts(arena, descriptor, job, options, absence);
    write_numbers(descriptor, job, options, absence);
    if (options & MEMORY_OPTIONS)
        descriptor->pn_min_memory = memory_of(job);
    if (options & OPTION(OPT_CORE_SPEC))
        descriptor->core_spec = (uint16_t)job_number(job, OPT_CORE_SPEC, NO_VAL16);
    /* To an update, any time in the past means now. */
    if (options & OPTION(OPT_BEGIN))
        descriptor->begin_time = job_has(job, OPT_BEGIN)
                                     ? host_instant(job_number(job, OPT_BEGIN, 0))
                                     : absence == AS_CLEARED;
    if (options & OPTION(OPT_NICE))
        descriptor->nice = (uint32_t)(job_number(job, OPT_NICE, 0) + NICE_OFFSET);
    if (options & OPTION(OPT_HOLD))
        descriptor->priority = job_number(job, OPT_HOLD, 0) ? 0 : NO_VAL;
    details_write(arena, descriptor, job, options, absence);
}

#if SLURM_SINCE(23, 2)
const char *descriptor_sizes(const job_desc_msg_t *descriptor)
{
    return descriptor->job_size_str;
}

void descriptor_set_sizes(job_desc_msg_t *descriptor, const char *sizes)
{
    host_text_set(&descriptor->job_size_str, sizes);
}

bool descriptor_fit_sizes(struct arena *arena, job_desc_msg_t *descriptor)
{
    const int64_t low = descriptor->min_nodes == NO_VAL ? 1 : descriptor->min_nodes;
    const int64_t high = descriptor->max_nodes;
    struct list kept = {0};

    if (!descriptor->job_size_str)
        return true;
    /* Slurm's clients send rising ranges: "1-2,4". */
    for (const char *text = descriptor->job_size_str; *text; text += *text == ',') {
        int64_t first;
        if (!digits_read(&text, &first))
            return false;

        int64_t last = first;
        if (*text == '-' && (text++, !digits_read(&text, &last)))
            return false;
        first = larger(first, low);
        last = smaller(last, high);
        if (first > last)
            continue;
        if (kept.count == 0)
            descriptor->min_nodes = (uint32_t)first;
        descriptor->max_nodes = (uint32_t)last;
        list_add(arena, &kept, text_format(arena, "%" PRId64 "-%" PRId64, first, last));
    }
    host_text_set(&descriptor->job_size_str, list_join(arena, &kept, ","));
    return kept.count > 0;
}
#else
const char *descriptor_sizes(const job_desc_msg_t *descriptor)
{
    (void)descriptor;
    return NULL;
}

void descriptor_set_sizes(job_desc_msg_t *descriptor, const char *sizes)
{
    (void)descriptor;
    (void)sizes;
}

bool descriptor_fit_sizes(struct arena *arena, job_desc_msg_t *descriptor)
{
    (void)arena;
    (void)descriptor;
    return true;
}
#endif

static size_t text_offset(size_t index)
{
    return index < COUNT_OF(texts) ? texts[index].offset : other_texts[index - COUNT_OF(texts)];
}

const job_desc_msg_t *descriptor_save(struct arena *arena, const job_desc_msg_t *descriptor)
{
    job_desc_msg_t *const saved = ARENA_NEW(arena, job_desc_msg_t, 1);

    *saved = *descriptor;
    for (size_t i = 0; i < COUNT_OF(texts) + COUNT_OF(other_texts); i++) {
        char **const field = text_at(saved, text_offset(i));
        *field = text_clone(arena, *field);
    }
    return saved;
}

void descriptor_restore(job_desc_msg_t *descriptor, const job_desc_msg_t *saved)
{
    for (size_t i = 0; i < COUNT_OF(texts) + COUNT_OF(other_texts); i++)
        host_text_set(text_at(descriptor, text_offset(i)), text_of(saved, text_offset(i)));
    for (size_t i = 0; i < COUNT_OF(numbers) + COUNT_OF(other_numbers); i++) {
        const struct number_field *const field =
            i < COUNT_OF(numbers) ? &numbers[i] : &other_numbers[i - COUNT_OF(numbers)];
        memcpy((char *)descriptor + field->offset, (const char *)saved + field->offset,
               field->size);
    }
}

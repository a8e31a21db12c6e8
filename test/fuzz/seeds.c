/* Writes first inputs for the fuzz targets, made from the examples, into ./TARGET/. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "journal/entry.h"
#include "plugins/common/descriptor.h"
#include "test/stress/descriptors.h"
#include "test/stress/harness.h"

static void seed(struct arena *arena, const char *target, const char *text)
{
    static unsigned count;
    FILE *const file = fopen(text_format(arena, "%s/seed-%u", target, count++), "w");

    REQUIRE(file && fputs(text, file) >= 0 && fclose(file) == 0);
}

/* Only a few of its tests, so that most mutations land in the policy. */
static void seed_policy(struct arena *arena, const struct policy *policy)
{
    const char *text = policy->sources[0]->text;
    const char *end = strstr(text, "\ntests:");
    const size_t folder = strlen(policy->sources[0]->path) - strlen("policy.yaml");
    size_t length;

    for (int i = 0; end && i < 5; i++)
        end = strstr(end + 1, "\n  - ");
    text = end ? text_copy(arena, text, (size_t)(end - text)) : text;
    for (size_t i = 1; i < policy->source_count; i++)
        text = text_format(arena, "%s\n@@ %s\n%s", text, policy->sources[i]->path + folder,
                           policy->sources[i]->text);
    seed(arena, "policy", text);
    if (policy->source_count > 1)
        seed(arena, "policy", policy_pack(arena, policy, &length));
}

static void seed_tests(struct arena *arena, size_t index)
{
    static const char *const updates[] = {"TimeLimit=1-0 NumNodes=2-4", "NumTasks=200 QOS=long",
                                          "MinMemoryNode=4096 Gres=gpu:2 Features=a|b"};
    static const char *const strings[] = {
        "gres/gpu:a100:4\ngres:gpu:2,gres/tmp=1g\n\n\n[intel*2&amd*1]\n0-9:3,20%2\nn[01-04,7]\na:2",
        "\n\ngpu:1\ngpu:1\n(a40|v100)&gpu,[edr|fdr]"};

    for (size_t i = 0; i < example(index)->test_count; i++) {
        const struct policy_test *const test = &example(index)->tests[i];
        const char *const head = text_format(arena, "%zu\n%s", index, test->submit);
        seed(arena, "sbatch",
             text_format(arena, "%s\n%s\n%s", head,
                         test->update ? test->update : updates[i % COUNT_OF(updates)],
                         test->script ? test->script : "#!/bin/sh\n#SBATCH -J a\n"));
        seed(arena, "resources",
             text_format(arena, "%s\n%s", head, strings[i % COUNT_OF(strings)]));
        if (test->script)
            seed(arena, "script", test->script);
    }
}

/* Each test's job as a client would send it, with the rarer members added in turn. */
static void seed_descriptors(struct arena *arena, size_t index)
{
    static const char *const members[] = {
        "env=SLURM_NTASKS=2 env=SLURM_MEM_PER_CPU=1 spank=SPOLICY_RECORD=stated=time",
        ("het_job_offset=0 env=SLURM_NTASKS_HET_GROUP_0=2 tres_bind=" GRES_PREFIX "gpu:per_task:1"),
        "array_inx=1-9%2 job_size_str=1-2,4 script=ml spank=SPOLICY_WRAP=true bitflags=0",
        "begin_time=4000000000 deadline=4100000000 mail_type=7 nice=0x80000001 core_spec=1",
        "req_switch=2 wait4switch=61 delay_boot=1 cpu_freq_max=0x80000003 site_factor=1 reboot=1",
        "tres_per_task=license/a=2 burst_buffer=a extra=b clusters=c network=d contiguous=1"};
    static const char *const updates[] = {
        "time_limit=90 min_nodes=2 max_nodes=4 priority=-1 end_time=1",
        "num_tasks=200 qos=long cpus_per_task=2 min_cpus=400 max_cpus=500 pn_min_cpus=4",
        "pn_min_memory=4096 tres_per_node=" GRES_PREFIX "gpu:2 features=a|b prefer=c name=b"};

    for (size_t i = 0; i < example(index)->test_count; i++) {
        const struct request request = {.submit = example(index)->tests[i].submit};
        job_desc_msg_t *const descriptor = descriptor_of(arena, members[i % COUNT_OF(members)]);
        struct submission submission;

        if (!harness_read(arena, example(index), &request, &submission))
            continue;
        descriptor_write(arena, descriptor, submission.components, submission.components->present,
                         AS_UNSET);
        seed(arena, "descriptor",
             text_format(arena, "%zu\n%s\n%s", index, descriptor_words(arena, descriptor),
                         updates[i % COUNT_OF(updates)]));
    }
}

/* Each test's job as the controller would record it, plainly and then beside a witness. */
static void seed_journal(struct arena *arena, size_t index)
{
    const struct journal_time noon = {1772452800, 3600};
    struct journal_entry policy = {.event = JOURNAL_POLICY, .digest = "0"};

    list_add(arena, &policy.rules, "a");
    for (size_t i = 0; i < example(index)->test_count; i++) {
        const struct request request = {.submit = example(index)->tests[i].submit};
        struct journal_entry entry = {.exceptions = policy.rules};
        struct submission submission;

        if (!harness_read(arena, example(index), &request, &submission))
            continue;
        entry.request = submission.components[0];
        entry.verdict = harness_judge(arena, example(index), &entry.request, 0);

        const char *const plain = journal_write_entry(arena, &entry);
        entry.if_enforced = &entry.verdict;
        seed(arena, "journal",
             text_format(
                 arena, "%zu\n%s\n%s\n%s", index,
                 journal_write_line(arena, noon, NULL, journal_write_entry(arena, &policy), NULL),
                 journal_write_line(arena, noon, "alice", plain, NULL),
                 journal_write_line(arena, noon, "alice", journal_write_entry(arena, &entry),
                                    journal_write_witness(arena, i % 4 ? &entry.request : NULL))));
    }
}

static void seed_rules(struct arena *arena, size_t index)
{
    for (size_t i = 0; i < policy_rule_count(example(index)); i++) {
        const struct rule_summary *const rule = policy_rule(example(index), i);
        const char *const texts[] = {rule->condition, rule->refusal, rule->warning};
        for (size_t j = 0; j < COUNT_OF(texts); j++)
            if (texts[j])
                seed(arena, "condition",
                     text_format(arena, "%zu\n-n4 -G1 -Ja\n%s", index, texts[j]));
    }
}

/* That target reads each byte as a choice, so any bytes will do. */
static void seed_choices(struct arena *arena)
{
    unsigned state = 1;
    char choices[400] = {0};

    for (int count = 0; count < 1000; count++) {
        for (size_t i = 0; i < sizeof(choices) - 1; i++)
            choices[i] = (char)(1 + rand_r(&state) % 255);
        seed(arena, "together", choices);
    }
}

static void seed_snapshots(struct arena *arena)
{
    static const char *const requests[] = {"-n40", "-p gpu,cpu -N2 --gpus=3 --mem=9G -q long",
                                           "-p gpu -C a|b --gres=shard:2 --reservation=r -c9"};
    static const char snapshot[] =
        "{spolicy_snapshot: 1, release: 24.11.5, default_partition: gpu, enforces_limits: true,\n"
        "nodes: [{names: [g1, g2], cores: 16, threads_per_core: 2, sockets: 2, memory_mib: 9000,\n"
        "gres: ['gpu:l4:2', 'shard:8'], features: [a], restricted_cores_per_gpu: 1},\n"
        "{names: [c1], cores: 8, hardware_threads: 2, features: [a, b], partitions: [cpu]}],\n"
        "partitions: [{name: gpu, default_memory_per_gpu_mib: 900, default_cpus_per_gpu: 2,\n"
        "max_memory_per_cpu_mib: 500, allocates: sockets, qos: long, allow_qos: [long]},\n"
        "{name: cpu, max_cpus_per_node: 24, default_time_min: 9, exclusive: true, alternate: gpu,\n"
        "takes_jobs: false}], reservations: [{name: r, partition: cpu, start: 2030-01-01}],\n"
        "qos: [{name: long, max_time_min: 60, lifts_time_limit: true}]}\n";

    for (size_t i = 0; i < COUNT_OF(requests); i++)
        seed(arena, "snapshot", text_format(arena, "%s\n%s", requests[i], snapshot));
}

static void seed_all(struct arena *arena, const void *data)
{
    (void)data;
    seed_choices(arena);
    seed_snapshots(arena);
    for (size_t i = 0; i < example_count(); i++) {
        seed_policy(arena, example(i));
        seed_tests(arena, i);
        seed_descriptors(arena, i);
        seed_rules(arena, i);
        seed_journal(arena, i);
    }
    seed(arena, "policy",
         "version: 1\nsets: {s: {file: s}}\ntables: {t: {file: t}}\n"
         "rules: [{name: a, when: 'user in s and time < t[qos].time', reject: No.}]\n"
         "@@ s\nalice\n@@ t\nname,time\nnormal,1h\n@@ policy.d/a.yaml\nmode: warn\n");
    seed(arena, "script",
         ">=1.2,<3\ngcc/1.2\nif a; then ml -b gcc $(c \"d\") <<E\nE\nfi; module load a/2 # b\n");
    seed(arena, "trace",
         "; UnixStartTime: 1000\n; Partition: 1 batch\n"
         "1 0 5 60 16 -1 -1 16 120 1024 1 3 1 -1 1 1 -1 -1\n");
    seed(arena, "trace",
         "JobID|User|Partition|Submit|Elapsed|Timelimit|NNodes|NCPUS|ReqMem|ReqTRES\n"
         "1_2|a|b|2025-03-01T10:00:00|01:00:00|1-00:00:00|1|4|4Gn|cpu=4,mem=4G,gres/gpu=1\n");
}

int main(void)
{
    return !harness_run(seed_all, NULL);
}

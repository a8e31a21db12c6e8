#include "rules/rule.h"
#include "test/unit/fixture.h"

/* The components' options but for the name, or the error. */
static const char *read_job(struct sbatch_reader *reader, const char *line,
                            char *const *environment, const char *script)
{
    struct submission submission;
    struct list words = {0};
    struct list components = {0};

    if (!sbatch_split(reader, line, &words) ||
        !sbatch_read(reader, &words, environment, script, ORIGIN_BATCH, &submission))
        return reader->error;
    for (const struct job *job = submission.components;
         job < submission.components + submission.count; job++)
        list_add(reader->arena, &components,
                 job_format_options(reader->arena, job, job->present & ~OPTION(OPT_JOB_NAME)));
    return list_join(reader->arena, &components, " : ");
}

TEST(options_are_read_as_getopt_reads_them)
{
    static const char *const cases[][2] = {
        {"-n4 -c 2 --time 5 --mem=4gb", "time=00:05:00 tasks=4 cpus_per_task=2 memory_per_node=4G"},
        {"--part=a -p b -Ot1", "partition=b time=00:01:00 overcommit=true"},
        {"--exclusive --exclusive=user --nice", "sharing=user nice=100"},
        {"--gres=gpu:a100:2,tmp:1G", "gpus_per_node=a100:2 gres=tmp:1G"},
        {"--gres=none --mem-per-cpu=0", "memory_per_node=0M"},
        {"-A MiXed -N2-8:2", "account=mixed min_nodes=2 max_nodes=8"},
        {"--tres-per-task=cpu=3,gres/gpu=1 -n2",
         "gpus_per_task=1 tasks=2 cpus_per_task=3 tres_bind=gres/gpu:per_task:1"},
        {"-n1 script.sh -n2", "tasks=1"},
        {"-t5 -n1 : -n2 -pb", "time=00:05:00 tasks=1 : partition=b time=00:05:00 tasks=2"},
        {"--me=1", "--me could be --mem-bind or --mem-update."},
        {"-n", "--ntasks needs a value."},
        {"-t 4h", "\"4h\" is not a valid value for --time."},
        {"--mem=1 --mem-per-cpu=1", "--mem-per-cpu and --mem cannot be given together."},
    };

    for (size_t i = 0; i < COUNT_OF(cases); i++)
        assert_string_equal(
            read_job(&(struct sbatch_reader){.arena = arena}, cases[i][0], NULL, NULL),
            cases[i][1]);
}

TEST(counts_that_follow_from_others_are_worked_out)
{
    static const char *const cases[][2] = {
        {"-N2 --ntasks-per-node=4", "min_nodes=2 max_nodes=2 tasks=8 tasks_per_node=4"},
        {"-N4 -n2", "min_nodes=2 max_nodes=2 tasks=2"},
        {"-N2 --hint=nomultithread", "min_nodes=2 max_nodes=2 tasks=2 threads_per_core=1"},
        {"--gpus=4 --gpus-per-node=2", "gpus=4 gpus_per_node=2 min_nodes=2 max_nodes=2"},
        {"--gpus=2 --ntasks-per-gpu=3", "gpus=2 tasks=6 tasks_per_gpu=3"},
    };

    for (size_t i = 0; i < COUNT_OF(cases); i++)
        assert_string_equal(
            read_job(&(struct sbatch_reader){.arena = arena}, cases[i][0], NULL, NULL),
            cases[i][1]);
}

TEST(a_hint_beside_socket_options_counts_only_in_older_releases)
{
    struct sbatch_reader reader = {.arena = arena};
    const char *const line = "--sockets-per-node=2 --hint=nomultithread";

    assert_string_equal(read_job(&reader, line, NULL, NULL), "threads_per_core=1");
    reader.quirks.hint_yields_to_sockets = true;
    assert_string_equal(read_job(&reader, line, NULL, NULL), "sockets_per_node=2");
}

TEST(the_command_line_beats_variables_which_beat_the_script)
{
    char *const environment[] = {(char[]){"SBATCH_PARTITION=env"}, (char[]){"SBATCH_QOS=env"},
                                 NULL};

    assert_string_equal(read_job(&(struct sbatch_reader){.arena = arena}, "-p line --mem=1G",
                                 environment, "#!/bin/sh\n#SBATCH -p s -q s -A s --mem=1\n"),
                        "partition=line account=s qos=env memory_per_node=1G");
}

TEST(directives_end_at_a_comment_and_at_the_first_command)
{
    struct sbatch_reader reader = {.arena = arena};

    assert_string_equal(
        read_job(&reader, "", NULL,
                 "#!/bin/sh\n\n  # note\n#SBATCH -n2 # it's -n3\n #SBATCH -c9\n#SBATCH "
                 "--comment='a #b'\n"
                 "#SBATCH --image x -t1\n#SBATCH hetjob\n#SBATCH -n5\ndate\n#SBATCH -n7\n"),
        "comment=a #b time=00:01:00 tasks=2 : comment=a #b time=00:01:00 tasks=5");
    assert_int_equal(reader.warnings.count, 2);
    assert_contains(reader.warnings.items[0], "ignores the #SBATCH in line 11");
    assert_contains(reader.warnings.items[1], "--image is unknown");
}

TEST(a_moment_is_the_next_one_that_fits_its_spelling)
{
    static const char *const cases[][2] = {
        {"now+90", "begin=2025-03-31 18:01"},
        {"now+2hours", "begin=2025-03-31 20:00"},
        {"'now + 1 week'", "begin=2025-04-07 18:00"},
        {"tomorrow", "begin=2025-04-01"},
        {"noon", "begin=2025-04-01 12:00"},
        {"7:30pm", "begin=2025-03-31 19:30"},
        {"12/24", "begin=2025-12-24"},
        {"0301-08:00", "begin=2026-03-01 08:00"},
        {"01.02.30", "begin=2030-01-02"},
        {"2030-01-20T12:34:00", "begin=2030-01-20 12:34"},
        {"now+1h", "\"now+1h\" is not a valid value for --begin."},
        {"25:00", "\"25:00\" is not a valid value for --begin."},
    };
    struct sbatch_reader reader = {.arena = arena};
    bool whole_day;

    assert_null(date_parse("2025-03-31 18:00", &reader.now, &whole_day));
    for (size_t i = 0; i < COUNT_OF(cases); i++)
        assert_string_equal(
            read_job(&reader, text_format(arena, "--begin=%s", cases[i][0]), NULL, NULL),
            cases[i][1]);
}

TEST(a_deadline_is_a_moment_too)
{
    assert_string_equal(
        read_job(&(struct sbatch_reader){.arena = arena}, "--deadline=now+36hours", NULL, NULL),
        "deadline=1970-01-02 12:00");
}

TEST(a_typed_option_beats_a_rival_in_a_variable_but_not_one_in_the_script)
{
    char *const environment[] = {(char[]){"SBATCH_MEM_PER_CPU=1G"},
                                 (char[]){"SLURM_HINT=nomultithread"},
                                 (char[]){"SBATCH_OVERCOMMIT=0"}, NULL};
    struct sbatch_reader reader = {.arena = arena};

    assert_string_equal(read_job(&reader, "--ntasks-per-core=1", environment, "#SBATCH --mem=2G"),
                        "tasks_per_core=1 memory_per_node=2G");
    /* A variable that turns a flag off undoes the script's line, but not the command line. */
    assert_null(strstr(read_job(&reader, "-n1", environment, "#SBATCH -O"), "overcommit"));
    assert_non_null(strstr(read_job(&reader, "-O", environment, ""), "overcommit"));
    assert_string_equal(read_job(&reader, "--mem=1G", NULL, "#SBATCH --mem-per-cpu=1"),
                        "--mem-per-cpu and --mem cannot be given together.");
}

TEST(numbers_are_read_in_each_way_that_sbatch_reads_them)
{
    static const char *const cases[][2] = {
        {"--nodes=-4", "min_nodes=1 max_nodes=4"},
        {"-N2-0", "min_nodes=2"},
        {"-N2-9:3", "min_nodes=2 max_nodes=8"},
        {"-N4-", "\"4-\" is not a valid value for --nodes."},
        {"-n+2 '-c 3' --mem=+1G --nice=+5x", "tasks=2 cpus_per_task=3 memory_per_node=1G nice=5"},
        {"-n0", "\"0\" is not a valid value for --ntasks."},
        {"--exclusive=allocation --wckey=Big", "wckey=big sharing=exclusive"},
    };

    for (size_t i = 0; i < COUNT_OF(cases); i++)
        assert_string_equal(
            read_job(&(struct sbatch_reader){.arena = arena}, cases[i][0], NULL, NULL),
            cases[i][1]);
}

TEST(a_repeated_mail_type_adds_up_only_in_older_releases)
{
    struct sbatch_reader reader = {.arena = arena};
    const char *const line = "--mail-type=BEGIN --mail-type=NONE --mail-type=END";

    assert_string_equal(read_job(&reader, line, NULL, NULL), "mail_type=END");
    reader.quirks.mail_types_add_up = true;
    assert_string_equal(read_job(&reader, line, NULL, NULL), "mail_type=BEGIN,END");
}

TEST(the_lines_of_pbs_and_lsf_override_those_of_sbatch)
{
    static const char *const cases[][2] = {
        {"#SBATCH -t1\ndate\n#PBS -l walltime=2:00:00,mem=2gb -q long -m be",
         "partition=long mail_type=BEGIN,END time=02:00:00 memory_per_node=2G"},
        {"#PBS -l nodes=2:ppn=4:gpus=1", "gpus_per_node=1 min_nodes=2 max_nodes=2 tasks=8"},
        {"#PBS -l select=2:ncpus=8:mpiprocs=2",
         "min_nodes=2 max_nodes=2 tasks=4 tasks_per_node=2 cpus_per_task=4 min_cpus_per_node=8"},
        {"#PBS -q pbs\n#BSUB -cwd /tmp -n 2,8 -M 2048", "work_dir=/tmp tasks=8 memory_per_cpu=2M"},
        {"#SBATCH --ignore-pbs\n#PBS -q long", ""},
        {"#BSUB -R span", "In the #BSUB lines: sbatch has no option -R."},
    };

    for (size_t i = 0; i < COUNT_OF(cases); i++)
        assert_string_equal(
            read_job(&(struct sbatch_reader){.arena = arena}, "", NULL, cases[i][0]), cases[i][1]);
}

TEST(a_value_that_a_template_left_out_gets_a_note)
{
    struct sbatch_reader reader = {.arena = arena};

    assert_string_equal(
        read_job(&reader, "", NULL, "#SBATCH --gres=\n#SBATCH -p \"\"\n#SBATCH -n4"),
        "partition=-n4");
    assert_int_equal(reader.warnings.count, 0);
    assert_int_equal(reader.notes.count, 2);
    assert_contains(reader.notes.items[0], "--gres has an empty value");
    assert_contains(reader.notes.items[1], "--partition takes \"-n4\" for its value");
}

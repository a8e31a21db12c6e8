/* The fields of a job beyond its size. */
#include "test/unit/fixture.h"

static const char *rule_for(struct arena *arena, const char *condition)
{
    return text_format(arena, "rules: [{name: r, when: '%s', reject: No.}]", condition);
}

TEST(each_option_shows_in_its_field)
{
    static const char *const cases[][2] = {
        {"-D /a -i in", "input == \"/a/in\""},
        {"--bb=x --batch=y --extra=z",
         "burst_buffer == \"x\" and batch_features == \"y\" and extra == \"z\""},
        {"--cluster=a --network=b", "clusters == \"a\" and network == \"b\""},
        {"--container=/c --mcs-label=m", "container == \"/c\" and mcs_label == \"m\""},
        {"--acctg-freq=task=5 --context=c", "acctg_freq == \"task=5\" and req_context == \"c\""},
        {"--gpu-bind=closest --gpu-freq=low",
         "tres_bind == \"gres/gpu:closest\" and tres_freq == \"gpu:low\""},
        {"-n1 --gpus-per-task=2", "tres_bind == \"gres/gpu:per_task:2\""},
        {"--cpu-freq=Lo-2400000:OnDem", "cpu_freq_min == \"low\" and cpu_freq_max == \"2400000\" "
                                        "and cpu_freq_gov == \"ondemand\""},
        {"--gres-flags=Enforce-Binding", "\"enforce-binding\" in gres_flags"},
        {"--kill-on-invalid-dep=yes --kill-on-invalid-dep=no",
         "join(job_flags, \" \") == \"kill-on-invalid-dep\""},
        {"--spread-job --kill-on-invalid-dep=no",
         "join(job_flags, \" \") == \"no-kill-on-invalid-dep spread-job\""},
        {"--switches=2@0:30 --delay-boot=0",
         "switches == 2 and switch_wait == 1min and delay_boot == 0min"},
        {"--segment=4 --contiguous --immediate", "segment == 4 and contiguous and immediate"},
        {"--reboot", "reboot and exclusive"},
        {"--thread-spec=2 --priority=9",
         "thread_spec == 2 and not given(core_spec) and priority == 9"},
        {"-a 1-9%2", "array == \"1-9%2\" and array_throttle == 2"},
        {"-a 1-9", "array_throttle == 9"},
        {"-n3 -c2 --mincpus=4", "min_cpus == 6 and min_cpus_per_node == 4"},
        {"-A other", "default_account == \"physics\" and account != \"physics\""},
        {"./run.sh", "script_path == \"./run.sh\""},
        {"-D/elsewhere run.sh", "script_path == \"run.sh\""},
        {"/opt/run.sh 1", "script_path == \"/opt/run.sh\""},
        {"--wckey=Old", "wckey == \"OLD\""},
    };

    for (size_t i = 0; i < COUNT_OF(cases); i++)
        EXPECT_VERDICTS(rule_for(arena, cases[i][1]), {cases[i][0], "reject r"},
                        {"-n1 -A physics", "accept"});
}

TEST(licences_are_counted_as_slurm_counts_them)
{
    EXPECT_VERDICTS(rule_for(arena, "license_count(\"sim\") > 4"), {"-L sim:4", "accept"},
                    {"-L sim:+5", "reject r"}, {"-L 'sim: 5'", "reject r"},
                    {"-L 'a;sim=3;sim:2'", "reject r"}, {"-L sim:-4294967291", "reject r"},
                    {"-L sim:lots", "reject r"}, {"-L a --resources=sim:5", "reject r"},
                    {"-n2 --tres-per-task=license/sim=2", "accept"},
                    {"-n2 -L sim --tres-per-task=license/sim=2", "reject r"},
                    {"-n2 --tres-per-task=license/sim=2 => NumTasks=3", "reject r"});
    EXPECT_VERDICTS(rule_for(arena, "\"sim\" not in licenses"), {"-L sim", "accept"},
                    {"-L sim:0", "reject r"}, {"-L sim:", "reject r"});
}

TEST(a_licence_is_added_and_removed_in_any_spelling)
{
    EXPECT_VERDICTS("rules: [{name: r, remove: {licenses: sim}}]",
                    {"-L 'a;sim:2'", "accept licenses=a"}, {"-L 'a|sim|b'", "accept licenses=a|b"},
                    {"--tres-per-task=license/sim=1", "accept licenses_per_task="});
    EXPECT_VERDICTS("rules: [{name: r, add: {licenses: 'fs:2'}}]", {"-L fs", "accept"},
                    {"-L fs:0", "accept licenses=fs:0,fs:2"}, {"-L 'a|b'", "reject r"});
}

TEST(rules_write_what_lua_can)
{
    static const char *const cases[][3] = {
        {"-J x", "set: {nodelist: g1, work_dir: /w, dependency: singleton}",
         "nodelist=g1 work_dir=/w dependency=singleton"},
        {"--gres-flags=disable-binding", "add: {gres_flags: enforce-binding}",
         "gres_flags=enforce-binding"},
        {"-a 1%500,2-900", "clamp: {array_throttle: {max: 50}}", "array=1,2-900%50"},
        {"-a 1-900", "default: {array_throttle: 50}", "array=1-900%50"},
        {"--core-spec=2", "set: {thread_spec: 1}", "core_spec= thread_spec=1"},
        {"--exclusive", "set: {sharing: user}", "sharing=user"},
        {"-n2 --gpus=4", "set: {gpus_per_task: 1}", "gpus= gpus_per_task=1"},
        {"-J x", "set: {site_factor: -5, cpu_freq_gov: Perf}",
         "cpu_freq_gov=performance site_factor=-5"},
        {"--contiguous", "set: {contiguous: false}", "contiguous="},
        {"-J x", "set: {env.A: '${job_name},y', env.B: null}", "variables=A=x,y\nB"},
    };

    for (size_t i = 0; i < COUNT_OF(cases); i++)
        EXPECT_VERDICTS(text_format(arena, "rules: [{name: r, %s}]", cases[i][1]),
                        {cases[i][0], text_format(arena, "accept %s", cases[i][2])});
}

TEST(a_later_rule_sees_the_variable_that_an_earlier_one_wrote)
{
    EXPECT_VERDICTS("rules: [{name: a, default: {env.A: one}}, {name: b, default: {env.A: two}},\n"
                    "        {name: c, when: 'env(\"A\") == \"one\"', reject: No.}]",
                    {"-n1", "reject c"});
}

TEST(an_update_is_judged_on_the_fields_that_it_can_change)
{
    EXPECT_VERDICTS(rule_for(arena, "switches > 2 or network == \"x\" or input like \"/home/*\""),
                    {"-n1 => Switches=3", "reject r"}, {"-n1 => Network=x", "reject r"},
                    {"-D /tmp => StdIn=in WorkDir=/home/a", "reject r"},
                    {"-n1 => Switches=2", "accept"});
}

TEST(a_value_that_slurm_lacks_does_not_load)
{
    static const char *const edits[] = {"gres_flags: bind",  "sharing: some", "cpu_freq_max: fast",
                                        "array_throttle: 0", "alloc_node: a", "env.A=B: c"};

    for (size_t i = 0; i < COUNT_OF(edits); i++)
        assert_non_null(
            load_files(arena, text_format(arena, "rules: [{name: r, set: {%s}}]", edits[i]), NULL)
                ->error.message);
}

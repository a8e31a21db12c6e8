# test/fuzz/run builds these, with clang.
EXTRA_DIST += test/fuzz/regressions test/fuzz/run
EXTRA_PROGRAMS += test/fuzz/condition test/fuzz/policy test/fuzz/resources test/fuzz/sbatch \
	test/fuzz/script test/fuzz/seeds test/fuzz/together test/fuzz/trace
EXTRA_PROGRAMS += test/fuzz/descriptor test/fuzz/journal test/fuzz/snapshot
fuzz_input = test/fuzz/input.c test/fuzz/input.h

test_fuzz_condition_SOURCES = $(fuzz_input) test/fuzz/condition.c
test_fuzz_condition_LDADD = libharness.la
test_fuzz_descriptor_SOURCES = $(fuzz_input) $(descriptor_sources) test/fuzz/descriptor.c
test_fuzz_descriptor_LDADD = libadapter.la libharness.la $(SLURM_LIBS)
test_fuzz_journal_SOURCES = $(fuzz_input) test/fuzz/journal.c tools/spolicy/common/command.c \
	tools/spolicy/common/sheet.c tools/spolicy/common/yaml_text.c \
	tools/spolicy/report/differences.c tools/spolicy/report/index.c \
	tools/spolicy/report/sections.c tools/spolicy/report/story.c tools/spolicy/report/summary.c \
	tools/spolicy/report/test_entry.c tools/spolicy/report/timeline.c
test_fuzz_journal_LDADD = libharness.la $(JSONC_LIBS)
test_fuzz_policy_SOURCES = $(fuzz_input) test/fuzz/policy.c
test_fuzz_policy_LDADD = libharness.la
test_fuzz_resources_SOURCES = $(fuzz_input) test/fuzz/resources.c
test_fuzz_resources_LDADD = libharness.la
test_fuzz_sbatch_SOURCES = $(fuzz_input) test/fuzz/sbatch.c
test_fuzz_sbatch_LDADD = libharness.la
test_fuzz_script_LDADD = libpolicy.la
test_fuzz_seeds_SOURCES = $(descriptor_sources) test/fuzz/seeds.c
test_fuzz_seeds_LDADD = libadapter.la libharness.la $(SLURM_LIBS)
test_fuzz_snapshot_SOURCES = $(fuzz_input) test/fuzz/snapshot.c
test_fuzz_snapshot_LDADD = libharness.la
test_fuzz_together_LDADD = libharness.la
test_fuzz_trace_SOURCES = test/fuzz/trace.c tools/spolicy/common/lines.c \
	tools/spolicy/trace/journal.c tools/spolicy/trace/sacct.c \
	tools/spolicy/trace/sacct_json.c tools/spolicy/trace/sacct_lined_up.c \
	tools/spolicy/trace/sacct_values.c \
	tools/spolicy/trace/sacct_table.c tools/spolicy/trace/swf.c tools/spolicy/trace/trace.c
test_fuzz_trace_LDADD = libpolicy.la $(JSONC_LIBS) $(ZLIB_LIBS)

if HAVE_CMOCKA
# One program for each folder of lib/.
unit_tests = test/unit/base/run test/unit/job/run test/unit/script/run test/unit/site/run \
	test/unit/rules/run test/unit/conf/run test/unit/judge/run
check_PROGRAMS += $(unit_tests)
TESTS += $(unit_tests)
unit_libs = libpolicy.la $(CMOCKA_LIBS)
unit_sources = test/unit/unit.c test/unit/unit.h test/unit/fixture.c test/unit/fixture.h

test_unit_base_run_SOURCES = $(unit_sources) test/unit/base/arena.c test/unit/base/text.c \
	test/unit/base/units.c
test_unit_base_run_LDADD = $(unit_libs)

test_unit_script_run_SOURCES = $(unit_sources) test/unit/script/catalog.c \
	test/unit/script/module_policy.c test/unit/script/modules.c test/unit/script/versions.c
test_unit_script_run_LDADD = $(unit_libs)

test_unit_job_run_SOURCES = $(unit_sources) \
	test/unit/job/derive.c test/unit/job/gres.c test/unit/job/sbatch.c
test_unit_job_run_LDADD = $(unit_libs)

test_unit_site_run_SOURCES = $(unit_sources) \
	test/unit/site/checks.c test/unit/site/modest.c test/unit/site/properties.c
test_unit_site_run_LDADD = $(unit_libs)

test_unit_rules_run_SOURCES = $(unit_sources) \
	test/unit/rules/actions.c test/unit/rules/expressions.c
test_unit_rules_run_LDADD = $(unit_libs)

test_unit_conf_run_SOURCES = $(unit_sources) \
	test/unit/conf/errors.c test/unit/conf/files.c
test_unit_conf_run_LDADD = $(unit_libs)

test_unit_judge_run_SOURCES = $(unit_sources) \
	test/unit/judge/lists.c test/unit/judge/unknown.c test/unit/judge/updates.c
test_unit_judge_run_LDADD = $(unit_libs)
endif

if HAVE_CMOCKA
# One program for each folder of lib/.
unit_tests = test/unit/base/run test/unit/job/run test/unit/script/run test/unit/site/run \
	test/unit/rules/run test/unit/conf/run test/unit/judge/run test/unit/view/run
check_PROGRAMS += $(unit_tests)
TESTS += $(unit_tests)
unit_libs = libquirks.la libpolicy.la $(CMOCKA_LIBS)
unit_sources = test/unit/unit.c test/unit/unit.h test/unit/fixture.c test/unit/fixture.h

check_PROGRAMS += test/unit/plugins/adapter
TESTS += test/unit/plugins/adapter
test_unit_plugins_adapter_SOURCES = $(unit_sources) $(descriptor_sources) test/unit/plugins/adapter.c
test_unit_plugins_adapter_LDADD = libadapter.la $(unit_libs) $(SLURM_LIBS)

include test/unit/base/local.mk
include test/unit/script/local.mk
include test/unit/job/local.mk
include test/unit/site/local.mk
include test/unit/rules/local.mk
include test/unit/conf/local.mk
include test/unit/judge/local.mk
include test/unit/view/local.mk
endif

if HAVE_CMOCKA
# One program for each folder of lib/.
unit_tests = test/unit/base/run test/unit/script/run
check_PROGRAMS += $(unit_tests)
TESTS += $(unit_tests)
unit_libs = libpolicy.la $(CMOCKA_LIBS)
unit_sources = test/unit/unit.c test/unit/unit.h

test_unit_base_run_SOURCES = $(unit_sources) test/unit/base/arena.c
test_unit_base_run_LDADD = $(unit_libs)

test_unit_script_run_SOURCES = $(unit_sources) test/unit/script/catalog.c \
	test/unit/script/module_policy.c test/unit/script/modules.c test/unit/script/versions.c
test_unit_script_run_LDADD = $(unit_libs)
endif

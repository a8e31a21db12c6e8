test_unit_base_run_SOURCES = $(unit_sources) test/unit/base/arena.c test/unit/base/halving.c \
	test/unit/base/text.c test/unit/base/units.c
test_unit_base_run_LDADD = $(unit_libs)

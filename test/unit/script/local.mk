test_unit_script_run_SOURCES = $(unit_sources) test/unit/script/catalog.c \
	test/unit/script/module_policy.c test/unit/script/modules.c test/unit/script/versions.c
test_unit_script_run_LDADD = $(unit_libs)

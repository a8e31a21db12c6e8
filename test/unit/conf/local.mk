test_unit_conf_run_SOURCES = $(unit_sources) \
	test/unit/conf/errors.c test/unit/conf/files.c
test_unit_conf_run_LDADD = $(unit_libs)

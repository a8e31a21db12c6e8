test_unit_site_run_SOURCES = $(unit_sources) \
	test/unit/site/checks.c test/unit/site/properties.c
test_unit_site_run_LDADD = $(unit_libs)

test_unit_rules_run_SOURCES = $(unit_sources) \
	test/unit/rules/actions.c test/unit/rules/expressions.c
test_unit_rules_run_LDADD = $(unit_libs)

test_unit_rules_run_SOURCES = $(unit_sources) \
	test/unit/rules/actions.c test/unit/rules/details.c test/unit/rules/exceptions.c test/unit/rules/expressions.c \
	test/unit/rules/long_texts.c test/unit/rules/slurm_tables.c
test_unit_rules_run_LDADD = $(unit_libs)

test_unit_judge_run_SOURCES = $(unit_sources) \
	test/unit/judge/lists.c test/unit/judge/on_cluster.c test/unit/judge/on_cluster.h \
	test/unit/judge/routes.c test/unit/judge/view.c test/unit/judge/unknown.c test/unit/judge/updates.c
test_unit_judge_run_LDADD = $(unit_libs)

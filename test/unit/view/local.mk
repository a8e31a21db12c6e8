test_unit_view_run_SOURCES = $(unit_sources) test/unit/view/snapshot.c
test_unit_view_run_LDADD = $(unit_libs)

EXTRA_LTLIBRARIES = libharness.la
libharness_la_CPPFLAGS = $(AM_CPPFLAGS) -DSOURCE_DIR='"$(abs_top_srcdir)"'
libharness_la_LIBADD = libquirks.la libpolicy.la
libharness_la_SOURCES = test/stress/harness.c test/stress/harness.h
CLEANFILES += libharness.la
descriptor_sources = test/stress/descriptors.c test/stress/descriptors.h

EXTRA_DIST += test/stress/hurry.c test/stress/run
EXTRA_PROGRAMS += test/stress/threads
test_stress_threads_LDADD = libharness.la libkeeper.la libpolicy.la

if HAVE_CMOCKA
check_PROGRAMS += test/stress/allocations test/stress/allowance
TESTS += test/stress/allocations test/stress/allowance
test_stress_allocations_SOURCES = $(unit_sources) test/stress/allocations.c
test_stress_allocations_LDADD = libharness.la $(CMOCKA_LIBS)
test_stress_allowance_SOURCES = $(unit_sources) test/stress/allowance.c
test_stress_allowance_LDADD = libharness.la $(CMOCKA_LIBS)
endif

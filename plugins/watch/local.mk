# What knows nothing of Slurm stands apart, so that unit tests can link it.
noinst_LTLIBRARIES += libwatch.la
libwatch_la_SOURCES = \
	plugins/watch/journal.c \
	plugins/watch/journal.h \
	plugins/watch/metrics.c \
	plugins/watch/metrics.h \
	plugins/watch/output.c \
	plugins/watch/output.h \
	plugins/watch/queue.c \
	plugins/watch/queue.h \
	plugins/watch/state.c \
	plugins/watch/state.h \
	plugins/watch/status_file.h \
	plugins/watch/watch.c \
	plugins/watch/watch.h

job_submit_policy_la_LIBADD += libwatch.la
job_submit_policy_la_SOURCES += \
	plugins/watch/decision.c \
	plugins/watch/decision.h \
	plugins/witness/calls.c \
	plugins/witness/calls.h

plugins += job_submit_policy_witness.la
job_submit_policy_witness_la_LDFLAGS = $(plugin_ldflags)
job_submit_policy_witness_la_LIBADD = -ldl
job_submit_policy_witness_la_SOURCES = plugins/witness/calls.h plugins/witness/plugin.c

if HAVE_CMOCKA
check_PROGRAMS += test/unit/watch/run
TESTS += test/unit/watch/run
test_unit_watch_run_SOURCES = $(unit_sources) test/unit/watch/entry.c test/unit/watch/journal.c
test_unit_watch_run_LDFLAGS = -Wl,--wrap=write
test_unit_watch_run_LDADD = libwatch.la libkeeper.la $(unit_libs)
endif

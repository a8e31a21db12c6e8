# The parts of job_submit that know nothing of Slurm, so that unit tests can link them.
noinst_LTLIBRARIES += libkeeper.la
libkeeper_la_LIBADD = -lpthread
libkeeper_la_SOURCES = \
	plugins/job_submit/directory.c \
	plugins/job_submit/directory.h \
	plugins/job_submit/keeper.c \
	plugins/job_submit/keeper.h \
	plugins/job_submit/log_line.c \
	plugins/job_submit/log_line.h \
	plugins/job_submit/names.c \
	plugins/job_submit/names.h \
	plugins/job_submit/replace_file.c \
	plugins/job_submit/replace_file.h \
	plugins/job_submit/ticker.c \
	plugins/job_submit/ticker.h \
	plugins/view/refresher.c \
	plugins/view/refresher.h

TESTS += test/unit/plugins/request-fields.sh
EXTRA_DIST += test/unit/plugins/request-fields.sh
AM_TESTS_ENVIRONMENT = SLURM_H='$(slurm_prefix)/include/slurm/slurm.h'; export SLURM_H;

if HAVE_CMOCKA
check_PROGRAMS += test/unit/plugins/run
TESTS += test/unit/plugins/run
test_unit_plugins_run_SOURCES = $(unit_sources) test/unit/plugins/keeper.c test/unit/plugins/names.c \
	test/unit/plugins/refresher.c
test_unit_plugins_run_LDADD = libkeeper.la $(unit_libs)
endif

# Each plugin holds its own copy of the library, and exports only what is marked EXPORTED.
plugin_ldflags = -module -avoid-version -shared -rpath $(slurmplugindir) \
	-Wl,--gc-sections -Wl,--as-needed
host_sources = plugins/common/host.c plugins/common/host.h plugins/common/relay.h

# The parts of job_submit that know nothing of Slurm, so that unit tests can link them.
noinst_LTLIBRARIES += libkeeper.la
libkeeper_la_LIBADD = -lpthread
libkeeper_la_SOURCES = \
	plugins/job_submit/keeper.c \
	plugins/job_submit/keeper.h \
	plugins/job_submit/log_line.c \
	plugins/job_submit/log_line.h \
	plugins/job_submit/names.c \
	plugins/job_submit/names.h \
	plugins/job_submit/ticker.c \
	plugins/job_submit/ticker.h

plugins += job_submit_policy.la
# With -z now, a symbol that slurmctld lacks is named in its log at once, not found by a crash.
job_submit_policy_la_LDFLAGS = $(plugin_ldflags) -Wl,-z,now
job_submit_policy_la_LIBADD = libkeeper.la libpolicy.la
job_submit_policy_la_SOURCES = \
	$(host_sources) \
	plugins/common/controller.c \
	plugins/common/controller.h \
	plugins/common/descriptor.c \
	plugins/common/descriptor.h \
	plugins/common/submission.c \
	plugins/common/submission.h \
	plugins/common/tres.c \
	plugins/common/tres.h \
	plugins/common/update.c \
	plugins/common/update.h \
	plugins/common/variables.c \
	plugins/common/variables.h \
	plugins/job_submit/plugin.c \
	plugins/job_submit/request.c \
	plugins/job_submit/request.h

# A client opens a plugin once to read its version and again to use it. With nodelete, the plugin
# and its libraries are mapped only once; with noseparate-code, in two pieces and not four.
client_ldflags = $(plugin_ldflags) -Wl,-z,nodelete -Wl,-z,noseparate-code
local_policy_sources = plugins/common/local_policy.c plugins/common/local_policy.h

plugins += cli_filter_policy.la
cli_filter_policy_la_LDFLAGS = $(client_ldflags)
cli_filter_policy_la_LIBADD = libpolicy.la
cli_filter_policy_la_SOURCES = \
	$(host_sources) \
	$(local_policy_sources) \
	plugins/cli_filter/notes.c \
	plugins/cli_filter/notes.h \
	plugins/cli_filter/plugin.c \
	plugins/common/client.c \
	plugins/common/client.h

plugins += spank_policy.la
spank_policy_la_LDFLAGS = $(client_ldflags)
spank_policy_la_LIBADD = libpolicy.la
spank_policy_la_SOURCES = \
	$(host_sources) \
	$(local_policy_sources) \
	plugins/spank/environment.c \
	plugins/spank/environment.h \
	plugins/spank/options.c \
	plugins/spank/options.h \
	plugins/spank/plugin.c


if HAVE_CMOCKA
check_PROGRAMS += test/unit/plugins/run
TESTS += test/unit/plugins/run
test_unit_plugins_run_SOURCES = $(unit_sources) test/unit/plugins/keeper.c test/unit/plugins/names.c
test_unit_plugins_run_LDADD = libkeeper.la $(unit_libs)
endif

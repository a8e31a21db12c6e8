# Each plugin holds its own copy of the library, and exports only what is marked EXPORTED.
plugin_ldflags = -module -avoid-version -shared -rpath $(slurmplugindir)

noinst_LTLIBRARIES += libhost.la
libhost_la_SOURCES = plugins/common/host.c plugins/common/host.h plugins/common/relay.h

noinst_LTLIBRARIES += libquirks.la
libquirks_la_SOURCES = \
	plugins/common/quirks.c \
	plugins/common/quirks.h \
	plugins/common/release.c \
	plugins/common/release.h

# Between Slurm's request and the library's job. It needs no more of Slurm than libslurm exports.
noinst_LTLIBRARIES += libadapter.la
libadapter_la_LIBADD = libhost.la
libadapter_la_SOURCES = \
	plugins/common/descriptor.c \
	plugins/common/descriptor.h \
	plugins/common/details.c \
	plugins/common/details.h \
	plugins/common/submission.c \
	plugins/common/submission.h \
	plugins/common/tres.c \
	plugins/common/tres.h \
	plugins/common/update.c \
	plugins/common/update.h \
	plugins/common/variables.c \
	plugins/common/variables.h

include plugins/job_submit/keeper.mk
include plugins/view/local.mk

plugins += job_submit_policy.la
# With -z now, a symbol that slurmctld lacks is named in its log at once, not found by a crash.
# With -z nodelete, the code stays for a thread that is still waiting for Slurm after fini().
job_submit_policy_la_LDFLAGS = $(plugin_ldflags) -Wl,-z,now -Wl,-z,nodelete
job_submit_policy_la_LIBADD = libadapter.la libkeeper.la libreader.la libquirks.la libpolicy.la
job_submit_policy_la_SOURCES = \
	plugins/common/controller.c \
	plugins/common/controller.h \
	plugins/job_submit/plugin.c \
	plugins/job_submit/request.c \
	plugins/job_submit/request.h

include plugins/watch/local.mk

local_policy_sources = plugins/common/local_policy.c plugins/common/local_policy.h

plugins += cli_filter_policy.la
cli_filter_policy_la_LDFLAGS = $(plugin_ldflags)
cli_filter_policy_la_LIBADD = libhost.la libquirks.la libpolicy.la
cli_filter_policy_la_SOURCES = \
	$(local_policy_sources) \
	plugins/cli_filter/notes.c \
	plugins/cli_filter/notes.h \
	plugins/cli_filter/plugin.c \
	plugins/common/client.c \
	plugins/common/client.h

plugins += spank_policy.la
spank_policy_la_LDFLAGS = $(plugin_ldflags)
spank_policy_la_LIBADD = libhost.la libpolicy.la
spank_policy_la_SOURCES = \
	$(local_policy_sources) \
	plugins/spank/environment.c \
	plugins/spank/environment.h \
	plugins/spank/options.c \
	plugins/spank/options.h \
	plugins/spank/plugin.c

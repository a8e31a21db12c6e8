bin_PROGRAMS += spolicy
spolicy_LDADD = libreader.la libhost.la libquirks.la libpolicy.la $(JSONC_LIBS) $(ZLIB_LIBS) $(SLURM_LIBS) -lm
spolicy_SOURCES = \
	tools/spolicy/check.c \
	tools/spolicy/common/command.c \
	tools/spolicy/common/command.h \
	tools/spolicy/common/lines.c \
	tools/spolicy/common/lines.h \
	tools/spolicy/common/overview.c \
	tools/spolicy/common/overview.h \
	tools/spolicy/common/person.c \
	tools/spolicy/common/person.h \
	tools/spolicy/common/progress.c \
	tools/spolicy/common/progress.h \
	tools/spolicy/common/sheet.c \
	tools/spolicy/common/sheet.h \
	tools/spolicy/common/submit.c \
	tools/spolicy/common/submit.h \
	tools/spolicy/common/typed_hosts.c \
	tools/spolicy/common/typed_hosts.h \
	tools/spolicy/common/yaml_text.c \
	tools/spolicy/common/yaml_text.h \
	tools/spolicy/export/docs.c \
	tools/spolicy/export/export.c \
	tools/spolicy/export/export.h \
	tools/spolicy/export/sacctmgr.c \
	tools/spolicy/export/slurm.c \
	tools/spolicy/import/import.c \
	tools/spolicy/import/modules.c \
	tools/spolicy/import/modules.h \
	tools/spolicy/init.c \
	tools/spolicy/live/accounting.c \
	tools/spolicy/live/accounting.h \
	tools/spolicy/live/child.c \
	tools/spolicy/live/child.h \
	tools/spolicy/live/cluster.c \
	tools/spolicy/live/cluster.h \
	tools/spolicy/live/compare.c \
	tools/spolicy/live/compare.h \
	tools/spolicy/live/compare_nodes.c \
	tools/spolicy/live/compare_partitions.c \
	tools/spolicy/live/compare_plugins.c \
	tools/spolicy/live/compare_reserve.c \
	tools/spolicy/live/groups.c \
	tools/spolicy/live/groups.h \
	tools/spolicy/live/in_effect.c \
	tools/spolicy/live/in_effect.h \
	tools/spolicy/main.c \
	tools/spolicy/show.c \
	tools/spolicy/snapshot.c \
	tools/spolicy/status.c \
	tools/spolicy/test.c

include tools/spolicy/explain/local.mk
include tools/spolicy/replay/local.mk
include tools/spolicy/report/local.mk

bashcompletiondir = $(datadir)/bash-completion/completions
dist_bashcompletion_DATA = etc/bash-completion/spolicy

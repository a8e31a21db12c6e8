bin_PROGRAMS += spolicy
spolicy_LDADD = libpolicy.la $(JSONC_LIBS) $(ZLIB_LIBS) $(SLURM_LIBS) -lm
spolicy_SOURCES = \
	plugins/common/release.h \
	tools/spolicy/check.c \
	tools/spolicy/common/command.c \
	tools/spolicy/common/command.h \
	tools/spolicy/common/overview.c \
	tools/spolicy/common/overview.h \
	tools/spolicy/common/sheet.c \
	tools/spolicy/common/sheet.h \
	tools/spolicy/common/submit.c \
	tools/spolicy/common/submit.h \
	tools/spolicy/explain/explain.c \
	tools/spolicy/explain/explanation.c \
	tools/spolicy/explain/explanation.h \
	tools/spolicy/export/docs.c \
	tools/spolicy/export/export.c \
	tools/spolicy/export/export.h \
	tools/spolicy/export/slurm.c \
	tools/spolicy/import/import.c \
	tools/spolicy/import/modules.c \
	tools/spolicy/import/modules.h \
	tools/spolicy/live/accounting.c \
	tools/spolicy/live/cluster.c \
	tools/spolicy/live/cluster.h \
	tools/spolicy/live/compare.c \
	tools/spolicy/live/compare.h \
	tools/spolicy/live/compare_nodes.c \
	tools/spolicy/live/live.h \
	tools/spolicy/main.c \
	tools/spolicy/replay/csv.c \
	tools/spolicy/replay/json.c \
	tools/spolicy/replay/outcome.c \
	tools/spolicy/replay/outcome.h \
	tools/spolicy/replay/replay.c \
	tools/spolicy/replay/report.h \
	tools/spolicy/replay/tally.c \
	tools/spolicy/replay/tally.h \
	tools/spolicy/replay/text.c \
	tools/spolicy/show.c \
	tools/spolicy/test.c \
	tools/spolicy/trace/formats.h \
	tools/spolicy/trace/sacct.c \
	tools/spolicy/trace/sacct_table.c \
	tools/spolicy/trace/swf.c \
	tools/spolicy/trace/trace.c \
	tools/spolicy/trace/trace.h

bashcompletiondir = $(datadir)/bash-completion/completions
dist_bashcompletion_DATA = etc/bash-completion/spolicy

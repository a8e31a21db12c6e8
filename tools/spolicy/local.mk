bin_PROGRAMS += spolicy
spolicy_LDADD = libpolicy.la $(JSONC_LIBS) $(ZLIB_LIBS) $(SLURM_LIBS) -lm
spolicy_SOURCES = \
	plugins/common/release.h \
	tools/spolicy/check.c \
	tools/spolicy/command.c \
	tools/spolicy/command.h \
	tools/spolicy/explain.c \
	tools/spolicy/explanation.c \
	tools/spolicy/explanation.h \
	tools/spolicy/export.c \
	tools/spolicy/export.h \
	tools/spolicy/export_docs.c \
	tools/spolicy/export_slurm.c \
	tools/spolicy/import.c \
	tools/spolicy/import_modules.c \
	tools/spolicy/import_modules.h \
	tools/spolicy/live.h \
	tools/spolicy/live/accounting.c \
	tools/spolicy/live/cluster.c \
	tools/spolicy/live/cluster.h \
	tools/spolicy/live/compare.c \
	tools/spolicy/live/compare.h \
	tools/spolicy/live/compare_nodes.c \
	tools/spolicy/main.c \
	tools/spolicy/overview.c \
	tools/spolicy/overview.h \
	tools/spolicy/replay.c \
	tools/spolicy/replay/csv.c \
	tools/spolicy/replay/outcome.c \
	tools/spolicy/replay/outcome.h \
	tools/spolicy/replay/report.c \
	tools/spolicy/replay/report.h \
	tools/spolicy/replay/tally.c \
	tools/spolicy/replay/tally.h \
	tools/spolicy/sheet.c \
	tools/spolicy/sheet.h \
	tools/spolicy/show.c \
	tools/spolicy/submit.c \
	tools/spolicy/submit.h \
	tools/spolicy/test.c \
	tools/spolicy/trace/formats.h \
	tools/spolicy/trace/sacct.c \
	tools/spolicy/trace/sacct_table.c \
	tools/spolicy/trace/swf.c \
	tools/spolicy/trace/trace.c \
	tools/spolicy/trace/trace.h

bashcompletiondir = $(datadir)/bash-completion/completions
dist_bashcompletion_DATA = etc/bash-completion/spolicy

bin_PROGRAMS += spolicy
spolicy_LDADD = libpolicy.la $(JSONC_LIBS) $(ZLIB_LIBS) $(SLURM_LIBS)
spolicy_SOURCES = \
	tools/spolicy/check.c \
	tools/spolicy/command.c \
	tools/spolicy/command.h \
	tools/spolicy/explain.c \
	tools/spolicy/live.h \
	tools/spolicy/main.c \
	tools/spolicy/overview.c \
	tools/spolicy/overview.h \
	tools/spolicy/sheet.c \
	tools/spolicy/sheet.h \
	tools/spolicy/show.c \
	tools/spolicy/test.c

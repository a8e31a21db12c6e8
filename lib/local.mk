noinst_LTLIBRARIES += libpolicy.la
libpolicy_la_LIBADD = $(YAML_LIBS) $(PCRE2_LIBS) -lm
libpolicy_la_SOURCES = \
	lib/base/arena.c \
	lib/base/arena.h \
	lib/base/date.c \
	lib/base/diagnostic.c \
	lib/base/diagnostic.h \
	lib/base/text.c \
	lib/base/text.h \
	lib/base/units.c \
	lib/base/units.h \
	lib/job/derive.c \
	lib/job/derive.h \
	lib/job/gres.c \
	lib/job/gres.h \
	lib/job/job.c \
	lib/job/job.h \
	lib/job/sbatch.h \
	lib/policy.h \
	lib/rules/value.h \
	lib/site/finding.c \
	lib/site/finding.h \
	lib/site/site.c \
	lib/site/site.h

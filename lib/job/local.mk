libpolicy_la_SOURCES += \
	lib/job/command_line.c \
	lib/job/command_line.h \
	lib/job/derive.c \
	lib/job/derive.h \
	lib/job/directives.c \
	lib/job/directives.h \
	lib/job/gres.c \
	lib/job/gres.h \
	lib/job/job.c \
	lib/job/job.h \
	lib/job/moment.c \
	lib/job/moment.h \
	lib/job/numbers.c \
	lib/job/numbers.h \
	lib/job/option_rows.def \
	lib/job/options.c \
	lib/job/quirks.h \
	lib/job/ranges.c \
	lib/job/ranges.h \
	lib/job/sbatch.c \
	lib/job/sbatch.h \
	lib/job/scontrol.c

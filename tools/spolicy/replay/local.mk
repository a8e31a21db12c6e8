spolicy_SOURCES += \
	tools/spolicy/replay/csv.c \
	tools/spolicy/replay/json.c \
	tools/spolicy/replay/outcome.c \
	tools/spolicy/replay/outcome.h \
	tools/spolicy/replay/replay.c \
	tools/spolicy/replay/report.h \
	tools/spolicy/replay/tally.c \
	tools/spolicy/replay/tally.h \
	tools/spolicy/replay/text.c \
	tools/spolicy/trace/formats.h \
	tools/spolicy/trace/journal.c \
	tools/spolicy/trace/sacct.c \
	tools/spolicy/trace/sacct.h \
	tools/spolicy/trace/sacct_json.c \
	tools/spolicy/trace/sacct_lined_up.c \
	tools/spolicy/trace/sacct_table.c \
	tools/spolicy/trace/sacct_values.c \
	tools/spolicy/trace/swf.c \
	tools/spolicy/trace/trace.c \
	tools/spolicy/trace/trace.h

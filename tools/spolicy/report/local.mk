spolicy_SOURCES += \
	tools/spolicy/report/differences.c \
	tools/spolicy/report/differences.h \
	tools/spolicy/report/html.c \
	tools/spolicy/report/index.c \
	tools/spolicy/report/index.h \
	tools/spolicy/report/json.c \
	tools/spolicy/report/report.c \
	tools/spolicy/report/sections.c \
	tools/spolicy/report/sections.h \
	tools/spolicy/report/story.c \
	tools/spolicy/report/story.h \
	tools/spolicy/report/summary.c \
	tools/spolicy/report/summary.h \
	tools/spolicy/report/test_entry.c \
	tools/spolicy/report/test_entry.h \
	tools/spolicy/report/timeline.c \
	tools/spolicy/report/timeline.h

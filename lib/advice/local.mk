libpolicy_la_SOURCES += \
	lib/advice/adjust.c \
	lib/advice/adjustments.c \
	lib/advice/adjustments.h \
	lib/advice/advice.c \
	lib/advice/advice.h \
	lib/advice/blame.c \
	lib/advice/doubts.c \
	lib/advice/elsewhere.c \
	lib/advice/rebuild.c \
	lib/advice/search.h \
	lib/advice/spell.c

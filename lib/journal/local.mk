libpolicy_la_SOURCES += \
	lib/journal/digest.c \
	lib/journal/digest.h \
	lib/journal/effects.c \
	lib/journal/effects.h \
	lib/journal/entry.h \
	lib/journal/entry_read.c \
	lib/journal/entry_write.c \
	lib/journal/jsonl.h \
	lib/journal/jsonl_read.c \
	lib/journal/jsonl_write.c

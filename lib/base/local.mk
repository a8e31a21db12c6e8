libpolicy_la_SOURCES += \
	lib/base/arena.c \
	lib/base/arena.h \
	lib/base/date.c \
	lib/base/diagnostic.c \
	lib/base/diagnostic.h \
	lib/base/guess.c \
	lib/base/halving.h \
	lib/base/list.c \
	lib/base/numbering.c \
	lib/base/numbering.h \
	lib/base/printable.c \
	lib/base/text.c \
	lib/base/text.h \
	lib/base/units.c \
	lib/base/units.h

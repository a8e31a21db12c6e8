libpolicy_la_SOURCES += \
	lib/view/fold.c \
	lib/view/fold.h \
	lib/view/keys.c \
	lib/view/keys.h \
	lib/view/read.c \
	lib/view/snapshot.h \
	lib/view/write.c

libpolicy_la_SOURCES += \
	lib/judge/advice.c \
	lib/judge/condition.c \
	lib/judge/inquiry.c \
	lib/judge/inquiry.h \
	lib/judge/member.c \
	lib/judge/submission.c \
	lib/judge/update.c \
	lib/judge/update.h \
	lib/judge/usage.c

libpolicy_la_SOURCES += \
	lib/judge/advice.c \
	lib/judge/condition.c \
	lib/judge/inquiry.c \
	lib/judge/inquiry.h \
	lib/judge/member.c \
	lib/judge/queued.c \
	lib/judge/submission.c \
	lib/judge/update.c \
	lib/judge/update.h \
	lib/judge/update_baseline.c \
	lib/judge/update_guess.c \
	lib/judge/update_hidden.c \
	lib/judge/update_priority.c \
	lib/judge/update_record.c \
	lib/judge/update_record.h \
	lib/judge/update_review.c \
	lib/judge/update_review.h \
	lib/judge/update_steps.c \
	lib/judge/usage.c

libpolicy_la_SOURCES += \
	lib/judge/candidates.c \
	lib/judge/common_job.c \
	lib/judge/condition.c \
	lib/judge/lines.c \
	lib/judge/merge.c \
	lib/judge/mode.c \
	lib/judge/pipeline.c \
	lib/judge/pipeline.h \
	lib/judge/prefer.c \
	lib/judge/queued.c \
	lib/judge/request_limits.c \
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

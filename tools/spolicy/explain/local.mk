spolicy_SOURCES += \
	tools/spolicy/explain/explain.c \
	tools/spolicy/explain/explanation.c \
	tools/spolicy/explain/explanation.h

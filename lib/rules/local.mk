libpolicy_la_SOURCES += \
	lib/rules/calls.c \
	lib/rules/compile.c \
	lib/rules/compile.h \
	lib/rules/context.h \
	lib/rules/edit.c \
	lib/rules/evaluate.c \
	lib/rules/expression.h \
	lib/rules/fields.c \
	lib/rules/fields.h \
	lib/rules/functions.c \
	lib/rules/mention.c \
	lib/rules/mention.h \
	lib/rules/names.c \
	lib/rules/parser.h \
	lib/rules/pattern.c \
	lib/rules/pattern.h \
	lib/rules/rule.c \
	lib/rules/rule.h \
	lib/rules/run.c \
	lib/rules/run.h \
	lib/rules/table.c \
	lib/rules/template.c \
	lib/rules/token.c \
	lib/rules/types.c \
	lib/rules/value.c \
	lib/rules/value.h \
	lib/rules/writers.c

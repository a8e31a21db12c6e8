libpolicy_la_SOURCES += \
	lib/script/catalog.c \
	lib/script/catalog.h \
	lib/script/dialect.c \
	lib/script/dialect.h \
	lib/script/keywords.c \
	lib/script/keywords.h \
	lib/script/lexer.c \
	lib/script/lexer.h \
	lib/script/module_call.c \
	lib/script/module_call.h \
	lib/script/module_policy.c \
	lib/script/module_policy.h \
	lib/script/modules.c \
	lib/script/modules.h \
	lib/script/shell.c \
	lib/script/shell.h \
	lib/script/versions.c \
	lib/script/versions.h

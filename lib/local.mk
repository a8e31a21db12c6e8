noinst_LTLIBRARIES += libpolicy.la
libpolicy_la_LIBADD = $(YAML_LIBS) $(PCRE2_LIBS) -lm
libpolicy_la_SOURCES = \
	lib/base/arena.c lib/base/arena.h \
	lib/base/text.c lib/base/text.h

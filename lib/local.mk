noinst_LTLIBRARIES += libpolicy.la
libpolicy_la_LIBADD = $(YAML_LIBS) $(PCRE2_LIBS) -lm
libpolicy_la_SOURCES = lib/policy.h lib/verdict.h

include lib/base/local.mk
include lib/job/local.mk
include lib/script/local.mk
include lib/site/local.mk
include lib/rules/local.mk
include lib/conf/local.mk
include lib/judge/local.mk
include lib/advice/local.mk
include lib/view/local.mk
include lib/journal/local.mk

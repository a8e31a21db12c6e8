# Not the folder as a whole, which would bring the logs of an earlier run with it.
EXTRA_DIST += $(wildcard $(srcdir)/test/cli/*.ba*) test/cli/all.sh test/cli/alerts.yaml
TEST_EXTENSIONS = .sh
SH_LOG_DRIVER = env AM_TAP_AWK='$(AWK)' $(SHELL) $(top_srcdir)/build-aux/tap-driver.sh
SH_LOG_COMPILER = env PATH='$(abs_top_builddir)':"$$PATH" BATS='$(BATS)' $(SHELL)

if HAVE_BATS
TESTS += test/cli/all.sh
endif

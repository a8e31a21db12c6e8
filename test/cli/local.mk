EXTRA_DIST += test/cli
TEST_EXTENSIONS = .sh

if HAVE_BATS
TESTS += test/cli/all.sh
SH_LOG_DRIVER = env AM_TAP_AWK='$(AWK)' $(SHELL) $(top_srcdir)/build-aux/tap-driver.sh
SH_LOG_COMPILER = env PATH='$(abs_top_builddir)':"$$PATH" BATS='$(BATS)' $(SHELL)
endif

# One non-recursive build. Each folder adds its part through a local.mk.
ACLOCAL_AMFLAGS = -I m4

AM_CPPFLAGS = -D_GNU_SOURCE -I$(top_srcdir)/lib -I$(top_srcdir) $(YAML_CFLAGS) $(PCRE2_CFLAGS) \
	$(JSONC_CFLAGS) $(ZLIB_CFLAGS) $(CMOCKA_CFLAGS) $(SLURM_CFLAGS) \
	-DSLURM_CONFDIR='"$(slurmconfdir)"'
# Slurm exports some 1,500 short names, and its copy would win over a visible one of ours.
AM_CFLAGS = -std=c11 -Wall -Wextra -Wconversion -Wshadow -Wformat=2 $(WERROR_CFLAGS) \
	-fvisibility=hidden $(SANITIZER_CFLAGS)

bin_PROGRAMS =
check_PROGRAMS =
noinst_LTLIBRARIES =
slurmplugin_LTLIBRARIES =
CLEANFILES =
EXTRA_DIST =
TESTS =

include doc/reference.mk
include lib/local.mk
include lib/script/local.mk
include plugins/local.mk
include tools/spolicy/local.mk
include test/cli/local.mk
include test/cluster/local.mk
include test/unit/local.mk

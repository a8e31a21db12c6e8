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
EXTRA_PROGRAMS =
noinst_LTLIBRARIES =
plugins =
CLEANFILES =
EXTRA_DIST =
TESTS =
INSTALL_DATA_TARGETS =
UNINSTALL_TARGETS =

include doc/local.mk
include doc/reference.mk
include etc/local.mk
include lib/local.mk
include plugins/local.mk
include tools/spolicy/local.mk
include test/bench/local.mk
include test/cli/local.mk
include test/cluster/local.mk
include test/fuzz/local.mk
include test/stress/local.mk
include test/unit/local.mk

EXTRA_DIST += .clang-format .clang-tidy test/install

# libtool would install a .la file too, and write each plugin under its final name, where a
# starting sbatch could load half of it. So the plugins are "noinst", and go in by rename.
noinst_LTLIBRARIES += $(plugins)
INSTALL_DATA_TARGETS += install-plugins
UNINSTALL_TARGETS += uninstall-plugins
install-plugins: $(plugins)
	$(MKDIR_P) '$(DESTDIR)$(slurmplugindir)'
	for plugin in $(plugins:.la=.so); do \
		target='$(DESTDIR)$(slurmplugindir)'/$$plugin; \
		$(INSTALL_PROGRAM) .libs/$$plugin "$$target.new" && mv -f "$$target.new" "$$target" || exit; \
	done
uninstall-plugins:
	rm -f $(plugins:%.la='$(DESTDIR)$(slurmplugindir)/%.so')

.PHONY: $(INSTALL_DATA_TARGETS) $(UNINSTALL_TARGETS)
install-data-local: $(INSTALL_DATA_TARGETS)
uninstall-local: $(UNINSTALL_TARGETS)

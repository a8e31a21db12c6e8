# The Markdown keeps its layout when installed, so that the links between its pages still work.
dist_doc_DATA = README.md NEWS.md CONTRIBUTING.md
manual = $(srcdir)/doc/*.md
EXTRA_DIST += $(manual)

INSTALL_DATA_TARGETS += install-manual
UNINSTALL_TARGETS += uninstall-manual
install-manual:
	$(MKDIR_P) '$(DESTDIR)$(docdir)/doc'
	$(INSTALL_DATA) $(manual) '$(DESTDIR)$(docdir)/doc'
uninstall-manual:
	for page in $(manual); do rm -f '$(DESTDIR)$(docdir)/doc/'"$${page##*/}"; done

# Manual pages

written_pages = doc/man/spolicy.1 doc/man/cli_filter_policy.8 doc/man/job_submit_policy.8 \
	doc/man/spank_policy.8
man_MANS = $(written_pages)
if HAVE_REFERENCE_PAGE
man_MANS += doc/man/policy.yaml.5
endif
CLEANFILES += $(man_MANS)

reference_sources = doc/policy.md doc/rules.md doc/conditions.md doc/modules.md
reference_frame = doc/man/policy.yaml.5.head doc/man/policy.yaml.5.tail doc/man/from-markdown
EXTRA_DIST += $(written_pages:=.in) doc/man/policy.yaml.5.in $(reference_frame)
MAINTAINERCLEANFILES = doc/man/policy.yaml.5.in
# The archive must build with no converter.
AM_DISTCHECK_CONFIGURE_FLAGS = ac_cv_path_LOWDOWN=

$(man_MANS): %: %.in Makefile
	$(AM_V_GEN)$(MKDIR_P) $(@D) && sed \
		$(foreach name,MANUAL_DATE SLURM_VERSION VERSION docdir pkgdatadir slurmconfdir \
			slurmplugindir,-e 's|[@]$(name)[@]|$($(name))|g') $< >$@.new && mv $@.new $@

if HAVE_LOWDOWN
doc/man/policy.yaml.5.in: $(reference_sources) $(reference_frame)
	$(AM_V_GEN)$(MKDIR_P) $(@D) && cat $(srcdir)/doc/man/policy.yaml.5.head >$@.new && \
		LOWDOWN='$(LOWDOWN)' $(srcdir)/doc/man/from-markdown \
			$(reference_sources:%=$(srcdir)/%) >>$@.new && \
		cat $(srcdir)/doc/man/policy.yaml.5.tail >>$@.new && mv $@.new $@
else
doc/man/policy.yaml.5.in:
	@echo "An archive or a package must hold policy.yaml(5): install lowdown, and run configure." >&2
	@false
endif

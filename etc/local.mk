# Nothing is installed beside slurm.conf: the live policy is the site's alone.
dist_pkgdata_DATA = etc/policy.schema.json etc/policy.yaml.example
dist_pkgdata_DATA += etc/alerts.yaml etc/logrotate.conf
EXTRA_DIST += etc/examples

INSTALL_DATA_TARGETS += install-examples
UNINSTALL_TARGETS += uninstall-examples
example_files = $(shell cd $(srcdir)/etc && find examples -type f)
install-examples:
	@for file in $(example_files); do \
		$(MKDIR_P) '$(DESTDIR)$(pkgdatadir)/'"$${file%/*}" && \
		$(INSTALL_DATA) $(srcdir)/etc/$$file '$(DESTDIR)$(pkgdatadir)/'$$file || exit; \
	done
uninstall-examples:
	rm -f $(example_files:%='$(DESTDIR)$(pkgdatadir)/%')

# Packages are built from the release archive, and left in packages/.

EXTRA_DIST += etc/packaging
package_work = $(abs_builddir)/packages/work

.PHONY: deb rpm
deb: dist
	@test '$(slurm_prefix)' = /usr || { echo "make deb needs a packaged Slurm, in /usr." >&2; false; }
	rm -rf packages/work packages/*.deb && $(MKDIR_P) packages/work
	tar -C packages/work -xzf $(distdir).tar.gz
	cp -R $(srcdir)/etc/packaging/debian packages/work/$(distdir)
	cd packages/work/$(distdir) && \
		sed -e 's/[@]VERSION[@]/$(VERSION)/' -e 's/[@]SLURM_VERSION[@]/$(SLURM_VERSION)/' \
			-e "s/[@]DATE[@]/`date -uR -d $(MANUAL_DATE)`/" debian/changelog.in >debian/changelog && \
		MAKEFLAGS= dpkg-buildpackage --build=binary --no-sign --ignore-builtin-builddeps
	mv packages/work/*.deb packages && rm -rf packages/work

rpm: dist
	rm -rf packages/work packages/*.rpm && $(MKDIR_P) packages/work
	MAKEFLAGS= rpmbuild -bb --define '_topdir $(package_work)' --define '_sourcedir $(abs_builddir)' \
		--define 'spolicy_version $(VERSION)' --define 'slurm_version $(SLURM_VERSION)' \
		--define 'slurm_prefix $(slurm_prefix)' --define 'slurm_plugindir $(slurmplugindir)' \
		--define 'slurm_confdir $(slurmconfdir)' $(RPMBUILD_FLAGS) \
		$(srcdir)/etc/packaging/spolicy.spec
	mv packages/work/RPMS/*/*.rpm packages && rm -rf packages/work

# The tables of fields and functions in doc/conditions.md come from the library's own.
check_PROGRAMS += reference-tables
reference_tables_SOURCES = doc/tables.c
reference_tables_LDADD = libpolicy.la
EXTRA_DIST += doc/fill-tables

.PHONY: update-reference
update-reference: reference-tables
	$(srcdir)/doc/fill-tables ./reference-tables <$(srcdir)/doc/conditions.md >conditions.md.new
	mv conditions.md.new $(srcdir)/doc/conditions.md

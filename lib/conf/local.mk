libpolicy_la_SOURCES += \
	lib/conf/actions.c \
	lib/conf/csv.c \
	lib/conf/csv.h \
	lib/conf/csv_cells.c \
	lib/conf/csv_cells.h \
	lib/conf/exceptions.c \
	lib/conf/files.c \
	lib/conf/files.h \
	lib/conf/keys.c \
	lib/conf/lint.c \
	lib/conf/load.c \
	lib/conf/loader.h \
	lib/conf/node_types.c \
	lib/conf/old_libyaml.c \
	lib/conf/old_libyaml.h \
	lib/conf/options.c \
	lib/conf/owners.c \
	lib/conf/partitions.c \
	lib/conf/reminders.c \
	lib/conf/rules.c \
	lib/conf/select.c \
	lib/conf/site_tables.c \
	lib/conf/symbols.c \
	lib/conf/tables.c \
	lib/conf/tests.c \
	lib/conf/tree.c \
	lib/conf/tree.h

libpolicy_la_SOURCES += \
	lib/script/catalog.h lib/script/module_policy.h lib/script/modules.h lib/script/versions.h

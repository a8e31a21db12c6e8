libpolicy_la_SOURCES +=

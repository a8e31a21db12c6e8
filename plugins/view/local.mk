noinst_LTLIBRARIES += libreader.la
libreader_la_SOURCES = \
	plugins/common/hosts.c \
	plugins/common/hosts.h \
	plugins/view/answers.h \
	plugins/view/limits.c \
	plugins/view/nodes.c \
	plugins/view/partitions.c \
	plugins/view/reader.c \
	plugins/view/reader.h

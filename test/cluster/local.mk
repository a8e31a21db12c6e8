EXTRA_DIST += bootstrap test/cases test/check test/cluster test/lint test/oracle test/platform \
	test/sandbox

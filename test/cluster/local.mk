EXTRA_DIST += bootstrap test/cases test/cluster test/lint test/oracle test/sandbox

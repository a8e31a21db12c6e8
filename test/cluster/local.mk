EXTRA_DIST += bootstrap doc/testing.md test/cases test/cluster test/lint test/sandbox

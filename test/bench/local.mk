EXTRA_DIST += test/bench/replay
EXTRA_DIST += test/bench/ascend.lua test/bench/build test/bench/cli_filter.lua \
	test/bench/clock.c test/bench/job_submit.lua test/bench/large.py test/bench/measure.py \
	test/bench/hostile.py test/bench/stopwatch.c \
	test/bench/run test/bench/submit.c test/bench/timing.py test/bench/watching.py

EXTRA_PROGRAMS += test/bench/limits
test_bench_limits_LDADD = libharness.la
test_bench_limits_SOURCES = test/bench/limits.c test/bench/limits.h test/bench/reach.c \
	test/bench/scale.c \
	test/bench/worst_policies.c test/bench/worst_requests.c

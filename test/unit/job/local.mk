test_unit_job_run_SOURCES = $(unit_sources) \
	test/unit/job/derive.c test/unit/job/gres.c test/unit/job/sbatch.c
test_unit_job_run_LDADD = $(unit_libs)

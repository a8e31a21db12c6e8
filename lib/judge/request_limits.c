/* What is wrong with a request whatever the policy's rules and tables say. */
#include <string.h>

#include "judge/pipeline.h"

/* The texts that judging splits or parses. Slurm refuses such lengths too, but only after its
 * plugins have seen them. */
#define PARSED_OPTIONS                                                                             \
    (OPTION(OPT_PARTITION) | OPTION(OPT_CONSTRAINT) | OPTION(OPT_LICENSES) | OPTION(OPT_ARRAY) |   \
     GRES_OPTIONS | OPTION(OPT_ACCOUNT) | OPTION(OPT_QOS) | OPTION(OPT_RESERVATION) |              \
     OPTION(OPT_PREFER))

static void test_lengths(struct arena *arena, const struct job *job, struct findings *faults)
{
    FOR_EACH_OPTION (option, job->present & PARSED_OPTIONS) {
        const struct option_info *const info = &option_table[option];
        const size_t most = (size_t)info->max;

        if (strnlen(job_text(job, option), most + 1) > most)
            findings_refuse_request(
                arena, faults, CODE_TOO_LONG,
                text_format(arena, "The job's %s is longer than %zu bytes.", info->name, most));
    }
}

static void test_gres_count(struct arena *arena, const struct job *job, struct findings *faults)
{
    if (job_gres_entries(job) > MAX_JOB_GRES)
        findings_refuse_request(
            arena, faults, CODE_GRES,
            text_format(arena,
                        "A job can ask for at most %d kinds of GPU and other generic resource.",
                        MAX_JOB_GRES));
}

static void test_site_options(struct arena *arena, const struct policy *policy,
                              const struct job *job, struct findings *faults)
{
    for (size_t i = 0; i < policy->option_count; i++) {
        const struct site_option *const option = &policy->options[i];
        const char *const text = job_named(job, option->name);
        struct value value;

        if (!text)
            continue;

        const char *const problem = site_option_parse(arena, option, text, &value);
        if (problem)
            findings_refuse_request(arena, faults, CODE_DENIED, problem);
    }
}

struct findings request_faults(const struct evaluation *evaluation)
{
    struct findings faults = {0};

    test_lengths(evaluation->arena, evaluation->asked, &faults);
    test_gres_count(evaluation->arena, evaluation->asked, &faults);
    /* A queued job's options were tested when it was submitted. */
    if (!evaluation->updating)
        test_site_options(evaluation->arena, evaluation->policy, evaluation->asked, &faults);
    return faults;
}

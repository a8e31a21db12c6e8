/* Finds the values that the policy gave a job by leaving them out one at a time. This is all that
 * can be done for a job with no record, where it takes a typed value for derived if they are equal.
 */
#include "judge/update_review.h"

#include "rules/rule.h"

/* Whether the policy would give the job these stored values if it had not stated them. */
static bool would_derive(struct review *review, option_set options, const struct findings *excuses)
{
    const option_set stored = options & review->stored.present;

    if (!stored)
        return false;

    /* A preference costs a second pass over the partitions, and only a rule could make it matter.
     */
    const option_set beside_the_point = OPTION(OPT_PREFER) & review->stored.present &
                                        ~review->policy->options_in_rules &
                                        ~review->policy->rules->writes;
    const struct verdict *const verdict =
        &old_job_judged(review, stored | beside_the_point, excuses)->verdict;
    return options_given_back(review, verdict, stored) == stored;
}

option_set guess_derived(struct review *review, option_set suspects, const struct findings *excuses)
{
    /* Narrowing writes some of these together, so that none comes back alone. */
    static const option_set narrowings[] = {NARROWED_OPTIONS, OPTION(OPT_TASKS_PER_NODE),
                                            OPTION(OPT_MAX_NODES)};
    option_set derived = 0;

    for (size_t i = 0; i < COUNT_OF(narrowings) && !derived; i++)
        if (would_derive(review, narrowings[i] & suspects, excuses))
            derived = narrowings[i] & suspects;
    FOR_EACH_OPTION (option, suspects & ~NARROWED_OPTIONS)
        if (would_derive(review, OPTION(option), excuses))
            derived |= OPTION(option);
    return derived;
}

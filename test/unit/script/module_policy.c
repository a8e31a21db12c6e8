#include "script/module_policy.h"

#include "test/unit/unit.h"

static struct module_policy make_policy(struct arena *arena, bool with_catalog)
{
    struct module_versions *const cuda = ARENA_NEW(arena, struct module_versions, 1);
    struct module_policy policy = {true, list_split(arena, "slurm site-*", " "), cuda,
                                   .version_count = 1};
    const char *problem;
    size_t line;

    *cuda = (struct module_versions){.name = "cuda", .text = ">=12.4"};
    assert_null(version_range_parse(arena, cuda->text, &cuda->range));
    if (with_catalog)
        policy.catalog = catalog_parse(arena,
                                       "gcc/13.2.0\ngcc/9.1\ngcc/default\ngcc/.14\nsettarg\n"
                                       "cuda/11.8\ncuda/12\ncuda/12.4.1\nlang/Python/3.11\n"
                                       "R/1\nR/2\nR/3\nR/4\nR/5\nR/10\nR/11\nonly/default",
                                       &line, &problem);
    return policy;
}

/* The problem with the last load, or "". */
static const char *judge(struct arena *arena, const struct module_policy *policy,
                         const char *script)
{
    const struct module_loads loads = modules_scan(arena, script);

    assert_true(loads.count > 0);

    const char *const problem = module_problem(arena, policy, &loads.items[loads.count - 1]);
    return problem ? problem : "";
}

#define EXPECT(script, problem) assert_string_equal(judge(arena, &policy, script), problem)

TEST(a_load_needs_a_version)
{
    const struct module_policy policy = make_policy(arena, false);

    EXPECT("\nmodule load gcc", "Line 2: \"module load gcc\" needs a version, as in gcc/VERSION.");
    EXPECT("ml gcc/default", "Line 1: \"ml gcc/default\" needs a version, as in gcc/VERSION.");
    EXPECT("ml gcc@default", "Line 1: \"ml gcc@default\" needs a version, as in gcc/VERSION.");
    EXPECT("ml gcc/", "Line 1: \"ml gcc/\" needs a version, as in gcc/VERSION.");
    EXPECT("ml gcc@12.3", "");
    EXPECT("ml matlab/R2024a", "");
    EXPECT("ml project/ondemand", "");
}

TEST(exempt_modules_and_fallbacks_need_no_version)
{
    const struct module_policy policy = make_policy(arena, false);

    EXPECT("ml slurm/default", "");
    EXPECT("ml site-tools", "");
    EXPECT("ml cuda/12.4.1 || ml cuda", "");
}

TEST(a_catalogue_tells_names_from_versions_and_offers_the_newest)
{
    const struct module_policy policy = make_policy(arena, true);

    EXPECT("ml gcc", "Line 1: \"ml gcc\" needs a version: gcc/9.1, gcc/13.2.0.");
    EXPECT("ml cuda", "Line 1: \"ml cuda\" needs a version: cuda/12.4.1.");
    EXPECT("ml R", "Line 1: \"ml R\" needs a version: R/3, R/4, R/5, R/10, R/11, and others.");
    EXPECT("ml lang/Python", "Line 1: \"ml lang/Python\" needs a version: lang/Python/3.11.");
    EXPECT("ml mine", "Line 1: \"ml mine\" needs a version, as in mine/VERSION.");
    EXPECT("ml gcc/99", "");
    EXPECT("ml settarg", "");
    EXPECT("ml only", "");
}

TEST(a_range_holds_even_where_no_version_is_required)
{
    struct module_policy policy = make_policy(arena, false);

    policy.require_version = false;
    EXPECT("ml cuda", "");
    EXPECT("ml cuda/12", "");
    EXPECT("ml cudann/8", "");
    EXPECT("ml cuda@11.8", "Line 1: \"ml cuda@11.8\" needs a version that is >=12.4.");
    policy = make_policy(arena, true);
    EXPECT("ml cuda/12", "Line 1: \"ml cuda/12\" needs a version that is >=12.4: cuda/12.4.1.");
}

TEST(only_some_modules_may_need_a_version)
{
    struct module_policy policy = make_policy(arena, false);

    policy.only = list_split(arena, "gcc s*", " ");
    EXPECT("ml gcc/default", "Line 1: \"ml gcc/default\" needs a version, as in gcc/VERSION.");
    EXPECT("ml samtools", "Line 1: \"ml samtools\" needs a version, as in samtools/VERSION.");
    EXPECT("ml python", "");
    EXPECT("ml slurm", "");
    EXPECT("ml cuda/11", "Line 1: \"ml cuda/11\" needs a version that is >=12.4.");
}

TEST(a_range_or_list_after_an_at_sign_fails_if_none_of_it_is_allowed)
{
    static const char *const allowed[] = {"cuda@12.4:13",   "cuda@11:",   "cuda@:12",
                                          "cuda@11,13",     "cuda @12.6", "cuda@11 @12.6",
                                          "cuda@9:11,12.6:"};
    static const char *const refused[] = {"cuda@10:12.3", "cuda@:11",        "cuda@10,11.8",
                                          "cuda @11.8",   "cuda +mpi @11.8", "cuda@11.8+mpi~x",
                                          "cuda@13@11",   "cuda/11.8.lua",   "+cuda/11.8"};
    const struct module_policy policy = make_policy(arena, false);

    for (size_t i = 0; i < COUNT_OF(allowed); i++)
        EXPECT(text_format(arena, "module load %s", allowed[i]), "");
    for (size_t i = 0; i < COUNT_OF(refused); i++)
        assert_non_null(
            strstr(judge(arena, &policy, text_format(arena, "module load %s", refused[i])),
                   "needs a version that is >=12.4"));
}

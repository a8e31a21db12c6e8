#include "job/gres.h"
#include "test/unit/unit.h"

static const char *canonical(struct arena *arena, const char *text)
{
    struct gres_list list = {0};
    struct list entries = {0};

    if (!gres_parse(arena, text, NULL, &list))
        return "malformed";
    for (size_t i = 0; i < list.count; i++)
        list_add(arena, &entries, gres_format(arena, &list.items[i]));
    return list_join(arena, &entries, ",");
}

TEST(every_spelling_of_a_gres_reads_alike)
{
    static const char *const cases[][2] = {
        {"gpu", "gpu:1"},
        {"gres:gpu:2", "gpu:2"},
        {"gres/gpu=2", "gpu:2"},
        {"gres/gpu:a100=2,tmp:100G", "gpu:a100:2,tmp:100G"},
        {"gpu:2080ti", "gpu:2080ti:1"},
        {"gpu:1g.5gb", "gpu:1g.5gb:1"},
        {"gpu:1k,nic:1kb", "gpu:1024,nic:1000"},
        {"gpu:0", ""},
        {"gpu:1,gpu:3", "gpu:3"},
        {"gpu:a:b", "malformed"},
        {"gpu::2", "malformed"},
        {"gpu:gres:1", "malformed"},
        {"gres/gpu:gres/a:1", "malformed"},
        {"gres:gres:1", "malformed"},
        {"gpu:gresley:1", "gpu:gresley:1"},
    };

    for (size_t i = 0; i < COUNT_OF(cases); i++)
        assert_string_equal(canonical(arena, cases[i][0]), cases[i][1]);
}

TEST(a_name_that_only_starts_with_gpu_is_no_gpu)
{
    struct gres_list list = {0};
    struct job job = {0};

    assert_true(gres_parse(arena, "gpumem:8,shard:2", NULL, &list));
    job_set_gres(arena, &job, PER_NODE, &list);
    assert_false(job.present & GPU_OPTIONS);
}

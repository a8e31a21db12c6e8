#include <pthread.h>

#include "plugins/job_submit/names.h"
#include "test/unit/unit.h"

enum {
    UNKNOWN_ID = 1900000000,
    THREADS = 4,
    /* Ids this far apart share one set of the cache, and so push each other out. */
    ID_STRIDE = 1024
};

TEST(a_user_has_a_name_and_groups_only_when_they_are_asked_for)
{
    struct names *const names = names_start(60000);
    struct context plain = {0};
    struct context full = {0};

    assert_true(names_get(names, arena, 0, 0, false, &plain));
    assert_true(names_get(names, arena, 0, 0, true, &full));
    names_stop(names);
    assert_string_equal(plain.user, "root");
    assert_int_equal(plain.groups.count, 0);
    assert_string_equal(full.group, "root");
    assert_true(list_has(&full.groups, "root"));
}

TEST(an_unknown_user_has_no_name_and_no_groups)
{
    struct names *const names = names_start(60000);
    struct context context = {0};

    assert_true(names_get(names, arena, UNKNOWN_ID, UNKNOWN_ID, true, &context));
    names_stop(names);
    assert_null(context.user);
    assert_null(context.group);
    assert_int_equal(context.groups.count, 0);
}

struct asker {
    struct names *names;
    struct arena arena;
    pthread_t thread;
    size_t right;
};

static void ask(void *data)
{
    struct asker *const asker = data;

    for (uid_t i = 0; i < 200; i++) {
        const uid_t uid = i % 2 ? 0 : UNKNOWN_ID / ID_STRIDE * ID_STRIDE + i * ID_STRIDE;
        struct context context = {0};
        asker->right += names_get(asker->names, &asker->arena, uid, 0, true, &context) &&
                        text_equal(context.user, uid ? NULL : "root");
    }
}

static void *ask_in_thread(void *data)
{
    struct asker *const asker = data;

    arena_try(&asker->arena, ask, asker);
    arena_free(&asker->arena);
    return NULL;
}

TEST(names_stay_right_while_they_are_refreshed_and_pushed_out)
{
    struct names *const names = names_start(1);
    struct asker askers[THREADS];

    for (struct asker *asker = askers; asker < askers + THREADS; asker++) {
        *asker = (struct asker){.names = names};
        assert_int_equal(pthread_create(&asker->thread, NULL, ask_in_thread, asker), 0);
    }
    for (struct asker *asker = askers; asker < askers + THREADS; asker++) {
        pthread_join(asker->thread, NULL);
        assert_int_equal(asker->right, 200);
    }
    names_stop(names);
}

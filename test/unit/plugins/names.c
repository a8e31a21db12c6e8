#include <pthread.h>
#include <stdatomic.h>
#include <unistd.h>

#include "plugins/job_submit/names.h"
#include "test/unit/unit.h"

enum {
    UNKNOWN_ID = 1900000000,
    THREADS = 4,
    /* Ids this far apart share one set of the cache, and so push each other out. */
    ID_STRIDE = 2048,
    SLOW_ID = 7,
    AMPLE_MS = 20000
};

TEST(a_user_has_a_name_and_groups_only_when_they_are_asked_for)
{
    struct names *const names = names_start_with(directory_ask, 60000, AMPLE_MS);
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
    struct names *const names = names_start_with(directory_ask, 60000, AMPLE_MS);
    struct context context = {0};

    assert_true(names_get(names, arena, UNKNOWN_ID, UNKNOWN_ID, true, &context));
    names_stop(names);
    assert_null(context.user);
    assert_null(context.group);
    assert_int_equal(context.groups.count, 0);
}

TEST(a_directory_that_has_forgotten_a_user_gives_no_answer)
{
    const struct question question = {ASK_USER_AND_GROUPS, UNKNOWN_ID};

    assert_true(directory_ask(arena, question, &(struct answer){0}, &(struct answer){0}));
    assert_false(
        directory_ask(arena, question, &(struct answer){.name = "gone"}, &(struct answer){0}));
}

TEST(a_user_who_has_left_a_group_that_still_exists_loses_it)
{
    struct membership before[] = {{0, "root"}, {1, "one"}};
    struct answer now = {0};

    assert_true(directory_ask(arena, (struct question){ASK_USER_AND_GROUPS, 0},
                              &(struct answer){"root", before, COUNT_OF(before)}, &now));
    for (size_t i = 0; i < now.group_count; i++)
        assert_false(text_equal(now.groups[i].name, "one"));
}

static atomic_bool is_down;
static atomic_bool is_slow;
static atomic_int questions;

/* Everyone is in "students". While it is slow, it keeps a question about SLOW_ID waiting. */
static bool ask_mock(struct arena *arena, struct question question, const struct answer *last,
                     struct answer *answer)
{
    (void)last;
    questions++;
    while (is_slow && question.id == SLOW_ID)
        usleep(1000);
    answer->name = "someone";
    *ARENA_PUSH(arena, answer->groups, answer->group_count) = (struct membership){1, "students"};
    return !is_down;
}

static bool is_student(struct names *names, struct arena *arena, uid_t uid)
{
    struct context context = {0};

    return names_get(names, arena, uid, 1, true, &context) && list_has(&context.groups, "students");
}

static bool becomes_student(struct names *names, struct arena *arena, uid_t uid)
{
    for (int waited_ms = 0; waited_ms < AMPLE_MS && !is_student(names, arena, uid); waited_ms++)
        usleep(1000);
    return is_student(names, arena, uid);
}

TEST(a_known_user_keeps_their_groups_through_an_outage_however_long_they_were_idle)
{
    struct names *const names = names_start_with(ask_mock, 1, AMPLE_MS);

    assert_true(is_student(names, arena, 1));
    is_down = true;
    usleep(200 * 1000);

    const int asked_before = questions;
    assert_true(is_student(names, arena, 1));
    assert_true(questions > asked_before);
    assert_false(is_student(names, arena, 2));
    is_down = false;
    assert_true(is_student(names, arena, 2));
    names_stop(names);
}

TEST(a_look_up_that_hangs_is_made_once_and_holds_up_no_other_user)
{
    struct names *const names = names_start_with(ask_mock, 60000, 5);

    is_slow = true;
    questions = 0;
    for (int i = 0; i < 100; i++)
        assert_false(is_student(names, arena, SLOW_ID));
    assert_true(becomes_student(names, arena, 1));
    is_slow = false;
    assert_true(becomes_student(names, arena, SLOW_ID));
    assert_int_equal(questions, 2);
    names_stop(names);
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
    struct names *const names = names_start_with(directory_ask, 1, AMPLE_MS);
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

#include <string.h>

#include "test/unit/unit.h"

static void allocate_too_much(void *arena)
{
    arena_alloc(arena, SIZE_MAX / 2, 4);
    fail();
}

TEST(an_impossible_size_leaves_only_the_inner_try)
{
    assert_false(arena_try(arena, allocate_too_much, arena));
    assert_int_equal(*ARENA_NEW(arena, int, 1), 0);
}

TEST(a_growing_array_keeps_its_items)
{
    size_t *items = NULL;
    size_t count = 0;

    for (size_t i = 0; i < 5000; i++)
        *ARENA_PUSH(arena, items, count) = i;
    for (size_t i = 0; i < 5000; i++)
        assert_int_equal(items[i], i);
}

static void double_it(void *number)
{
    *(int *)number *= 2;
}

static void add_one(void *number)
{
    *(int *)number += 1;
}

TEST(deferred_calls_run_newest_first)
{
    int number = 1;

    arena_defer(arena, double_it, &number);
    arena_defer(arena, add_one, &number);
    arena_free(arena);
    assert_int_equal(number, 4);
}

TEST(a_child_arena_is_freed_with_its_parent_unless_it_was_before)
{
    struct arena *const early = arena_child(arena);
    int number = 1;

    arena_defer(arena_child(arena), double_it, &number);
    arena_defer(early, add_one, &number);
    arena_free(early);
    assert_int_equal(number, 2);
    arena_free(arena);
    assert_int_equal(number, 4);
}

static void fill_some_blocks(void *arena)
{
    for (size_t bytes = 1; bytes < 100000; bytes *= 2) {
        unsigned char *const memory = arena_alloc(arena, bytes, 1);

        assert_int_equal(memory[0] | memory[bytes - 1], 0);
        memset(memory, 0xff, bytes);
        arena_alloc(arena_child(arena), bytes, 1);
    }
}

TEST(arenas_that_borrow_from_a_stock_get_zeroed_memory_and_give_it_back)
{
    struct arena_stock stock = {0};
    struct arena borrower = {.stock = &stock};

    (void)arena;
    arena_stock_fill(&stock, (size_t)128 * 1024);
    for (int round = 0; round < 3; round++) {
        assert_true(arena_try(&borrower, fill_some_blocks, &borrower));
        arena_free(&borrower);
        assert_non_null(stock.blocks);
    }
    arena_stock_free(&stock);
    assert_null(stock.blocks);
}

/* Memory that is freed all at once, and the one way out of work that cannot go on.
 *
 * Allocation never returns NULL. When memory runs out it leaves the innermost arena_try(), which
 * returns false, so every allocation must happen inside one. Whatever else needs releasing on that
 * path is handed to arena_defer(). */
#ifndef SPOLICY_BASE_ARENA_H
#define SPOLICY_BASE_ARENA_H

#include <setjmp.h>
#include <stdbool.h>
#include <stddef.h>

#define COUNT_OF(array) (sizeof(array) / sizeof((array)[0]))

/* Blocks that are kept ready for arenas to borrow, since fresh memory costs a fault for each page.
 * One thread may use it at a time. All zeros is an empty stock. */
struct arena_stock {
    struct arena_block *blocks;
};

/* Adds about so many bytes to the stock, or fewer if memory runs out. */
void arena_stock_fill(struct arena_stock *stock, size_t bytes);

/* Frees the stock. Each arena that has borrowed from it must have been freed. */
void arena_stock_free(struct arena_stock *stock);

/* All zeros is an empty arena. */
struct arena {
    char *next;         /* the first free byte of the current block */
    size_t left;        /* the free bytes from there */
    size_t total_bytes; /* of all blocks */
    struct arena_block *blocks;
    struct arena_cleanup *cleanups;
    jmp_buf *escape;           /* of the innermost arena_try() */
    struct arena_stock *stock; /* where it looks for a block first; may be NULL */
};

/* Runs the deferred calls, newest first, and frees everything. The arena is then empty. */
void arena_free(struct arena *arena);

/* Runs work(data). Returns false if memory ran out or arena_escape() was called. Calls nest. */
bool arena_try(struct arena *arena, void (*work)(void *data), void *data);

/* Leaves the innermost arena_try(). */
_Noreturn void arena_escape(struct arena *arena);

/* Returns `count` zeroed items, aligned for any type. */
void *arena_alloc(struct arena *arena, size_t count, size_t size) __attribute__((returns_nonnull));
#define ARENA_NEW(arena, type, count) ((type *)arena_alloc(arena, count, sizeof(type)))

/* Returns an array that holds the `count` items of `items` and has room for one more, which is
 * zeroed. `items` is NULL or the result of the previous call. */
void *arena_grow(struct arena *arena, void *items, size_t count, size_t size)
    __attribute__((returns_nonnull));

/* Appends a zeroed item to the array `items` of length `count`, and yields a pointer to it. */
#define ARENA_PUSH(arena, items, count)                                                            \
    ((items) = arena_grow(arena, items, count, sizeof(__typeof__(*(items)))), &(items)[(count)++])

/* An arena that can be freed before its parent, and is freed with it at the latest. Use it only
 * inside the parent's innermost arena_try(), which it leaves if memory runs out. */
struct arena *arena_child(struct arena *parent);

/* Has arena_free() call release(data). Call it before acquiring the resource, as it allocates. */
void arena_defer(struct arena *arena, void (*release)(void *data), void *data);

#endif

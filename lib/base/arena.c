/* An arena hands out the bytes of one block after another, and never takes any back. */
#include "base/arena.h"

#include <stdalign.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>

#ifdef __SANITIZE_ADDRESS__
#define ONE_BLOCK_EACH 1
#elif defined(__has_feature)
#if __has_feature(address_sanitizer)
#define ONE_BLOCK_EACH 1
#endif
#endif
/* AddressSanitizer can see an overrun only at the end of a block. */
#ifndef ONE_BLOCK_EACH
#define ONE_BLOCK_EACH 0
#endif

enum {
    ALIGNMENT = alignof(max_align_t),
    BLOCK_BYTES = 32 * 1024,
    FIRST_ARRAY_ITEMS = 4
};

struct arena_block {
    struct arena_block *next;
    bool is_borrowed; /* from a stock, to which it goes back */
    alignas(max_align_t) char bytes[];
};

struct arena_cleanup {
    struct arena_cleanup *next;
    void (*release)(void *data);
    void *data;
};

static void add_to_stock(struct arena_stock *stock, struct arena_block *block)
{
    block->next = stock->blocks;
    block->is_borrowed = true;
    stock->blocks = block;
}

void arena_stock_fill(struct arena_stock *stock, size_t bytes)
{
    for (size_t i = 0; i < bytes / BLOCK_BYTES; i++) {
        struct arena_block *const block = malloc(sizeof(*block) + BLOCK_BYTES);

        if (!block)
            return;
        /* The system gives a page only once it is written to. */
        explicit_bzero(block->bytes, BLOCK_BYTES);
        add_to_stock(stock, block);
    }
}

void arena_stock_free(struct arena_stock *stock)
{
    for (struct arena_block *block = stock->blocks, *next; block; block = next) {
        next = block->next;
        free(block);
    }
    stock->blocks = NULL;
}

void arena_free(struct arena *arena)
{
    for (const struct arena_cleanup *cleanup = arena->cleanups; cleanup; cleanup = cleanup->next)
        cleanup->release(cleanup->data);
    for (struct arena_block *block = arena->blocks, *next; block; block = next) {
        next = block->next;
        if (block->is_borrowed)
            add_to_stock(arena->stock, block);
        else
            free(block);
    }
    *arena = (struct arena){.escape = arena->escape, .stock = arena->stock};
}

bool arena_try(struct arena *arena, void (*work)(void *data), void *data)
{
    jmp_buf *const outer = arena->escape;
    jmp_buf here;

    if (setjmp(here)) {
        arena->escape = outer;
        return false;
    }
    arena->escape = &here;
    work(data);
    arena->escape = outer;
    return true;
}

void arena_escape(struct arena *arena)
{
    longjmp(*arena->escape, 1);
}

static struct arena_block *find_block(struct arena *arena, size_t bytes)
{
    struct arena_block *block = arena->stock ? arena->stock->blocks : NULL;

    if (block && bytes <= BLOCK_BYTES && !ONE_BLOCK_EACH) {
        arena->stock->blocks = block->next;
        return block;
    }
    block = malloc(sizeof(*block) + bytes);
    if (!block)
        arena_escape(arena);
    block->is_borrowed = false;
    return block;
}

static char *add_block(struct arena *arena, size_t bytes)
{
    struct arena_block *const block = find_block(arena, bytes);

    block->next = arena->blocks;
    arena->blocks = block;
    arena->total_bytes += bytes;
    return block->bytes;
}

void *arena_alloc(struct arena *arena, size_t count, size_t size)
{
    size_t bytes;

    if (__builtin_mul_overflow(count, size, &bytes) || bytes > SIZE_MAX / 2)
        arena_escape(arena);
    /* A large item would waste the rest of the current block. */
    if (ONE_BLOCK_EACH || bytes > BLOCK_BYTES / 4)
        return memset(add_block(arena, bytes), 0, bytes);

    const size_t padded = (bytes + ALIGNMENT - 1) / ALIGNMENT * ALIGNMENT;
    if (!arena->next || padded > arena->left) {
        arena->next = add_block(arena, BLOCK_BYTES);
        arena->left = BLOCK_BYTES;
    }
    char *const memory = arena->next;
    arena->next += padded;
    arena->left -= padded;
    return memset(memory, 0, bytes);
}

void *arena_grow(struct arena *arena, void *items, size_t count, size_t size)
{
    /* The capacity is not stored: it is the next power of two. */
    const bool is_power_of_two = (count & (count - 1)) == 0;
    const bool is_full = count >= FIRST_ARRAY_ITEMS && is_power_of_two;

    if (count == 0)
        return arena_alloc(arena, FIRST_ARRAY_ITEMS, size);
    if (is_full)
        return memcpy(arena_alloc(arena, count * 2, size), items, count * size);
    memset((char *)items + count * size, 0, size);
    return items;
}

void arena_defer(struct arena *arena, void (*release)(void *data), void *data)
{
    struct arena_cleanup *const cleanup = ARENA_NEW(arena, struct arena_cleanup, 1);

    *cleanup = (struct arena_cleanup){arena->cleanups, release, data};
    arena->cleanups = cleanup;
}

static void free_child(void *child)
{
    arena_free(child);
}

struct arena *arena_child(struct arena *parent)
{
    struct arena *const child = ARENA_NEW(parent, struct arena, 1);

    child->escape = parent->escape;
    child->stock = parent->stock;
    arena_defer(parent, free_child, child);
    return child;
}

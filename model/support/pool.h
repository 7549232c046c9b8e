/* Small records that come and go millions of times, held by number. The last one given back is the
 * next one taken, so the pool stays in the host's cache. Taking one can move the others. */
#pragma once

#include "model/support/arena.h"

#include <stdint.h>
#include <string.h>

/* No record has this number, so it can end a chain. */
enum { NONE = 0 };

typedef struct {
    char *items;
    uint32_t used, capacity, spare;
} Pool;

#define POOL_AT(pool, Type, number) ((Type *)(void *)(pool)->items + (number))

static inline uint32_t pool_take(Pool *pool, Arena *arena, size_t item_bytes) {
    uint32_t number = pool->spare;
    if (number != NONE) {
        memcpy(&pool->spare, pool->items + number * item_bytes, sizeof pool->spare);
        return number;
    }
    if (++pool->used >= pool->capacity) {
        pool->capacity = 2 * pool->used + 64;
        char *larger = arena_take(arena, pool->capacity * item_bytes);
        pool->items = pool->items ? memcpy(larger, pool->items, pool->used * item_bytes) : larger;
    }
    return pool->used;
}

static inline void pool_give_back(Pool *pool, size_t item_bytes, uint32_t number) {
    memcpy(pool->items + number * item_bytes, &pool->spare, sizeof pool->spare);
    pool->spare = number;
}

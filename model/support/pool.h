/* Small records that come and go millions of times, held by number. The last one given back is the
 * next one taken, so the pool stays in the host's cache. Taking one can move the others. */
#pragma once

#include "model/support/arena.h"

#include <stdint.h>
#include <string.h>

/* No record has this number, so it can end a chain. */
enum { NONE = 0 };

enum { POOL_FIRST_CAPACITY = 32 };

typedef struct {
    char *items;
    uint32_t *spares; /* apart from the records, so that taking one does not wait to read it */
    uint32_t used, capacity, spare_count;
    uint32_t usual_limit; /* if the owner sets it, the pool grows there in one step */
} Pool;

#define POOL_AT(pool, Type, number) ((Type *)(void *)(pool)->items + (number))

G_GNUC_NO_INLINE G_GNUC_UNUSED static uint32_t pool_take_new(Pool *pool, Arena *arena,
                                                             size_t item_bytes) {
    if (++pool->used >= pool->capacity) {
        pool->capacity =
            pool->items ? MAX(2 * pool->used, pool->usual_limit + 1) : POOL_FIRST_CAPACITY;
        char *larger = arena_take(arena, pool->capacity * item_bytes);
        pool->items = pool->items ? memcpy(larger, pool->items, pool->used * item_bytes) : larger;
        pool->spares = ARENA_NEW(arena, uint32_t, pool->capacity);
    }
    return pool->used;
}

static inline uint32_t pool_take(Pool *pool, Arena *arena, size_t item_bytes) {
    return pool->spare_count > 0 ? pool->spares[--pool->spare_count]
                                 : pool_take_new(pool, arena, item_bytes);
}

static inline void pool_give_back(Pool *pool, uint32_t number) {
    pool->spares[pool->spare_count++] = number;
}

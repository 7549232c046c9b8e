/* Small records that come and go millions of times, held by number. The last one given back is the
 * next one taken, so the pool stays in the host's cache. Taking one can move the others. */
#pragma once

#include <stddef.h>
#include <stdint.h>

/* No record has this number, so it can end a chain. */
enum { NONE = 0 };

/* Zeroed, it is empty. */
typedef struct {
    char *items;
    uint32_t *spares; /* apart from the records, so that taking one does not wait to read it */
    uint32_t used, capacity, spare_count;
} Pool;

#define POOL_AT(pool, Type, number) ((Type *)(void *)(pool)->items + (number))

uint32_t pool_take_new(Pool *pool, size_t item_bytes);
void pool_clear(Pool *pool);

static inline uint32_t pool_take(Pool *pool, size_t item_bytes) {
    return pool->spare_count > 0 ? pool->spares[--pool->spare_count]
                                 : pool_take_new(pool, item_bytes);
}

static inline void pool_give_back(Pool *pool, uint32_t number) {
    pool->spares[pool->spare_count++] = number;
}

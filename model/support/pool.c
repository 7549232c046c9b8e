#include "model/support/pool.h"

#include <glib.h>

enum { LEAST_GROWTH = 32 };

uint32_t pool_take_new(Pool *pool, size_t item_bytes) {
    if (++pool->used >= pool->capacity) {
        pool->capacity += pool->capacity / 2 + LEAST_GROWTH;
        pool->items = g_realloc_n(pool->items, pool->capacity, item_bytes);
        pool->spares = g_renew(uint32_t, pool->spares, pool->capacity);
    }
    return pool->used;
}

void pool_clear(Pool *pool) {
    g_free(pool->items);
    g_free(pool->spares);
    *pool = (Pool){0};
}

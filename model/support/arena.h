/* Zeroed memory that is all freed at once. A simulation reads its tags and warps at random, so the
 * host's TLB misses would dominate; an arena asks for huge pages. */
#pragma once

#include "model/support/host_cache.h"

#include <glib.h>

typedef struct {
    GArray *chunks; /* made on first use, so a zeroed Arena is an empty one */
    char *next, *end;
} Arena;

void *arena_take(Arena *arena, size_t bytes);
void arena_destroy(Arena *arena);

#define ARENA_NEW(arena, Type, count) ((Type *)arena_take(arena, sizeof(Type) * (size_t)(count)))

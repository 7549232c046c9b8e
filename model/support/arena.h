/* Zeroed memory that is all freed at once. A simulation reads its tags and warps at random, so the
 * host's TLB misses would dominate; an arena asks for huge pages. */
#pragma once

#include "model/support/host_cache.h"

#include <glib.h>
#include <stdbool.h>

typedef struct {
    GArray *chunks; /* made on first use, so a zeroed Arena is an empty one */
    char *next, *end;
    bool is_sparse; /* little of it will be touched, so huge pages would be a waste */
} Arena;

void *arena_take(Arena *arena, size_t bytes);
/* Makes a sparse arena use huge pages from now on. */
void arena_use_huge_pages(Arena *arena);
void arena_destroy(Arena *arena);

#define ARENA_NEW(arena, Type, count) ((Type *)arena_take(arena, sizeof(Type) * (size_t)(count)))

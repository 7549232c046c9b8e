#include "model/support/arena.h"

#include "model/support/bits.h"

#include <sys/mman.h>

enum { HUGE_PAGE_BYTES = 2 << 20, SMALL_CHUNK_BYTES = 256 << 10, SMALL_CHUNKS = 3 };

typedef struct {
    void *start;
    size_t bytes;
} Chunk;

static void add_chunk(Arena *arena, Chunk chunk, size_t alignment) {
    g_array_append_val(arena->chunks, chunk);
    arena->next = (char *)chunk.start + (-(uintptr_t)chunk.start & (alignment - 1));
    arena->end = arena->next + chunk.bytes - alignment;
}

/* The first chunks are small and come from the heap, so that a tiny kernel pays neither for
 * clearing a huge page nor for a mapping of its own. */
static void grow(Arena *arena, size_t bytes) {
    if (!arena->chunks)
        arena->chunks = g_array_new(false, false, sizeof(Chunk));
    if (arena->chunks->len < SMALL_CHUNKS && bytes <= SMALL_CHUNK_BYTES) {
        size_t all = SMALL_CHUNK_BYTES + HOST_LINE_BYTES;
        add_chunk(arena, (Chunk){g_malloc0(all), all}, HOST_LINE_BYTES);
        return;
    }
    size_t usable = round_up(bytes, HUGE_PAGE_BYTES);
    Chunk chunk = {.bytes = usable + HUGE_PAGE_BYTES};
    chunk.start = mmap(NULL, chunk.bytes, PROT_READ | PROT_WRITE,
                       MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
    if (chunk.start == MAP_FAILED)
        g_error("failed to allocate %zu bytes", chunk.bytes); /* as g_malloc does */
    add_chunk(arena, chunk, HUGE_PAGE_BYTES);
    if (!arena->is_sparse)
        (void)madvise(arena->next, usable, MADV_HUGEPAGE);
}

static bool is_mapped(const Chunk *chunk) {
    return chunk->bytes > HUGE_PAGE_BYTES;
}

void *arena_take(Arena *arena, size_t bytes) {
    bytes = round_up(bytes + !bytes, HOST_LINE_BYTES);
    if (bytes > (size_t)(arena->end - arena->next))
        grow(arena, bytes);
    arena->next += bytes;
    return arena->next - bytes;
}

void arena_use_huge_pages(Arena *arena) {
    for (unsigned i = 0; arena->is_sparse && arena->chunks && i < arena->chunks->len; i++) {
        const Chunk *chunk = &g_array_index(arena->chunks, Chunk, i);
        if (is_mapped(chunk))
            (void)madvise(chunk->start, chunk->bytes, MADV_HUGEPAGE);
    }
    arena->is_sparse = false;
}

void arena_destroy(Arena *arena) {
    for (unsigned i = 0; arena->chunks && i < arena->chunks->len; i++) {
        const Chunk *chunk = &g_array_index(arena->chunks, Chunk, i);
        if (is_mapped(chunk))
            munmap(chunk->start, chunk->bytes);
        else
            g_free(chunk->start);
    }
    g_clear_pointer(&arena->chunks, g_array_unref);
}

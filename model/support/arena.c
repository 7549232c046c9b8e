#include "model/support/arena.h"

#include "model/support/bits.h"

#include <sys/mman.h>

enum { HUGE_PAGE_BYTES = 2 << 20, SMALL_CHUNK_BYTES = 256 << 10 };

typedef struct {
    void *start;
    size_t bytes;
} Chunk;

/* The first chunk is small, so that a tiny kernel does not pay for clearing a huge page. */
static void add_chunk(Arena *arena, size_t bytes) {
    bool is_small = !arena->chunks && bytes <= SMALL_CHUNK_BYTES;
    size_t usable = is_small ? SMALL_CHUNK_BYTES : round_up(bytes, HUGE_PAGE_BYTES);
    size_t alignment = is_small ? HOST_LINE_BYTES : HUGE_PAGE_BYTES;
    Chunk chunk = {.bytes = usable + alignment};
    chunk.start = mmap(NULL, chunk.bytes, PROT_READ | PROT_WRITE,
                       MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
    if (chunk.start == MAP_FAILED)
        g_error("failed to allocate %zu bytes", chunk.bytes); /* as g_malloc does */
    if (!arena->chunks)
        arena->chunks = g_array_new(false, false, sizeof chunk);
    g_array_append_val(arena->chunks, chunk);
    arena->next = (char *)chunk.start + (-(uintptr_t)chunk.start & (alignment - 1));
    arena->end = arena->next + usable;
    if (!is_small && !arena->is_sparse)
        (void)madvise(arena->next, usable, MADV_HUGEPAGE);
}

void *arena_take(Arena *arena, size_t bytes) {
    bytes = round_up(bytes + !bytes, HOST_LINE_BYTES);
    if (bytes > (size_t)(arena->end - arena->next))
        add_chunk(arena, bytes);
    arena->next += bytes;
    return arena->next - bytes;
}

void arena_use_huge_pages(Arena *arena) {
    for (unsigned i = 0; arena->is_sparse && arena->chunks && i < arena->chunks->len; i++)
        (void)madvise(g_array_index(arena->chunks, Chunk, i).start,
                      g_array_index(arena->chunks, Chunk, i).bytes, MADV_HUGEPAGE);
    arena->is_sparse = false;
}

void arena_destroy(Arena *arena) {
    for (unsigned i = 0; arena->chunks && i < arena->chunks->len; i++)
        munmap(g_array_index(arena->chunks, Chunk, i).start,
               g_array_index(arena->chunks, Chunk, i).bytes);
    g_clear_pointer(&arena->chunks, g_array_unref);
}

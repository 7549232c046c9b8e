#include "traces/workload/memory/undo.h"

#include "model/support/bits.h"

#include <string.h>

struct Undo {
    Region *region;
    uint8_t *earlier;      /* as large as the region; only the saved pages take memory */
    atomic_bool *is_saved; /* for each page */
};

static uint64_t page_count(const Region *region) {
    return divide_up(region->size, REGION_PAGE_BYTES);
}

static size_t bytes_of_page(const Region *region, uint64_t page) {
    return MIN(REGION_PAGE_BYTES, region->size - page * REGION_PAGE_BYTES);
}

bool undo_begin(Region *region) {
    Undo undo = {region, g_try_malloc(region->size), NULL};
    if (!undo.earlier)
        return false;
    undo.is_saved = g_new0(atomic_bool, page_count(region));
    region->undo = g_memdup2(&undo, sizeof undo);
    return true;
}

void undo_end(Region *region) {
    g_free(region->undo->earlier);
    g_free(region->undo->is_saved);
    g_clear_pointer(&region->undo, g_free);
}

static void save_page(Undo *undo, uint64_t page) {
    Region *region = undo->region;
    uint64_t start = page * REGION_PAGE_BYTES;
    g_mutex_lock(&region->lock);
    if (!undo->is_saved[page])
        memcpy(undo->earlier + start, region->data + start, bytes_of_page(region, page));
    undo->is_saved[page] = true;
    g_mutex_unlock(&region->lock);
}

void undo_note_store(Undo *undo, uint64_t offset, uint64_t bytes) {
    uint64_t last = (offset + bytes - 1) / REGION_PAGE_BYTES;
    for (uint64_t page = offset / REGION_PAGE_BYTES; page <= last; page++)
        if (!undo->is_saved[page])
            save_page(undo, page);
}

void undo_swap(Region *region) {
    const Undo *undo = region->undo;
    for (uint64_t page = 0; page < page_count(region); page++) {
        if (!undo->is_saved[page])
            continue;
        uint8_t held[REGION_PAGE_BYTES], *now = region->data + page * REGION_PAGE_BYTES;
        uint8_t *earlier = undo->earlier + page * REGION_PAGE_BYTES;
        size_t bytes = bytes_of_page(region, page);
        memcpy(held, now, bytes);
        memcpy(now, earlier, bytes);
        memcpy(earlier, held, bytes);
    }
}

#include "traces/workload/memory/region.h"

#include "model/support/bits.h"
#include "traces/workload/memory/undo.h"

#include <string.h>
#include <sys/mman.h>

/* A smaller region is allocated whole. A larger one is mapped, so that only the pages that are
 * stored to take memory. */
enum { LEAST_MAPPED_BYTES = 256 << 10 };

void region_init(Region *region, uint64_t size, InitialContents initial) {
    *region = (Region){.size = size, .initial = initial};
    g_mutex_init(&region->lock);
}

void region_borrow(Region *region, void *bytes) {
    region->data = bytes;
    region->is_borrowed = true;
}

static uint64_t page_count(const Region *region) {
    return divide_up(region->size, REGION_PAGE_BYTES);
}

/* The flags of the pages follow the data. */
static uint64_t mapped_bytes(const Region *region) {
    return region->size + page_count(region) * sizeof(atomic_bool);
}

void region_reset(Region *region) {
    if (region->is_borrowed)
        return;
    if (region->size < LEAST_MAPPED_BYTES)
        g_free(region->data);
    else if (region->data)
        munmap(region->data, mapped_bytes(region));
    region->data = NULL;
}

void region_destroy(Region *region) {
    region_reset(region);
    g_mutex_clear(&region->lock);
}

static void read_initial(const Region *region, uint64_t offset, size_t bytes, void *out) {
    const InitialContents *initial = &region->initial;
    if (initial->bytes)
        memcpy(out, initial->bytes + offset, bytes);
    else if (initial->read)
        initial->read(initial->context, offset, bytes, out);
    else
        memset(out, 0, bytes);
}

void region_read(const Region *region, uint64_t offset, size_t bytes, void *out) {
    const uint8_t *data = region->data;
    if (!data) {
        read_initial(region, offset, bytes, out);
        return;
    }
    for (size_t done = 0, part; done < bytes; done += part) {
        uint64_t at = offset + done;
        part = MIN(bytes - done, REGION_PAGE_BYTES - at % REGION_PAGE_BYTES);
        if (!region->absent_pages || region->is_present[at / REGION_PAGE_BYTES])
            memcpy((uint8_t *)out + done, data + at, part);
        else
            read_initial(region, at, part, (uint8_t *)out + done);
    }
}

static void read_region(const void *region, uint64_t offset, size_t bytes, void *out) {
    region_read(region, offset, bytes, out);
}

InitialContents region_as_contents(const Region *region) {
    if (region_is_untouched(region))
        return region->initial;
    return (InitialContents){region_flat(region), read_region, region};
}

static uint8_t *allocate(Region *region) {
    if (region->size < LEAST_MAPPED_BYTES) {
        uint8_t *data = g_try_malloc(region->size);
        if (data)
            read_initial(region, 0, region->size, data);
        return data;
    }
    uint8_t *data = mmap(NULL, mapped_bytes(region), PROT_READ | PROT_WRITE,
                         MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
    if (data == MAP_FAILED)
        return NULL;
    if (region->is_dense)
        (void)madvise(data, region->size, MADV_HUGEPAGE);
    region->is_present = (atomic_bool *)(data + region->size);
    region->absent_pages = region_is_all_zeros(region) ? 0 : page_count(region);
    return data;
}

static void fill_page(Region *region, uint64_t page) {
    uint64_t start = page * REGION_PAGE_BYTES;
    g_mutex_lock(&region->lock);
    if (!region->is_present[page]) {
        read_initial(region, start, MIN(REGION_PAGE_BYTES, region->size - start),
                     region->data + start);
        region->is_present[page] = true;
        region->absent_pages--;
    }
    g_mutex_unlock(&region->lock);
}

uint8_t *region_claim(Region *region, uint64_t offset, uint64_t bytes) {
    if (!region->data) {
        g_mutex_lock(&region->lock);
        if (!region->data)
            region->data = allocate(region);
        g_mutex_unlock(&region->lock);
        if (!region->data)
            return NULL;
    }
    if (region->undo)
        undo_note_store(region->undo, offset, bytes);
    uint64_t last = (offset + bytes - 1) / REGION_PAGE_BYTES;
    for (uint64_t page = offset / REGION_PAGE_BYTES; region->absent_pages && page <= last; page++)
        if (!region->is_present[page])
            fill_page(region, page);
    return region->data + offset;
}

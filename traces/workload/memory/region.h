/* The bytes of one array. They are a formula until something stores to them, and flat pages of the
 * host's memory from then on. Threads may share a region, as long as they write different bytes. */
#pragma once

#include <glib.h>
#include <stdatomic.h>
#include <stdbool.h>
#include <stdint.h>

/* What a region holds before any store. With neither member set, that is zeros. */
typedef struct {
    const uint8_t *bytes; /* all of it, where the host has it in memory anyway */
    void (*read)(const void *context, uint64_t offset, size_t bytes, void *out);
    const void *context;
} InitialContents;

typedef struct {
    uint64_t size;
    InitialContents initial;
    uint8_t *_Atomic data;         /* null until the first store */
    _Atomic uint64_t absent_pages; /* of `data`, which have yet to get their initial contents */
    atomic_bool *is_present;       /* for each page, unless none was ever absent */
    bool is_borrowed;              /* `data` is someone else's */
    struct Undo *undo;             /* of a borrowed one; see undo.h. Stores have to be claimed. */
    bool is_dense; /* most of it will be written, so large pages of the host pay off */
    GMutex lock;
} Region;

enum { REGION_PAGE_BYTES = 4096 };

void region_init(Region *region, uint64_t size, InitialContents initial);

/* From now on it is these bytes, which it does not own, and stores go straight to them. */
void region_borrow(Region *region, void *bytes);
void region_destroy(Region *region);

/* Forgets all stores. */
void region_reset(Region *region);

/* The present contents of `region`, as the initial ones of a copy that is made on demand. */
InitialContents region_as_contents(const Region *region);

static inline bool region_is_untouched(const Region *region) {
    return !region->data;
}

static inline bool region_is_all_zeros(const Region *region) {
    return !region->data && !region->initial.bytes && !region->initial.read;
}

/* All of its bytes, or null while some are still a formula. */
static inline const uint8_t *region_flat(const Region *region) {
    const uint8_t *data = region->data;
    if (!data)
        return region->initial.bytes;
    return region->absent_pages ? NULL : data;
}

/* In both, the range lies within the region and is not empty. */
void region_read(const Region *region, uint64_t offset, size_t bytes, void *out);

/* Where to store this range. Null where the host has no memory for it. */
uint8_t *region_claim(Region *region, uint64_t offset, uint64_t bytes);

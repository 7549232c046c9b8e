/* Keeps what stores overwrite in a borrowed region, page by page. So a launch that has been
 * executed can still be timed on memory as it found it. */
#pragma once

#include "traces/workload/memory/region.h"

typedef struct Undo Undo;

/* False where the host has no memory for it. */
bool undo_begin(Region *region);
void undo_end(Region *region);

/* Exchanges the pages with their earlier selves. A second call puts them back. */
void undo_swap(Region *region);

/* For region_claim, from any thread. */
void undo_note_store(Undo *undo, uint64_t offset, uint64_t bytes);

/* One recorded warp's compact records, written once and then read once. A trace lists a block warp
 * by warp and cannot seek, so whole blocks must be held; past a memory budget their tapes go to an
 * unlinked temporary file. */
#pragma once

#include "model/support/error.h"

enum { LONGEST_RECORD_WORDS = 2 + 2 * 32 };

typedef struct {
    uint32_t *words, *next, *end;
    uint64_t file_start, file_next, file_end; /* in bytes; all equal for a tape held in memory */
} Tape;

typedef struct {
    uint32_t *draft, *draft_end; /* of the tape being written */
    uint64_t draft_file_start;
    size_t held_bytes;
    int file; /* -1 until it is needed */
    uint64_t file_bytes;
} TapeStore;

void tape_store_init(TapeStore *store);
void tape_store_destroy(TapeStore *store);

/* Makes room for one record at `draft_end`, which the caller then moves on. */
bool tape_store_reserve(TapeStore *store, GError **error);

/* Turns the records written since the last call into a tape. */
bool tape_store_cut(TapeStore *store, Tape *tape, GError **error);
void tape_release(TapeStore *store, Tape *tape);

bool tape_refill(const TapeStore *store, Tape *tape, GError **error);

/* Whether there is another record, which is then whole at `next`. */
static inline bool tape_has_record(const TapeStore *store, Tape *tape, GError **error) {
    if (tape->file_next < tape->file_end && tape->end - tape->next < LONGEST_RECORD_WORDS)
        return tape_refill(store, tape, error);
    return tape->next < tape->end;
}

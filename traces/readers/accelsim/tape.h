/* One recorded warp's compact records, written once and then read once. A trace lists a block warp
 * by warp and cannot seek, so whole blocks must be held; past a memory budget their tapes go to an
 * unlinked temporary file. */
#pragma once

#include "model/support/error.h"

enum { LONGEST_RECORD_WORDS = 2 + 2 * 32 };

typedef struct {
    uint32_t *next, *end, *words;
    uint32_t *own_next, *own_end; /* null unless it is on a detour through other records */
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

/* Plays these records in place of the next one, which has one word. */
static inline void tape_take_detour(Tape *tape, uint32_t *records, size_t words) {
    tape->own_next = tape->next + 1;
    tape->own_end = tape->end;
    tape->next = records;
    tape->end = records + words;
}

static inline void tape_end_detour(Tape *tape) {
    tape->next = g_steal_pointer(&tape->own_next);
    tape->end = tape->own_end;
}

static inline bool tape_may_need_refill(const Tape *tape) {
    return !tape->own_next && tape->file_next < tape->file_end;
}

/* Whether there is another record, which is then whole at `next`. */
static inline bool tape_has_record(const TapeStore *store, Tape *tape, GError **error) {
    if (tape->own_next && tape->next == tape->end)
        tape_end_detour(tape);
    if (tape_may_need_refill(tape) && tape->end - tape->next < LONGEST_RECORD_WORDS)
        return tape_refill(store, tape, error);
    return tape->next < tape->end;
}

/* Every record that starts before this is whole. */
static inline const uint32_t *tape_whole_until(const Tape *tape) {
    return tape_may_need_refill(tape) ? tape->end - LONGEST_RECORD_WORDS : tape->end;
}

/* Bank conflicts: a bank delivers one 4-byte word a cycle, to any number of lanes. */
#pragma once

#include "model/coalesce.h"

typedef enum { SHARES_WORDS, SHARES_WORDS_AND_MERGES_PAIRS, SHARES_NOTHING } BankSharing;

/* Cycles that a shared-memory access takes. Lanes are served in groups that fill the banks once:
 * with 32 banks, 32 lanes of 4 bytes or 8 of 16. Atomics cannot share a word between lanes. */
unsigned shared_bank_cycles(unsigned banks, const WarpAccess *access, BankSharing sharing);

/* One word of one lane, and the cycle in which its bank delivers it, counted from 0. */
typedef struct {
    uint8_t lane, bank;
    uint16_t pass;
} BankWord;

typedef struct {
    unsigned count;
    BankWord words[MAX_WARP_WIDTH * MAX_LANE_BYTES / WORD_BYTES]; /* in the order of lanes */
} BankPasses;

/* shared_bank_cycles, which also says what happens in each. */
unsigned shared_bank_passes(unsigned banks, const WarpAccess *access, BankSharing sharing,
                            BankPasses *passes);

/* Conflicts depend on the pattern of addresses and not on where it starts, and a kernel has few
 * patterns. A zeroed memo is empty. */
typedef struct {
    struct BankAnswer {
        uint64_t mask, form;
        int64_t stride, row_stride;
        unsigned cycles;
    } answers[256];
    struct ListAnswer {
        uint64_t form, offsets[MAX_WARP_WIDTH];
        unsigned cycles;
    } lists[16];
} BankMemo;

/* Where the cycles of an access with a formula are kept; 0 until the caller sets them. `variant` is
 * all else that they depend on. */
unsigned *bank_memo_entry(BankMemo *memo, const WarpAccess *access, uint64_t variant);

/* shared_bank_cycles, for one number of banks. */
unsigned remembered_bank_cycles(BankMemo *memo, unsigned banks, const WarpAccess *access,
                                BankSharing sharing);

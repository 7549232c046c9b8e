/* Bank conflicts: a bank delivers one 4-byte word a cycle, to any number of lanes. */
#pragma once

#include "model/coalesce.h"

typedef enum { SHARES_WORDS, SHARES_WORDS_AND_MERGES_PAIRS, SHARES_NOTHING } BankSharing;

/* Cycles that a shared-memory access takes. Lanes are served in groups that fill the banks once:
 * with 32 banks, 32 lanes of 4 bytes or 8 of 16. Atomics cannot share a word between lanes. */
unsigned shared_bank_cycles(unsigned banks, const WarpAccess *access, BankSharing sharing);

/* Conflicts depend on the pattern of addresses and not on where it starts, and a kernel has few
 * patterns. A zeroed memo is empty. */
typedef struct {
    struct BankAnswer {
        uint64_t mask, form;
        int64_t stride, row_stride;
        unsigned cycles;
    } answers[64];
} BankMemo;

/* shared_bank_cycles, for one number of banks. */
unsigned remembered_bank_cycles(BankMemo *memo, unsigned banks, const WarpAccess *access,
                                BankSharing sharing);

/* One executed instruction as a few 32-bit words: a head with the instruction's number, then the
 * mask unless it is full, then a base and stride, an address for each active lane, or the operands
 * of a bulk copy or an mbarrier. A head alone can also stand for a whole passage. */
#pragma once

#include "traces/readers/accelsim/instruction_table.h"
#include "traces/readers/accelsim/values.h"

enum {
    HAS_MASK = 1,
    IS_STRIDED = 2,
    IS_LISTED = 4,
    HAS_OPERANDS = IS_STRIDED | IS_LISTED,
    IS_PLAIN = 8,    /* the mask is all that the core needs */
    IS_PASSAGE = 16, /* it stands for the run of the passage with that number */
    RECORD_FLAG_BITS = 5
};

static inline size_t record_site(const uint32_t *record) {
    return record[0] >> RECORD_FLAG_BITS;
}

/* Encodes an instruction whose addresses, if it has any, are at the cursor. Returns the end of the
 * record, or null where the addresses are malformed. */
uint32_t *record_write(uint32_t *record, const StaticInstruction *instruction, uint32_t mask,
                       const char **cursor, MbarrierTally *tally);

/* Sets the mask and any addresses, which go to `lanes` where they are listed, or the operands.
 * Without IS_LISTED, `lanes` and `operands` may be null. Returns the end. */
uint32_t *record_read(uint32_t *record, WarpAccess *access, uint64_t *lanes,
                      AsyncOperands *operands);

#include "traces/readers/accelsim/record.h"

#include "traces/readers/accelsim/tokens.h"
#include "traces/readers/accelsim/transfers.h"

#include <string.h>

enum { OPERAND_WORDS = sizeof(AsyncOperands) / sizeof(uint32_t) };
enum { MODE_SPELLED_OUT, MODE_STRIDE, MODE_DELTAS };

static uint32_t *put(uint32_t *words, uint64_t value) {
    memcpy(words, &value, sizeof value);
    return words + 2;
}

static uint64_t get(uint32_t **words) {
    uint64_t value;
    memcpy(&value, *words, sizeof value);
    *words += 2;
    return value;
}

static uint32_t *write_addresses(uint32_t *head, uint32_t *end, uint32_t mask,
                                 const char **cursor) {
    uint64_t mode = 0, address = 0, step = 0;
    if (!take_decimal(cursor, &mode) || mode > MODE_DELTAS)
        return NULL;
    if (mode != MODE_SPELLED_OUT && !take_hex(cursor, &address))
        return NULL;
    if (mode == MODE_STRIDE && !take_signed(cursor, &step))
        return NULL;
    if (mode == MODE_STRIDE && mask && is_one_run(mask)) {
        *head |= IS_STRIDED;
        return put(put(end, address - lowest_bit(mask) * step), step);
    }
    *head |= IS_LISTED;
    for (unsigned i = 0; i < count_bits(mask); i++) {
        /* There is one delta fewer than there are lanes; what follows them is the immediate. */
        if (mode == MODE_DELTAS && i > 0 && !take_signed(cursor, &step))
            return NULL;
        if (mode == MODE_SPELLED_OUT && !take_hex(cursor, &address))
            return NULL;
        address += i > 0 ? step : 0;
        end = put(end, address);
    }
    return end;
}

static uint32_t *write_operands(uint32_t *head, uint32_t *end, const AsyncOperands *operands) {
    *head |= HAS_OPERANDS;
    memcpy(end, operands, sizeof *operands);
    return end + OPERAND_WORDS;
}

static uint32_t *write_bulk(uint32_t *head, uint32_t *end, const StaticInstruction *instruction,
                            const char **cursor, MbarrierTally *tally) {
    AsyncOperands operands = {0};
    if (!take_transfers(cursor, instruction->transfer_bytes, &operands))
        return NULL;
    if (instruction->instruction.async == ASYNC_BULK_LOAD)
        tally_bulk_load(tally, &operands);
    return write_operands(head, end, &operands);
}

/* Its addresses are written and read back, and its operands then take their place. */
static uint32_t *write_syncs(uint32_t *head, uint32_t *end, const StaticInstruction *instruction,
                             uint32_t mask, const char **cursor, MbarrierTally *tally) {
    if (!write_addresses(head, end, mask, cursor))
        return NULL;
    WarpAccess access;
    uint64_t lanes[RECORDED_WIDTH];
    AsyncOperands operands;
    record_read(head, &access, lanes, &operands);
    operands = read_syncs(tally, instruction->syncs, &access, *cursor, instruction->operand_place);
    return write_operands(head, end, &operands);
}

static bool is_plain(const Instruction *instruction) {
    return instruction->op_class < OP_ASYNC && instruction->op_class != OP_MATRIX &&
           !instruction->async;
}

uint32_t *record_write(uint32_t *record, const StaticInstruction *instruction, uint32_t mask,
                       const char **cursor, MbarrierTally *tally) {
    if (instruction->traits.is_marker)
        return record;
    uint32_t *end = record + 1;
    *record = instruction->instruction.site << RECORD_FLAG_BITS;
    if (mask != UINT32_MAX) {
        *record |= HAS_MASK;
        *end++ = mask;
    }
    if (!instruction->has_addresses) {
        *record |= is_plain(&instruction->instruction) ? IS_PLAIN : 0;
        return end;
    }
    if (!instruction->has_operands)
        return write_addresses(record, end, mask, cursor);
    return instruction->syncs ? write_syncs(record, end, instruction, mask, cursor, tally)
                              : write_bulk(record, end, instruction, cursor, tally);
}

uint32_t *record_read(uint32_t *record, WarpAccess *access, uint64_t *lanes,
                      AsyncOperands *operands) {
    uint32_t head = *record++;
    *access = (WarpAccess){.mask = head & HAS_MASK ? *record++ : UINT32_MAX,
                           .row_shift = (uint8_t)highest_bit(MAX_WARP_WIDTH)};
    if ((head & HAS_OPERANDS) == HAS_OPERANDS) {
        memcpy(operands, record, sizeof *operands);
        record += OPERAND_WORDS;
    } else if (head & IS_STRIDED) {
        access->base = get(&record);
        access->stride = (int64_t)get(&record);
    } else if (head & IS_LISTED) {
        FOR_EACH_BIT (lane, access->mask)
            lanes[lane] = get(&record);
        access->lanes = lanes;
    }
    return record;
}

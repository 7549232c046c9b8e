/* Plays tapes back as warp operations. On a 64-wide GPU two tapes play as one wave: together where
 * they are at the same instruction, and otherwise one after the other, as divergent lanes would. */
#include "traces/readers/accelsim/recording.h"

/* Inferred from the stack offsets in real traces; the size is not documented. */
#define WINDOW_BYTES (UINT64_C(16) << 20U)

static const StaticInstruction *peek(Recording *recording, Tape *tape) {
    if (!tape_has_record(&recording->tapes, tape, &recording->source.error))
        return NULL;
    return instruction_numbered(&recording->table, record_site(tape->next));
}

static Decoded *decoded_of(RecordedWarp *warp) {
    if (!warp->decoded)
        warp->decoded =
            g_malloc0(sizeof(Decoded) + warp->recording->gpu.sm.warp_width * sizeof(uint64_t));
    return warp->decoded;
}

/* Plays the next record of one of the warp's tapes. */
static inline void play(RecordedWarp *warp, size_t half, WarpAccess *access) {
    Tape *tape = &warp->tapes[half];
    Decoded *decoded = *tape->next & IS_LISTED ? decoded_of(warp) : NULL;
    tape->next =
        record_read(tape->next, access, decoded ? decoded->lanes + half * RECORDED_WIDTH : NULL,
                    decoded ? &decoded->operands : NULL);
}

/* The half that is behind goes first, so that it catches up; one at a barrier has to wait. */
static bool goes_first(const StaticInstruction *half, const StaticInstruction *other) {
    if (!half || !other)
        return half != NULL;
    bool waits = half->traits.op_class == OP_BARRIER;
    return waits == (other->traits.op_class == OP_BARRIER) ? half->pc <= other->pc : !waits;
}

static void join_halves(RecordedWarp *warp, WarpAccess *low, const WarpAccess *high) {
    if (!low->lanes && !high->lanes && (low->stride == high->stride || !low->mask)) {
        low->stride = high->stride;
        low->row_stride = (int64_t)(high->base - low->base);
        low->row_shift = (uint8_t)highest_bit(RECORDED_WIDTH);
    } else {
        uint64_t *lanes = decoded_of(warp)->lanes;
        FOR_EACH_BIT (lane, low->mask)
            lanes[lane] = lane_address(low, lane);
        FOR_EACH_BIT (lane, high->mask)
            lanes[RECORDED_WIDTH + lane] = lane_address(high, lane);
        low->lanes = lanes;
    }
    low->mask |= high->mask << RECORDED_WIDTH;
}

static const StaticInstruction *play_pair(RecordedWarp *warp, WarpAccess *access) {
    const StaticInstruction *low = peek(warp->recording, &warp->tapes[0]);
    const StaticInstruction *high = peek(warp->recording, &warp->tapes[1]);
    bool both_wait =
        low && high && low->traits.op_class == OP_BARRIER && high->traits.op_class == OP_BARRIER;
    bool plays_low = both_wait || goes_first(low, high);
    bool plays_high = high && (both_wait || (low == high && !high->has_operands) || !plays_low);
    *access = (WarpAccess){0};
    if (plays_low)
        play(warp, 0, access);
    if (plays_high) {
        WarpAccess upper;
        play(warp, 1, &upper);
        join_halves(warp, access, &upper);
    }
    return plays_low ? low : high;
}

static bool is_in_window(uint64_t address, uint64_t base, uint64_t bytes) {
    return base && address - base < bytes;
}

/* From Hopper on, the windows of a cluster's blocks lie one after the other. */
static uint64_t shared_window_bytes(const TraceHeader *header) {
    return WINDOW_BYTES * (header->binary_version >= 90 ? MAX_CLUSTER_BLOCKS : 1);
}

/* A generic access goes where its first address points. */
static Space space_of(const TraceHeader *header, const StaticInstruction *instruction,
                      const WarpAccess *access) {
    if (!instruction->traits.is_generic || !access->mask)
        return instruction->traits.space;
    uint64_t address = lane_address(access, lowest_bit(access->mask));
    if (is_in_window(address, header->local_base, WINDOW_BYTES))
        return SPACE_LOCAL;
    return is_in_window(address, header->shared_base, shared_window_bytes(header)) ? SPACE_SHARED
                                                                                   : SPACE_GLOBAL;
}

static void give_operands(RecordedWarp *warp, const StaticInstruction *instruction, WarpOp *op) {
    AsyncOperands *operands = &decoded_of(warp)->operands;
    if (!warp->has_mbarriers)
        operands->arrivals = 0;
    if (instruction->syncs && !operands->arrivals)
        op->instruction = &instruction->idle;
    op->async = operands;
}

/* The rest of an operation whose record has been played. */
static inline void complete(RecordedWarp *warp, const StaticInstruction *instruction, WarpOp *op) {
    op->instruction = &instruction->instruction;
    op->async = &instruction->operands;
    if (instruction->has_operands)
        give_operands(warp, instruction, op);
    op->access.bytes = instruction->has_addresses ? (uint8_t)instruction->traits.bytes : 0;
    op->space = space_of(&warp->recording->header, instruction, &op->access);
}

G_GNUC_NO_INLINE static bool next_of_pair(RecordedWarp *warp, WarpOp *op) {
    const StaticInstruction *instruction = play_pair(warp, &op->access);
    if (instruction)
        complete(warp, instruction, op);
    op->upcoming = warp->tapes->next;
    return instruction;
}

bool recording_next_with_run(void *stream, WarpOp *op) {
    RecordedWarp *warp = stream;
    Recording *recording = warp->recording;
    Tape *tape = warp->tapes;
    if (recording->tapes_per_warp > 1)
        return next_of_pair(warp, op);
    if (!tape_has_record(&recording->tapes, tape, &recording->source.error))
        return false;
    if (*tape->next & IS_PASSAGE) {
        const Passage *passage = recording->passages.all->pdata[record_site(tape->next++)];
        op->run = passage->run;
        take_plain_op(&op->run, op);
    } else {
        const StaticInstruction *instruction =
            instruction_numbered(&recording->table, record_site(tape->next));
        play(warp, 0, &op->access);
        complete(warp, instruction, op);
    }
    op->upcoming = tape->next;
    return true;
}

bool recording_next(void *stream, WarpOp *op) {
    RecordedWarp *warp = stream;
    if (take_plain_op(&warp->run, op))
        return true;
    op->run = NULL;
    bool has_next = recording_next_with_run(warp, op);
    warp->run = g_steal_pointer(&op->run);
    return has_next;
}

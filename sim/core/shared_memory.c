/* What an access or a shuffle costs in shared memory. */
#include "sim/core/l1.h"
#include "sim/core/stages.h"

static bool is_in_cas_loop(const Instruction *instruction) {
    return instruction->op_class == OP_ATOMIC && instruction->atomic == ATOMIC_IN_CAS_LOOP;
}

static uint64_t bank_passes(Replay *replay, const WarpOp *op) {
    const Gpu *gpu = replay->gpu;
    const Instruction *instruction = op->instruction;
    if (instruction->op_class == OP_SHUFFLE || !op->access.bytes)
        return divide_up(gpu->sm.warp_width, gpu->shared.banks);
    /* Of a CAS loop's lanes on one word, all but one fail without a pass of their own. */
    BankSharing sharing =
        is_in_cas_loop(instruction) ? SHARES_WORDS : bank_sharing_of(gpu, instruction->op_class);
    uint64_t passes =
        remembered_bank_cycles(&replay->shared_memo, gpu->shared.banks, &op->access, sharing);
    SiteCounters *site = &replay->sites[instruction->site];
    site->shared_accesses++;
    site->bank_cycles += passes;
    replay->counters->shared_accesses++;
    replay->counters->shared_bank_cycles += passes;
    return passes;
}

/* Those of the groups of lanes in which none is active. */
static uint64_t idle_passes(const Gpu *gpu, const WarpAccess *lanes) {
    if (lanes->mask == low_bits(gpu->sm.warp_width))
        return 0;
    unsigned group =
        MAX(gpu->shared.banks / (unsigned)divide_up(MAX(lanes->bytes, 1), WORD_BYTES), 1);
    uint64_t idle = 0;
    for (unsigned first = 0; first < gpu->sm.warp_width; first += group)
        idle += !(lanes->mask >> first & low_bits(group));
    return idle;
}

/* Whatever the banks, the operands have to get there, and one adder may have to take every lane. */
static Ticks least_work(const Gpu *gpu, const WarpOp *op) {
    const Instruction *instruction = op->instruction;
    double cycles = MAX(gpu->sm.warp_width >> lowest_bit(gpu->shared.address_lanes), 1);
    if (instruction->op_class == OP_STORE)
        cycles =
            fmax(cycles, gpu->sm.warp_width * (WORD_BYTES + fmax(op->access.bytes, WORD_BYTES)) /
                             gpu->shared.store_bytes_per_cycle);
    if (instruction->op_class == OP_ATOMIC && instruction->atomic == ATOMIC_ON_FLOATS &&
        op->access.bytes <= WORD_BYTES)
        cycles = fmax(cycles, count_bits(op->access.mask) * gpu->shared.fp32_atomic_cycles);
    return (Ticks)(cycles * TICKS_PER_CYCLE);
}

/* A swap fails if another has succeeded since its warp loaded the word. So however many warps try,
 * one succeeds in each round of the loop: a load, an addition, the swap, a test and a branch. */
static Cycle wait_for_cas_turn(const Gpu *gpu, Warp *warp, Cycle now) {
    Block *block = warp->block;
    uint64_t address = lane_address(&warp->op.access, highest_bit(warp->op.access.mask));
    Server *swaps = updates_of(block->swapped, G_N_ELEMENTS(block->swapped), address);
    unsigned addition =
        warp->op.access.bytes > WORD_BYTES ? gpu->fp64.latency_cycles : gpu->fp32.latency_cycles;
    unsigned round = 2 * gpu->shared.latency_cycles + addition + gpu->integer.latency_cycles +
                     gpu->sm.branch_latency_cycles;
    return serve(swaps, now, (Ticks)round * TICKS_PER_CYCLE) - now;
}

SharedAccess shared_memory_access(Sm *sm, Warp *warp, Cycle now) {
    const Gpu *gpu = sm->replay->gpu;
    const WarpOp *op = &warp->op;
    OpClass op_class = op->instruction->op_class;
    uint64_t passes = bank_passes(sm->replay, op);
    Ticks pass_ticks = (Ticks)gpu->shared.bank_cycles * TICKS_PER_CYCLE;
    Ticks work =
        passes * (op_class == OP_ATOMIC ? ticks_in(gpu->shared.atomic_cycles) : pass_ticks);
    if (!gpu->shared.skips_idle_lanes && op_class != OP_SHUFFLE)
        work += idle_passes(gpu, &op->access) * pass_ticks;
    Cycle latency =
        gpu->shared.latency_cycles + added_by_passes(passes, gpu->shared.pass_latency_cycles);
    if (is_in_cas_loop(op->instruction))
        latency += wait_for_cas_turn(gpu, warp, now);
    return (SharedAccess){MAX(work, least_work(gpu, op)), latency};
}

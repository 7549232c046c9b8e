/* Each scheduler has a matrix unit. What it cannot do falls to the vector pipelines beside it. */
#include "sim/core/async/async.h"

#include "sim/core/peaks.h"
#include "sim/core/stages.h"

static const PipelineUse ON_VECTOR_PIPELINE = {.pipe = OP_FP32, .resource = RESOURCE_MATRIX};

static double vector_cycles(const Replay *replay, OpClass op_class, double instructions) {
    return instructions * (double)replay->pipelines[op_class].work / TICKS_PER_CYCLE;
}

/* The FMAs that stand for a product take turns with the scheduler's other instructions. Those pass
 * at once, and delay the next product by as much as they took from the last. Returns the cycles. */
static double interleave_fmas(Replay *replay, Scheduler *scheduler, const MmaCost *cost) {
    OpClass vector = vector_class_of(cost->runs_as);
    const PipelineUse *use = &replay->pipelines[vector];
    double instructions =
        cost->vector_instructions / (vector == OP_FP32 && replay->gpu->fp32.paired ? 2 : 1);
    Ticks work = (Ticks)(instructions * (double)use->work);
    Ticks slots = (Ticks)(instructions * (double)replay->issue_ticks);
    Ticks *served = &scheduler->queues[use->pipe].served, own = MAX(work, slots);
    serve(&scheduler->queues[OP_MATRIX].pipeline, 0,
          MAX(work + *served, slots + scheduler->issued) - own);
    *served = scheduler->issued = 0;
    replay->counters->busy[use->resource] += work;
    replay->counters->busy[RESOURCE_ISSUE] += slots;
    return (double)own / TICKS_PER_CYCLE;
}

/* Operands are unpacked first, and then multiplied. Returns when the scheduler's part is done. */
static Cycle occupy(Replay *replay, Scheduler *scheduler, const Mma *mma, const MmaCost *cost,
                    Cycle now) {
    const Gpu *gpu = replay->gpu;
    double unpacking = vector_cycles(replay, OP_INTEGER, cost->unpack_instructions);
    double work =
        cost->on_vector_unit ? interleave_fmas(replay, scheduler, cost) : cost->unit_cycles;
    if (unpacking > 0)
        scheduler_hold(replay, scheduler, &replay->pipelines[OP_INTEGER], ticks_in(unpacking), now);
    if (!cost->on_vector_unit && format_bits(cost->runs_as) >= gpu->matrix.exclusive_bits)
        scheduler_hold(replay, scheduler, &ON_VECTOR_PIPELINE, ticks_in(work), now);
    else
        replay->counters->busy[RESOURCE_MATRIX] += ticks_in(cost->unit_cycles);
    if (cost->runs_as != mma->format)
        replay->counters->busy[RESOURCE_EMULATION] += ticks_in(unpacking + work);
    WarpQueue *queue = &scheduler->queues[OP_MATRIX];
    Cycle start =
        serve(&queue->pipeline, now, ticks_in(fmax(unpacking + work, cost->operand_cycles)));
    Ticks backlog =
        mma->issuer == MMA_BY_WARP ? 0 : (Ticks)gpu->matrix.queue_cycles * TICKS_PER_CYCLE;
    queue->pipeline_opens = MAX(queue->pipeline.free_at, backlog) - backlog;
    scheduler->choice = NULL;
    return start + whole_cycles(unpacking + work + cost->latency_cycles);
}

static Cycle occupy_sm(Sm *sm, const Mma *mma, const MmaCost *cost, Cycle now) {
    Cycle done = 0;
    for (unsigned i = 0; i < sm->replay->gpu->sm.schedulers; i++) {
        Cycle part = occupy(sm->replay, &sm->schedulers[i], mma, cost, now);
        done = MAX(done, part);
    }
    sm->replay->counters->busy[RESOURCE_SHARED] += ticks_in(cost->operand_cycles);
    return done;
}

static Cycle start_product(Sm *sm, Warp *warp, const Mma *mma, const MmaCost *cost, Cycle now) {
    Replay *replay = sm->replay;
    if (mma->issuer <= MMA_BY_GROUP) {
        replay->counters->busy[RESOURCE_SHARED] +=
            ticks_in(cost->operand_cycles * replay->gpu->sm.warp_width / WARP_GROUP_THREADS);
        return occupy(replay, &sm->schedulers[warp->scheduler], mma, cost, now);
    }
    Cycle done = occupy_sm(sm, mma, cost, now);
    const Block *block = warp->block;
    if (mma->issuer == MMA_BY_PAIR && block->cluster) {
        Cycle other = occupy_sm(block->cluster->blocks[block->rank ^ 1U]->sm, mma, cost, now);
        done = MAX(done, other);
    }
    return done;
}

static bool is_in_whole_group(const Replay *replay, const Warp *warp) {
    uint64_t thread = (uint64_t)(warp - warp->block->warps) * replay->gpu->sm.warp_width;
    return round_up(thread + 1, WARP_GROUP_THREADS) <= replay->source->needs.threads ||
           warp_fault(warp, "runs wgmma outside a whole group of %d threads; enlarge the block",
                      WARP_GROUP_THREADS);
}

/* Two products side by side are one of twice the width, which needs less padding. */
static Mma product_of_wave(const Warp *warp) {
    Mma mma = warp->op.instruction->mma;
    uint64_t lanes = warp->op.access.mask;
    if (mma.is_for_each_32_lanes && (uint32_t)lanes && lanes >> 32U)
        *(mma.n <= mma.m ? &mma.n : &mma.m) *= 2;
    return mma;
}

static void count_product(Replay *replay, const Mma *mma, double flops) {
    ProductTally *tally =
        &replay->products[mma->format * MMA_VARIANTS + 2 * mma->is_sparse + mma->sums_halves];
    *tally = (ProductTally){*mma, tally->flops + flops};
    replay->counters->matrix_flops += (uint64_t)flops;
}

Cycle matrix_execute(Sm *sm, Warp *warp, Cycle now) {
    Replay *replay = sm->replay;
    const Instruction *instruction = warp->op.instruction;
    const Mma whole = product_of_wave(warp), *mma = &whole;
    if ((instruction->async == ASYNC_TMEM_ACCESS && !tmem_check(warp)) ||
        (mma->issuer == MMA_BY_GROUP && !is_in_whole_group(replay, warp)))
        return now;
    MmaCost cost = mma_cost(replay->gpu, mma);
    if (warp->op.access.mask)
        count_product(replay, mma, cost.flops);
    replay->has_narrow_products |= cost.runs_as > FORMAT_FP32;
    Cycle done = start_product(sm, warp, mma, &cost, now);
    if (mma->issuer == MMA_BY_WARP)
        return done;
    group_report(warp, QUEUE_PRODUCTS, group_join(warp, QUEUE_PRODUCTS), done);
    if (instruction->async == ASYNC_COMMIT)
        group_commit(warp, QUEUE_PRODUCTS);
    warp->last_access = MAX(warp->last_access, stamp_of(done, STALL_ASYNC, instruction->site));
    return now;
}

void matrix_summarise(const Replay *replay, const Gpu *whole, KernelResult *result) {
    const ProductTally *most = replay->products;
    double flops = 0, seconds_at_peak = 0;
    for (size_t i = 0; i < G_N_ELEMENTS(replay->products); i++) {
        const ProductTally *tally = &replay->products[i];
        if (tally->flops == 0)
            continue;
        most = tally->flops > most->flops ? tally : most;
        flops += tally->flops;
        seconds_at_peak += tally->flops / matrix_peak_flops(whole, tally->latest);
    }
    if (flops == 0)
        return;
    result->product = most->latest;
    result->is_emulated = mma_cost(replay->gpu, &most->latest).runs_as != most->latest.format;
    result->matrix_peak_flops = flops / seconds_at_peak;
}

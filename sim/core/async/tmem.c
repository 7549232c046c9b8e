/* Tensor memory: columns of 128 words, which the blocks of an SM take and give back. */
#include "sim/core/async/async.h"

static unsigned columns_of(const Gpu *gpu) {
    return gpu->matrix.tmem_kib * 1024 / (TMEM_LANES * WORD_BYTES);
}

Cycle tmem_allocate(Sm *sm, Warp *warp, Cycle now) {
    const Gpu *gpu = sm->replay->gpu;
    unsigned wanted = warp->op.async->amount;
    if (gpu->matrix.tmem_kib && sm->tmem_columns + wanted > columns_of(gpu))
        return NEVER;
    sm->tmem_columns += wanted;
    AsyncBlock *block = async_of_block(warp->block);
    block->tmem_columns += wanted;
    block->tmem_taker = warp;
    block->tmem_site = warp->op.instruction->site;
    return now + gpu->shared.latency_cycles; /* the address comes back through shared memory */
}

void tmem_release(Sm *sm, Warp *warp, Cycle now) {
    AsyncBlock *block = async_of_block(warp->block);
    if (block->tmem_columns == 0)
        warp_fault(warp, "frees tensor memory that its block does not hold; free it only once");
    unsigned named = warp->op.async->amount;
    unsigned freed = named ? MIN(named, block->tmem_columns) : block->tmem_columns;
    sm->tmem_columns -= freed;
    block->tmem_columns -= freed;
    for (unsigned i = 0; i < sm->replay->occupancy.blocks_per_sm; i++)
        async_retry(&sm->blocks[i], now);
}

bool tmem_check(Warp *warp) {
    const AsyncOperands *operands = warp->op.async;
    Block *own = warp->block, *block = own;
    unsigned end = operands->column + operands->amount;
    if (warp->op.instruction->mma.issuer == MMA_BY_PAIR && end <= async_of_block(own)->tmem_columns)
        block = own->cluster->blocks[own->rank ^ 1U];
    unsigned held = async_of_block(block)->tmem_columns;
    return end <= held ||
           warp_fault(warp,
                      "uses columns %u to %u of tensor memory, of which %s holds %u; call "
                      "tmem_alloc for enough, and a barrier after it",
                      operands->column, end - 1,
                      block == own ? "its block" : "the pair's other block", held);
}

void tmem_check_freed(const Block *block) {
    if (block->async && block->async->tmem_columns)
        warp_fault_at(block->async->tmem_taker, block->async->tmem_site,
                      "takes tensor memory that is never freed; call tmem_free before the end");
}

/* Each scheduler reaches its own quarter of the lanes. */
Cycle tmem_transfer(Sm *sm, Warp *warp, Cycle now) {
    const Gpu *gpu = sm->replay->gpu;
    if (!tmem_check(warp) || !gpu->matrix.tmem_kib)
        return now;
    double bytes = (double)warp->op.async->amount * gpu->sm.warp_width * WORD_BYTES;
    Server *port = &sm->schedulers[warp->scheduler].tmem_port;
    serve(port, now, ticks_in(bytes * gpu->sm.schedulers / gpu->matrix.tmem_bytes_per_cycle));
    return server_ready(port) + gpu->matrix.tmem_latency_cycles;
}

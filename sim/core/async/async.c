#include "sim/core/async/async.h"

#include "sim/core/warp_step.h"

#include <inttypes.h>

/* Most kernels have no use for this state, so it is made on first use. */
AsyncWarp *async_of_warp(Warp *warp) {
    if (!warp->async)
        warp->async = ARENA_NEW(&warp->block->sm->replay->arena, AsyncWarp, 1);
    return warp->async;
}

AsyncBlock *async_of_block(Block *block) {
    if (!block->async)
        block->async = ARENA_NEW(&block->sm->replay->arena, AsyncBlock, 1);
    return block->async;
}

void async_block_starts(Block *block, unsigned warps) {
    if (block->async) {
        block->async->barrier_count = 0;
        block->async->spare_registers = 0;
    }
    for (unsigned i = 0; i < warps; i++)
        if (block->warps[i].async)
            *block->warps[i].async = (AsyncWarp){0};
}

bool warp_fault_at(const Warp *warp, uint32_t site, const char *cause) {
    KernelSource *source = warp->block->sm->replay->source;
    g_auto(SiteName) name = source->methods->name_site(source, site);
    return fail(&source->error, "%s, %s: warp %td of block %" PRIu64 " %s", source->origin,
                name.where, warp - warp->block->warps, warp->block->stream->index, cause);
}

bool warp_fault(const Warp *warp, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *cause = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    return warp_fault_at(warp, warp->op.instruction->site, cause);
}

/* Without the hardware, an arrival is an atomic and a wait is a loop of loads. */
static Cycle barrier_latency(const Gpu *gpu) {
    return gpu->async.barriers ? gpu->async.barrier_latency_cycles : 2 * gpu->shared.latency_cycles;
}

static Cycle pass_phase(const AsyncBarrier *barrier, uint32_t *seen, Cycle latency, Cycle now) {
    if (barrier->phases == *seen)
        return NEVER;
    ++*seen;
    return MAX(barrier->flipped, now) + latency;
}

/* They are held in eights. */
static int registers_wanted(const Warp *warp) {
    const KernelSource *source = warp->block->sm->replay->source;
    return (int)warp->op.async->amount - (int)round_up(source->needs.registers, 8) -
           warp->async->added_registers;
}

static Cycle trade_registers(Sm *sm, Warp *warp, Cycle now) {
    AsyncWarp *own = async_of_warp(warp);
    AsyncBlock *block = async_of_block(warp->block);
    int wanted = sm->replay->gpu->async.trades_registers ? registers_wanted(warp) : 0;
    if (wanted > block->spare_registers)
        return NEVER;
    block->spare_registers -= wanted;
    own->added_registers += wanted;
    return now;
}

/* When the warp can go on past its operation, or NEVER. `now` is no later than that. */
static Cycle try_to_pass(Sm *sm, Warp *warp, Cycle now) {
    const Gpu *gpu = sm->replay->gpu;
    const Instruction *instruction = warp->op.instruction;
    Block *block = warp->block;
    Cycle issued = warp->earliest - gpu->sm.warp_issue_cycles;
    switch (instruction->async) {
    case ASYNC_WAIT_GROUPS: return groups_ready(warp, instruction->queue, warp->op.async->amount);
    case ASYNC_WAIT_PHASE:
        return pass_phase(barrier_of(warp), phase_seen(warp), barrier_latency(gpu), issued);
    case ASYNC_WAIT_OWN_PHASE:
        return pass_phase(barrier_of(warp), &(uint32_t){*phase_seen(warp)}, barrier_latency(gpu),
                          issued);
    case ASYNC_WAIT_PARITY: {
        const AsyncBarrier *barrier = barrier_of(warp);
        uint32_t awaited = (barrier->phases & ~1U) | warp->op.async->amount;
        return pass_phase(barrier, &awaited, barrier_latency(gpu), issued);
    }
    case ASYNC_CLUSTER_SYNC:
        return pass_phase(&block->cluster->barrier, &async_of_warp(warp)->cluster_phases_seen,
                          gpu->sm.barrier_latency_cycles + cluster_hop_cycles(gpu), issued);
    case ASYNC_SET_REGISTERS: return trade_registers(sm, warp, now);
    default: return tmem_allocate(sm, warp, now);
    }
}

static bool resume_if_ready(Sm *sm, Warp *warp, Cycle now) {
    Cycle ready = try_to_pass(sm, warp, now);
    if (ready == NEVER)
        return false;
    const Instruction *instruction = warp->op.instruction;
    warp_resume(sm, warp,
                stamp_of(MAX(ready, now),
                         instruction->async == ASYNC_CLUSTER_SYNC ? STALL_BARRIER : STALL_ASYNC,
                         instruction->site));
    return true;
}

/* The caller may be running another SM, so this one is woken. */
void async_retry(Block *block, Cycle now) {
    Sm *sm = block->sm;
    for (Warp *warp = block->warps; warp < block->warps + sm->replay->occupancy.warps_per_block;
         warp++)
        if (warp->state == WARP_AT_WAIT && resume_if_ready(sm, warp, now))
            sm_wake_by(sm, MAX(now, sm->schedulers[warp->scheduler].wake));
}

static Cycle products_end(Warp *warp, Cycle now) {
    const GroupQueue *products = &async_of_warp(warp)->queues[QUEUE_PRODUCTS];
    return MAX(products->ring[products->open % GROUP_RING].ready, now);
}

static void start_waiting(Sm *sm, Warp *warp, Cycle now) {
    AsyncKind kind = warp->op.instruction->async;
    warp->state = WARP_AT_WAIT;
    if (kind == ASYNC_CLUSTER_SYNC)
        cluster_arrive(warp->block, 1, now);
    else if (resume_if_ready(sm, warp, now) && kind == ASYNC_SET_REGISTERS)
        async_retry(warp->block, now);
}

void async_execute(Sm *sm, Warp *warp, Cycle now) {
    const Instruction *instruction = warp->op.instruction;
    const AsyncOperands *operands = warp->op.async;
    Cycle next = 0;
    switch (instruction->async) {
    case ASYNC_BULK_LOAD:
    case ASYNC_BULK_STORE: next = bulk_start(sm, warp, now); break;
    case ASYNC_COMMIT: group_commit(warp, instruction->queue); break;
    case ASYNC_ARRIVE: {
        unsigned lanes = count_bits(warp->op.access.mask);
        barrier_report(warp, operands, lanes, (int64_t)lanes * operands->amount, now);
        break;
    }
    case ASYNC_ARRIVE_LATER: barrier_report(warp, operands, 1, 0, products_end(warp, now)); break;
    case ASYNC_INIT_BARRIER: barrier_initialise(warp); break;
    case ASYNC_REPORT: barrier_take_report(warp, now); break;
    case ASYNC_REPORT_COPIES: group_hold_phase(warp, now); break;
    case ASYNC_SLEEP:
        warp_resume(sm, warp, stamp_of(now + operands->amount, STALL_ASYNC, instruction->site));
        return;
    case ASYNC_TMEM_FREE: tmem_release(sm, warp, now); break;
    case ASYNC_TMEM_ACCESS:
        warp_set_results(warp, instruction,
                         stamp_of(tmem_transfer(sm, warp, now), STALL_ON_CHIP, instruction->site));
        break;
    default: start_waiting(sm, warp, now); return;
    }
    warp_resume(sm, warp, stamp_of(next, STALL_LOAD_STORE, instruction->site));
}

void async_access_done(Sm *sm, const Access *access) {
    AsyncKind kind = access->instruction->async;
    if (kind == ASYNC_COPY)
        group_report(access->warp, QUEUE_COPIES, access->ticket, access->ready);
    else if (kind != ASYNC_REMOTE)
        bulk_done(sm, access->ticket, access->ready);
    Warp *warp = access->warp;
    if (warp->state == WARP_AT_WAIT && warp->op.instruction->async == ASYNC_WAIT_GROUPS)
        resume_if_ready(sm, warp, 0);
}

char *async_wait_in_words(Warp *warp) {
    const AsyncOperands *operands = warp->op.async;
    switch (warp->op.instruction->async) {
    case ASYNC_WAIT_PHASE:
    case ASYNC_WAIT_PARITY:
    case ASYNC_WAIT_OWN_PHASE: {
        const AsyncBarrier *barrier = barrier_of(warp);
        return g_strdup_printf(
            "phase %u of an mbarrier, which has %u of %u arrivals and %" PRId64 " bytes %s",
            barrier->phases + 1, barrier->arrived,
            operands->arrivals == AS_INITIALISED ? barrier->expected : operands->arrivals,
            ABS(barrier->bytes), barrier->bytes < 0 ? "too many" : "to come");
    }
    case ASYNC_CLUSTER_SYNC: return g_strdup("the other warps of the cluster");
    case ASYNC_SET_REGISTERS:
        return g_strdup_printf("%d more registers, of which other warps have given up %d",
                               registers_wanted(warp), warp->block->async->spare_registers);
    default: return g_strdup_printf("%u free columns of tensor memory", operands->amount);
    }
}

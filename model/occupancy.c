#include "model/occupancy.h"

#include "model/support/bits.h"

#include <inttypes.h>

const char *limiter_name(Limiter limiter) {
    static const char *const NAMES[] = {"threads", "blocks", "registers", "shared_memory",
                                        "kernel"};
    return NAMES[limiter];
}

/* Registers per lane in one scheduler's part of the file. A warp must fit in one part. */
static uint64_t registers_per_part(const Gpu *gpu) {
    return (uint64_t)gpu->sm.register_file_kib * 1024 / 4 / gpu->sm.schedulers / gpu->sm.warp_width;
}

unsigned occupancy_register_limit(const Gpu *gpu, unsigned threads) {
    uint64_t warps_per_part = divide_up(divide_up(threads, gpu->sm.warp_width), gpu->sm.schedulers);
    uint64_t units = registers_per_part(gpu) / warps_per_part / gpu->sm.register_unit;
    return (unsigned)MIN(units * gpu->sm.register_unit, gpu->sm.max_registers);
}

static uint64_t blocks_by_registers(const Gpu *gpu, unsigned registers, unsigned warps) {
    if (registers > gpu->sm.max_registers)
        return 0;
    uint64_t per_warp = round_up(MAX(registers, 1), gpu->sm.register_unit);
    return registers_per_part(gpu) / per_warp * gpu->sm.schedulers / warps;
}

static uint64_t shared_capacity(const Gpu *gpu) {
    unsigned kib = gpu->shared.size_kib;
    return (uint64_t)(gpu->l1.unified ? MIN(kib, gpu->l1.size_kib) : kib) * 1024;
}

static uint64_t shared_allocation(const Gpu *gpu, const BlockNeeds *block) {
    uint64_t reserved = shared_capacity(gpu) ? gpu->shared.reserved_bytes : 0;
    return round_up(block->shared_bytes + reserved, gpu->shared.unit_bytes);
}

static uint64_t blocks_by_shared_memory(const Gpu *gpu, const BlockNeeds *block) {
    if (block->shared_bytes > (uint64_t)gpu->shared.max_block_kib * 1024)
        return 0;
    uint64_t allocation = shared_allocation(gpu, block);
    return allocation ? shared_capacity(gpu) / allocation : UINT64_MAX;
}

/* The driver takes the smallest carve-out that costs no occupancy. A separate LDS lends nothing. */
static uint64_t l1_bytes_beside(const Gpu *gpu, uint64_t shared_bytes) {
    uint64_t carveout = gpu->l1.unified ? shared_capacity(gpu) : 0;
    for (unsigned i = 0; i < gpu->shared.carveouts_kib.count; i++) {
        uint64_t step = (uint64_t)gpu->shared.carveouts_kib.items[i] * 1024;
        if (step >= shared_bytes)
            carveout = MIN(carveout, step);
    }
    uint64_t taken = carveout + (uint64_t)(gpu->l1.reserved_kib * 1024);
    uint64_t array = (uint64_t)gpu->l1.size_kib * 1024;
    return array > taken ? array - taken : 0;
}

Occupancy occupancy_of(const Gpu *gpu, const BlockNeeds *block) {
    Occupancy result = {.warps_per_block = (unsigned)divide_up(block->threads, gpu->sm.warp_width),
                        .warp_slots = gpu->sm.max_threads / gpu->sm.warp_width};
    bool too_wide = block->threads > gpu->sm.max_block_threads;
    uint64_t limits[LIMITER_COUNT] = {
        [LIMITER_THREADS] = too_wide ? 0 : result.warp_slots / result.warps_per_block,
        [LIMITER_BLOCKS] = gpu->sm.max_blocks,
        [LIMITER_REGISTERS] = blocks_by_registers(gpu, block->registers, result.warps_per_block),
        [LIMITER_SHARED_MEMORY] = blocks_by_shared_memory(gpu, block),
        [LIMITER_KERNEL] = block->max_resident ? block->max_resident : UINT64_MAX};
    for (Limiter limiter = 0; limiter < LIMITER_COUNT; limiter++)
        if (limits[limiter] < limits[result.limiter])
            result.limiter = limiter;
    result.blocks_per_sm = (unsigned)limits[result.limiter];
    result.l1_bytes = l1_bytes_beside(gpu, result.blocks_per_sm * shared_allocation(gpu, block));
    return result;
}

bool occupancy_check_launch(const Gpu *gpu, const BlockNeeds *block, GError **error) {
    Occupancy occupancy = occupancy_of(gpu, block);
    if (occupancy.blocks_per_sm > 0)
        return true;
    if (occupancy.limiter == LIMITER_THREADS)
        return fail(error, "a block of %u threads exceeds the limit of %u; use smaller blocks",
                    block->threads, MIN(gpu->sm.max_block_threads, gpu->sm.max_threads));
    if (occupancy.limiter == LIMITER_REGISTERS)
        return fail(error,
                    "%u registers per thread exceed the limit of %u for a block of %u threads; use "
                    "fewer registers or smaller blocks",
                    block->registers, occupancy_register_limit(gpu, block->threads),
                    block->threads);
    uint64_t usable = shared_capacity(gpu) - MIN(shared_capacity(gpu), gpu->shared.reserved_bytes);
    return fail(error,
                "a block needs %" PRIu64 " bytes of shared memory (LDS), and the limit is %" PRIu64
                "; use smaller tiles",
                block->shared_bytes, MIN(usable, (uint64_t)gpu->shared.max_block_kib * 1024));
}

/* Jumps over blocks and loop trips, for sampling. */
#include "traces/simt/executor.h"

static void seek_block(KernelSource *source, uint64_t index) {
    Launch *launch = (Launch *)source;
    if (index < launch->next_block) /* no block may find what it stored when it was last run */
        g_clear_pointer(&launch->stored, g_hash_table_unref);
    launch->next_block = index;
}

static bool is_inside(const Warp *warp, const CountedLoop *loop) {
    return warp->path.mask && warp->path.pc >= loop->head && warp->path.pc <= loop->latch;
}

static uint64_t trips_left(const void *stream, unsigned number) {
    const Warp *warp = stream;
    const Program *program = warp->launch->program;
    const CountedLoop *loop = &program->loops[number];
    if (!is_inside(warp, loop))
        return 0;
    const Step *count = program_step(program, loop->count);
    const Lanes *limits = operand_of(warp, program_step(program, loop->compare), 1);
    int64_t counter = operand_of(warp, count, 0)->base, stride = operand_of(warp, count, 2)->base;
    int64_t limit = INT64_MIN;
    FOR_EACH_BIT (lane, lanes_are_uniform(limits) ? 1 : warp->path.mask)
        limit = MAX(limit, lanes_at(&warp->launch->pool, limits, lane));
    if (stride <= 0 || limit <= counter)
        return 0;
    uint64_t trips = divide_up((uint64_t)(limit - counter), (uint64_t)stride) - 1;
    return trips - MIN(trips, warp->skipped_trips[loop->info.depth]);
}

static void skip_trips(void *stream, unsigned number, uint64_t trips) {
    Warp *warp = stream;
    warp->skipped_trips[warp->launch->program->loops[number].info.depth] += trips;
}

static void run_trip(void *stream, unsigned number, OpVisitor visit, void *context) {
    Warp *warp = stream;
    const CountedLoop *loop = &warp->launch->program->loops[number];
    unsigned start = warp->path.pc;
    Lanes held_addresses = warp->addresses;
    warp->addresses = (Lanes){0};
    AsyncOperands held_operands = warp->async;
    WarpOp op;
    for (bool has_turned = false;
         is_inside(warp, loop) && !(has_turned && warp->path.pc >= start);) {
        if (!executor_next(warp, &op))
            break;
        has_turned |= op.instruction->loop == number;
        visit(context, &op);
    }
    lanes_release(&warp->launch->pool, &warp->addresses);
    warp->addresses = held_addresses;
    warp->async = held_operands;
}

const SkipMethods PROGRAM_SKIPPING = {seek_block, trips_left, skip_trips, run_trip};

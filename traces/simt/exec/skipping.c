#include "traces/simt/exec/skipping.h"

static bool is_inside(const Warp *warp, const CountedLoop *loop) {
    return warp->path.mask && warp->path.pc >= loop->head && warp->path.pc <= loop->latch;
}

uint64_t executor_trips_left(const void *stream, unsigned number) {
    const Warp *warp = stream;
    const Program *program = warp->launch->program;
    const CountedLoop *loop = &program->loops[number];
    if (!is_inside(warp, loop))
        return 0;
    const Step *count = program_step(program, loop->head);
    uint64_t lane = lowest_bit(warp->path.mask);
    int64_t trip = lane_value(warp, count, TRIP_NUMBER, lane);
    int64_t last = lane_value(warp, count, TRIP_END, lane);
    uint64_t trips = last > trip ? (uint64_t)last - (uint64_t)trip - 1 : 0;
    return trips - MIN(trips, warp->skipped_trips[loop->info.depth]);
}

void executor_skip_trips(void *stream, unsigned number, uint64_t trips) {
    Warp *warp = stream;
    warp->skipped_trips[warp->launch->program->loops[number].info.depth] += trips;
}

void executor_run_trip(void *stream, unsigned number, OpVisitor visit, void *context) {
    Warp *warp = stream;
    const CountedLoop *loop = &warp->launch->program->loops[number];
    unsigned start = warp->path.pc;
    int64_t *held_addresses = g_steal_pointer(&warp->addresses);
    AsyncOperands held_operands = warp->async;
    WarpOp op;
    for (bool has_turned = false;
         is_inside(warp, loop) && !(has_turned && warp->path.pc >= start);) {
        if (!executor_next(warp, &op))
            break;
        has_turned |= op.instruction->loop == number;
        visit(context, &op);
    }
    lanes_release(&warp->launch->pool, &(Lanes){.lanes = warp->addresses});
    warp->addresses = held_addresses;
    warp->async = held_operands;
}

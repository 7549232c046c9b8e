/* The order in which a warp's lanes go through the steps: branches, barriers and loops. */
#include "traces/simt/exec/access.h"

#include <limits.h>

static void park(Warp *warp, Path path) {
    if (!warp->parked)
        warp->parked = g_array_new(false, false, sizeof(Path));
    unsigned place = warp->parked->len;
    while (place > 0 && g_array_index(warp->parked, Path, place - 1).pc < path.pc)
        place--;
    if (place > 0 && g_array_index(warp->parked, Path, place - 1).pc == path.pc)
        g_array_index(warp->parked, Path, place - 1).mask |= path.mask;
    else
        g_array_insert_val(warp->parked, place, path);
}

static unsigned earliest_parked(const Warp *warp) {
    const GArray *parked = warp->parked;
    return parked && parked->len ? g_array_index(parked, Path, parked->len - 1).pc : UINT_MAX;
}

/* The path that comes first in the program runs first, which register allocation relies on. */
static void diverge(Warp *warp, const Step *step, uint64_t taken) {
    Path *path = &warp->path;
    Path jumping = {.pc = step->target, .mask = taken};
    Path staying = {.pc = path->pc, .mask = path->mask & ~taken};
    Path first = jumping.pc < staying.pc ? jumping : staying;
    Path second = jumping.pc < staying.pc ? staying : jumping;
    park(warp, second);
    *path = (Path){first.pc, MIN(path->join, second.pc), first.mask};
}

void serve_lanes(Warp *warp, uint64_t lanes, WarpOp *op) {
    Path *path = &warp->path;
    op->access.mask = lanes;
    if (lanes == path->mask)
        return;
    park(warp, (Path){.pc = path->pc, .mask = lanes});
    *path = (Path){path->pc - 1, MIN(path->join, path->pc), path->mask & ~lanes};
}

bool spend_patience(Launch *launch, uint64_t steps) {
    launch->patience -= (int64_t)steps;
    for (unsigned i = 0; launch->patience < 0 && i < launch->memory->program->arrays->len; i++)
        if (is_shared_between_blocks(program_array(launch->memory->program, i)) &&
            !region_is_untouched(launch->memory->homes[i].region))
            launch->patience = INT64_MAX;
    return launch->patience >= 0;
}

static uint64_t lanes_that_jump(const Step *step, uint64_t lanes, uint64_t holds, uint64_t taken) {
    if (step->jumping == JUMPS_WITH_ITS_LANES || step->instruction.loop)
        return taken;
    return (step->jumping == JUMPS_IF_ANY_HOLDS ? lanes & holds : !(lanes & ~holds)) ? lanes : 0;
}

/* From Volta on, lanes that spin on a lock let those of their warp that hold it go ahead, as far as
 * the step that gives it back. */
static void yield_to_holders(Warp *warp, const Step *branch) {
    const Program *program = warp->launch->program;
    unsigned after = (unsigned)(branch - program_step(program, 0)) + 1;
    while (program_step(program, after - 1)->role != ROLE_UNLOCK)
        after++;
    if (warp->yielded.mask || earliest_parked(warp) >= after)
        return;
    warp->yielded = (Path){warp->path.pc, after, warp->path.mask};
    warp->path.mask = 0;
    warp->is_out_of_step = true;
}

static bool run_branch(Warp *warp, const Step *step, WarpOp *op) {
    Launch *launch = warp->launch;
    if (scope_is_cancelled(launch->scope))
        return check_not_cancelled(launch->scope, &launch->source.error);
    uint64_t holds = lanes_nonzero(&launch->pool, operand_of(warp, step, 0));
    uint64_t taken = warp->path.mask & (step->code == CODE_BRANCH_IF ? holds : ~holds);
    if (step->target < warp->path.pc &&
        !(watch_loop(warp, step, taken) && spend_patience(launch, warp->path.pc - step->target)))
        return false;
    op->access.mask = lanes_that_jump(step, warp->path.mask, holds, taken);
    if (step->is_predicated)
        op->instruction = NULL;
    if (taken == warp->path.mask && step->is_predicated && step->timed &&
        warp->path.join >= step->target)
        warp->idle_until = step->target > warp->path.pc ? step->target : 0;
    else if (taken == warp->path.mask)
        warp->path.pc = step->target;
    else if (taken)
        diverge(warp, step, taken);
    if (step->role == ROLE_LOCK && taken)
        yield_to_holders(warp, step);
    return true;
}

/* A lane whose last trip would be left out only goes as far as that one. */
static Lanes trips_to_skip(Warp *warp, const Step *step, int64_t skipped) {
    LanePool *pool = &warp->launch->pool;
    Lanes trips = lanes_take(pool);
    bool are_all_alike = true;
    for (unsigned lane = 0; lane < pool->width; lane++) {
        int64_t spare = multiply_add(lane_value(warp, step, TRIP_NUMBER, lane) + 1, -1,
                                     lane_value(warp, step, TRIP_LAST, lane));
        trips.lanes[lane] = CLAMP(spare, 0, skipped);
        are_all_alike &= spare >= skipped || !(warp->path.mask >> lane & 1U);
    }
    warp->is_out_of_step |= !are_all_alike;
    if (are_all_alike)
        lanes_release(pool, &trips);
    return are_all_alike ? lanes_uniform(skipped) : trips;
}

static bool is_rough_enough(const Launch *launch, const Step *count, int64_t trip) {
    return trip > 0 && trip == launch->most_rough_trips &&
           launch->program->loops[count->instruction.loop].feeds_retry;
}

/* Starts a trip of a counted loop. The branch after it leads round the steps that advance the
 * loop's inductions past the trips that were left out. */
static bool run_trip_count(Warp *warp, const Step *step, G_GNUC_UNUSED WarpOp *op) {
    const Lanes *last = operand_of(warp, step, TRIP_LAST);
    int64_t end = lanes_are_uniform(last) ? last->base
                                          : lanes_most(&warp->launch->pool, last, warp->path.mask);
    int64_t skipped = (int64_t)warp->skipped_trips[step->counted_depth - 1];
    int64_t trip = lane_value(warp, step, TRIP_NUMBER, lowest_bit(warp->path.mask)) + 1;
    if (is_rough_enough(warp->launch, step, trip))
        skipped = MAX(end - trip, 0);
    trip += skipped;
    warp->skipped_trips[step->counted_depth - 1] = 0;
    if (skipped || step[1].code != CODE_BRANCH_UNLESS ||
        step[1].operands[0] != step->results[TRIPS_SKIPPED])
        set_result(warp, step, TRIPS_SKIPPED, trips_to_skip(warp, step, skipped));
    else
        warp->path.pc = step[1].target;
    set_result(warp, step, TRIP_NUMBER, lanes_uniform(trip));
    set_result(warp, step, TRIP_END, lanes_uniform(end));
    return trip <= end || count_unbounded_trip(warp, step); /* it has missed its end */
}

static bool run_exit(Warp *warp, G_GNUC_UNUSED const Step *step, G_GNUC_UNUSED WarpOp *op) {
    warp->alive &= ~warp->path.mask;
    warp->path.mask = 0;
    note_progress(warp->launch);
    return true;
}

/* `steps_on` is 1 to let them through, and 0 to have them come to it again. */
static void release_from_barrier(Warp *warp, unsigned steps_on) {
    for (unsigned i = 0; warp->at_barrier && i < warp->at_barrier->len; i++) {
        Path path = g_array_index(warp->at_barrier, Path, i);
        path.pc += steps_on;
        park(warp, path);
        warp->path.join = MIN(warp->path.join, path.pc);
    }
    if (warp->at_barrier)
        g_array_set_size(warp->at_barrier, 0);
}

/* A barrier waits for threads, whichever way they come. The warp arrives once, with its last lanes.
 */
static bool run_barrier(Warp *warp, G_GNUC_UNUSED const Step *step, WarpOp *op) {
    if (earliest_parked(warp) >= warp->launch->program->barrier_reach) {
        release_from_barrier(warp, 1);
        return true;
    }
    if (!warp->at_barrier)
        warp->at_barrier = g_array_new(false, false, sizeof(Path));
    g_array_append_vals(warp->at_barrier, &(Path){.pc = warp->path.pc - 1, .mask = warp->path.mask},
                        1);
    warp->path.mask = 0;
    warp->is_out_of_step = true;
    op->instruction = NULL;
    return true;
}

static StepAction action_for(const Step *step) {
    if (!step->computed)
        return step_is_memory(step) ? step->action : NULL;
    if (step->action)
        return step->action;
    if (step->counted_depth)
        return run_trip_count;
    switch (step->code) {
    case CODE_BARRIER: return step_is_block_barrier(step) ? run_barrier : NULL;
    case CODE_BRANCH_IF:
    case CODE_BRANCH_UNLESS: return run_branch;
    case CODE_EXIT: return run_exit;
    default: return arithmetic_action(step);
    }
}

void choose_actions(Program *program) {
    FOR_EACH_STEP (step, program) {
        step->action = action_for(step);
        step->is_unkept |= step->is_costly && step_writes_memory(step) && !step->computed &&
                           program_array(program, step->array)->space == SPACE_GLOBAL;
    }
}

/* Moves on to the earliest path, with all lanes that wait there. False when none is left. */
static bool change_path(Warp *warp) {
    if (warp->path.mask)
        park(warp, warp->path);
    if (!warp->parked)
        return false;
    GArray *parked = warp->parked;
    if (warp->yielded.mask && earliest_parked(warp) >= warp->yielded.join) {
        park(warp, warp->yielded);
        warp->yielded.mask = 0;
    }
    if (parked->len == 0)
        release_from_barrier(warp, 0); /* the lanes that they waited for have ended */
    if (parked->len == 0)
        return false;
    warp->path = g_array_index(parked, Path, parked->len - 1);
    g_array_set_size(parked, parked->len - 1);
    warp->path.join =
        MIN(earliest_parked(warp), warp->yielded.mask ? warp->yielded.join : UINT_MAX);
    return true;
}

static bool find_path(Warp *warp) {
    return (warp->path.pc < warp->path.join && warp->path.mask) || change_path(warp);
}

/* Returns whether the step is an instruction. */
static bool pass_idly(Warp *warp, const Step *step, WarpOp *op) {
    if (warp->path.pc == warp->idle_until)
        warp->idle_until = 0;
    op->access = (WarpAccess){0};
    op->space = step_is_memory(step) ? program_array(warp->launch->program, step->array)->space
                                     : SPACE_GLOBAL;
    return step->timed && !step->is_predicated;
}

G_GNUC_NO_INLINE static bool execute_to_next_op(Warp *warp, WarpOp *op) {
    const Step *steps = program_step(warp->launch->program, 0);
    op->upcoming = warp->values;
    while (find_path(warp)) {
        const Step *step = &steps[warp->path.pc++];
        warp->launch->steps++;
        op->instruction = &step->instruction;
        op->access.mask = warp->path.mask;
        if (G_UNLIKELY(warp->idle_until)) {
            if (pass_idly(warp, step, op))
                return true;
            continue;
        }
        if (step->action && !step->action(warp, step, op))
            return false;
        if (step->timed && op->instruction)
            return true;
    }
    return false;
}

/* Most instructions give a value that nothing needs, and leave nothing to execute. */
bool executor_next(void *stream, WarpOp *op) {
    Warp *warp = stream;
    Path *path = &warp->path;
    if (path->pc >= path->join || !path->mask || warp->idle_until)
        return execute_to_next_op(warp, op);
    const Step *step = program_step(warp->launch->program, path->pc);
    if (step->action || !step->timed)
        return execute_to_next_op(warp, op);
    path->pc++;
    warp->launch->steps++;
    op->instruction = &step->instruction;
    op->upcoming = warp->values;
    op->access.mask = path->mask;
    return true;
}

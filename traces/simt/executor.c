#include "traces/simt/executor.h"

#include <inttypes.h>
#include <limits.h>

bool executor_fail(const Warp *warp, const Step *step, uint64_t lane, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *cause = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    Launch *launch = warp->launch;
    const OtherSite *other = program_other_site(launch->program, step->instruction.site);
    return fail_at(
        &launch->source.error, other ? other->path : launch->program->path,
        other ? other->line : step->instruction.site, "thread %" PRIu64 " of block %" PRIu64 " %s",
        (uint64_t)warp->number * launch->pool.width + lane, warp->block->stream.index, cause);
}

/* Positions outside the table give 0: they belong to inactive lanes, or fail the array's bounds. */
static Lanes look_up(LanePool *pool, const GArray *table, const Lanes *position) {
    Lanes result = lanes_take(pool);
    for (unsigned lane = 0; lane < pool->width; lane++) {
        uint64_t at = (uint64_t)lanes_at(pool, position, lane);
        result.lanes[lane] = at < table->len ? g_array_index(table, int32_t, at) : 0;
    }
    if (lanes_are_uniform(position))
        lanes_compact(pool, &result);
    return result;
}

/* A lane that names one outside the warp keeps its own value. */
static Lanes shuffle(LanePool *pool, const Lanes *value, const Lanes *from) {
    Lanes result = lanes_take(pool);
    for (unsigned lane = 0; lane < pool->width; lane++) {
        uint64_t source = (uint64_t)lanes_at(pool, from, lane);
        result.lanes[lane] = lanes_at(pool, value, source < pool->width ? source : lane);
    }
    return result;
}

/* Most index arithmetic is on formulas and sums, and needs none of the general machinery. */
static bool compute_quickly(Warp *warp, const Step *step) {
    const Lanes *a = operand_of(warp, step, 0), *b = operand_of(warp, step, 1),
                *c = operand_of(warp, step, 2);
    Lanes *result = &warp->values[step->results[0]];
    if (step->code > CODE_TANH || step->counted_depth || result->lanes || a->lanes || c->lanes ||
        !lanes_are_uniform(b) || (step->merges && warp->path.mask != warp->alive))
        return false;
    if (step->code == CODE_MULTIPLY_ADD || step->code == CODE_MOVE) {
        int64_t factor = step->code == CODE_MOVE ? 1 : b->base; /* a move adds zero */
        result->base = multiply_add(a->base, factor, c->base);
        result->lane_step = multiply_add(a->lane_step, factor, c->lane_step);
        result->row_step = multiply_add(a->row_step, factor, c->row_step);
    } else {
        bool may_fail = (step->code == CODE_DIVIDE || step->code == CODE_REMAINDER) && b->base == 0;
        if (may_fail || !lanes_are_uniform(a) || !lanes_are_uniform(c))
            return false;
        *result = lanes_uniform(evaluate(step->code, a->base, b->base, c->base));
    }
    if (step->wrap_bits)
        lanes_wrap(&warp->launch->pool, result, step->wrap_bits);
    return true;
}

static bool compute(Warp *warp, const Step *step) {
    Launch *launch = warp->launch;
    LanePool *pool = &launch->pool;
    const Lanes *a = operand_of(warp, step, 0), *b = operand_of(warp, step, 1);
    const Dim3 *block = &warp->block->position;
    Lanes result;
    switch (step->code) {
    case CODE_THREAD_INDEX:
        result = lanes_copy(pool, &launch->thread_index[warp->number][a->base]);
        break;
    case CODE_BLOCK_INDEX:
        result = lanes_uniform((int64_t)(uint64_t[]){block->x, block->y, block->z}[a->base]);
        break;
    case CODE_TABLE: result = look_up(pool, launch->program->tables->pdata[b->base], a); break;
    case CODE_SHUFFLE: result = shuffle(pool, a, b); break;
    case CODE_DIVIDE:
    case CODE_REMAINDER: {
        uint64_t by_zero = warp->path.mask & ~lanes_nonzero(pool, b);
        if (by_zero)
            return executor_fail(warp, step, lowest_bit(by_zero),
                                 "divides by zero; guard the division with 'if'");
    } /* fall through */
    default: result = lanes_evaluate(pool, step->code, a, b, operand_of(warp, step, 2));
    }
    if (step->counted_depth) {
        uint64_t *skipped = &warp->skipped_trips[step->counted_depth - 1];
        result.base = multiply_add((int64_t)*skipped, operand_of(warp, step, 2)->base, result.base);
        *skipped = 0;
    }
    set_result(warp, step, 0, result);
    return true;
}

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

bool count_unbounded_trip(Warp *warp, const Step *step) {
    if (++warp->unbounded_trips > ENDLESS_WARP_TRIPS)
        return executor_fail(warp, step, lowest_bit(warp->path.mask),
                             "is still in this loop after %d trips; check the loop's condition",
                             ENDLESS_WARP_TRIPS);
    return ++warp->launch->unbounded_trips <= ENDLESS_LOOP_TRIPS ||
           executor_fail(warp, step, lowest_bit(warp->path.mask),
                         "is still in this loop after %d trips in which no block has ended; "
                         "check the loop's condition",
                         ENDLESS_LOOP_TRIPS);
}

static bool branch(Warp *warp, const Step *step, WarpOp *op) {
    Launch *launch = warp->launch;
    if (step->is_unbounded && !count_unbounded_trip(warp, step))
        return false;
    uint64_t holds = lanes_nonzero(&launch->pool, operand_of(warp, step, 0));
    uint64_t taken = warp->path.mask & (step->code == CODE_BRANCH_IF ? holds : ~holds);
    if (taken == warp->path.mask)
        warp->path.pc = step->target;
    else if (taken)
        diverge(warp, step, taken);
    op->access.mask = taken;
    return true;
}

/* Moves on to the earliest path, with all lanes that wait there. False when none is left. */
static bool change_path(Warp *warp) {
    if (warp->path.mask)
        park(warp, warp->path);
    GArray *parked = warp->parked;
    if (!parked || parked->len == 0)
        return false;
    warp->path = g_array_index(parked, Path, parked->len - 1);
    g_array_set_size(parked, parked->len - 1);
    warp->path.join = parked->len ? g_array_index(parked, Path, parked->len - 1).pc : UINT_MAX;
    return true;
}

static bool find_path(Warp *warp) {
    return (warp->path.pc < warp->path.join && warp->path.mask) || change_path(warp);
}

static bool execute(Warp *warp, const Step *step, WarpOp *op) {
    if (step->action)
        return !(step->computed || step_is_memory(step)) || step->action(warp, step, op);
    if (step_is_memory(step))
        return execute_memory(warp, step, op);
    if (!step->computed || step->code == CODE_BARRIER)
        return true;
    if (step->code == CODE_ASYNC)
        return execute_async(warp, step, op);
    if (step_is_branch(step))
        return branch(warp, step, op);
    if (step->code != CODE_EXIT)
        return compute_quickly(warp, step) || compute(warp, step);
    warp->alive &= ~warp->path.mask;
    warp->path.mask = 0;
    return true;
}

bool executor_next(void *stream, WarpOp *op) {
    Warp *warp = stream;
    const Step *steps = program_step(warp->launch->program, 0);
    op->upcoming = warp->values;
    while (find_path(warp)) {
        const Step *step = &steps[warp->path.pc++];
        op->instruction = &step->instruction;
        op->access.mask = warp->path.mask;
        if (!execute(warp, step, op))
            return false;
        if (step->timed)
            return true;
    }
    return false;
}

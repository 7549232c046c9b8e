#include "traces/block_walk.h"

enum { FREE = MAX_BARRIERS, ENDED };

/* A warp that polls memory must let the others run. */
enum { LONGEST_TURN = 10000 };

bool block_walk_start(BlockWalk *walk, KernelSource *source, unsigned warp_width) {
    unsigned warps = (unsigned)divide_up(source->needs.threads, warp_width);
    *walk = (BlockWalk){source,     source->methods->open_block(source),
                        warp_width, warps,
                        warps,      .turn_left = LONGEST_TURN};
    if (walk->block)
        walk->waits_at = memset(g_malloc(warps), FREE, warps);
    return walk->block;
}

static void release_if_complete(BlockWalk *walk, unsigned barrier, unsigned awaited) {
    if (walk->arrivals[barrier] < awaited)
        return;
    walk->arrivals[barrier] = 0;
    for (unsigned i = 0; i < walk->warps; i++)
        if (walk->waits_at[i] == barrier)
            walk->waits_at[i] = FREE;
}

void block_walk_drop_warp(BlockWalk *walk) {
    walk->waits_at[walk->warp] = ENDED;
    walk->running--;
    for (unsigned barrier = 0; walk->source->shares_values && barrier < MAX_BARRIERS; barrier++)
        release_if_complete(walk, barrier, walk->running);
}

void block_walk_pass_turn(BlockWalk *walk) {
    walk->turn_left = 0;
}

static bool find_free_warp(BlockWalk *walk) {
    if (walk->waits_at[walk->warp] == FREE && walk->turn_left > 0)
        return true;
    walk->turn_left = LONGEST_TURN;
    for (unsigned tried = 0; tried < walk->warps; tried++) {
        walk->warp = (walk->warp + 1) % walk->warps;
        if (walk->waits_at[walk->warp] == FREE)
            return true;
    }
    return false;
}

static void keep_order(BlockWalk *walk, const Instruction *instruction) {
    walk->turn_left--;
    if (instruction->op_class != OP_BARRIER && instruction->op_class != OP_ARRIVE)
        return;
    if (instruction->op_class == OP_BARRIER)
        walk->waits_at[walk->warp] = instruction->barrier;
    walk->arrivals[instruction->barrier]++;
    release_if_complete(walk, instruction->barrier,
                        warps_awaited(instruction, walk->warp_width, walk->running));
}

bool block_walk_next(BlockWalk *walk, WarpOp *op) {
    KernelSource *source = walk->source;
    while (!source->error && find_free_warp(walk)) {
        if (source->methods->next(walk->block->warps[walk->warp], op)) {
            if (source->shares_values)
                keep_order(walk, op->instruction);
            return true;
        }
        block_walk_drop_warp(walk);
    }
    return false;
}

void block_walk_end(BlockWalk *walk) {
    walk->source->methods->close_block(walk->source, walk->block);
    g_free(walk->waits_at);
}

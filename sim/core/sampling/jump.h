/* One jump: the whole launch moves ahead by a stretch of time. Warps that stay in a loop leave out
 * as many iterations as they would make in it, and the grid as many blocks as would pass through.
 */
#pragma once

#include "sim/core/sampling/movers.h"

typedef struct {
    Sampler *sampler;
    Window *window;
    Movers *movers;
    const Pace *pace;
    double window_cycles;
    double coverage;   /* the movers' share of the window's work */
    double block_rate; /* 0 where blocks are not passing through */
    uint64_t first_block, most_blocks, block_unit;

    double cycles;       /* that it has come, at the window's rates */
    Tally *traffic;      /* where all of it was warmed; else null */
    bool ends_at_change; /* of the caches, so the next window says nothing about it */
} Jump;

/* jump.c */
/* How far it can go through work that is like the window's; 0 where that is not worth it. */
double jump_find_room(Jump *jump);

/* What is left out between these two times. */
Stretch jump_stretch(const Jump *jump, double from, double to);

/* Moves on to that time, and warms the caches with the work on the way or skips it. */
void jump_move(Jump *jump, double cycles, bool warms);

/* The least time in which something moves. */
double jump_step(const Jump *jump);

/* Tells warps and blocks how much time they have gained, if all of it took `price`. */
void jump_land(const Jump *jump, double price);

/* crossing.c: moves on by about `cycles` and at most `room`, keeping the caches true. */
void jump_cross(Jump *jump, double cycles, double room);

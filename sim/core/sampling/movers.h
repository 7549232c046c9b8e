/* The warps that have been in one loop all through a window, and so can be moved on in it. */
#pragma once

#include "sim/core/sampling/sampling.h"

/* One warp, or all those that meet at the loop's barriers. */
typedef struct {
    unsigned first, count; /* among the warps */
    unsigned loop;
    const Block *block;    /* of the first */
    uint64_t position;     /* iterations done */
    uint64_t spare, moved; /* that can be left out, and that have been */
    double rate;           /* iterations per cycle */
    double halves[2];      /* as measured in each half of the window */
    unsigned weight_class; /* alike for iterations that cost about the same */
    double retrying; /* how many times the work of the census contention makes of an iteration */
    double latency_share; /* of each of its warps in the latency of their block */
    Signature iteration;  /* of all its warps, as the window had it */
} Mover;

typedef struct {
    GArray *all;
    GPtrArray *warps;
    double instructions, lines; /* that they issued in the window */
    double blocks;              /* that have one */
    double efforts[2];          /* that they got through in a cycle of each half */
} Movers;

#define FOR_EACH_MOVER(mover, movers)                                                              \
    for (Mover * (mover) = (Mover *)(void *)(movers)->all->data;                                   \
         (mover) < (Mover *)(void *)(movers)->all->data + (movers)->all->len; (mover)++)

Movers movers_find(const Sampler *sampler, unsigned scale);
void movers_clear(Movers *movers);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Movers, movers_clear)

static inline Warp *mover_warp(const Movers *movers, const Mover *mover, unsigned index) {
    return movers->warps->pdata[mover->first + index];
}

/* rates.c: sets each one's rate from its halves. */
void movers_settle_rates(Movers *movers);

/* Time is an integer. Things happen on whole SM cycles; resources keep fractions of one. */
#pragma once

#include <math.h>
#include <stdint.h>

typedef uint64_t Cycle;
typedef uint64_t Ticks;

enum { TICKS_PER_CYCLE = 1 << 16, CYCLE_BITS = 40 };

/* Later than any event, and still small enough to be packed beside other fields. */
#define NEVER ((UINT64_C(1) << CYCLE_BITS) - 1)

static inline Ticks ticks_in(double cycles) {
    return (Ticks)llround(cycles * TICKS_PER_CYCLE);
}

static inline Cycle whole_cycles(double cycles) {
    return (Cycle)llround(cycles);
}

static inline unsigned share_of_units(unsigned units, double share) {
    return (unsigned)ceil(units * share);
}

/* A resource that does one job at a time, in the order that they are asked for. */
typedef struct {
    Ticks free_at;
} Server;

/* Books the job, and returns the cycle in which it starts. */
static inline Cycle serve(Server *server, Cycle now, Ticks work) {
    Ticks start = server->free_at > now * TICKS_PER_CYCLE ? server->free_at : now * TICKS_PER_CYCLE;
    server->free_at = start + work;
    return start / TICKS_PER_CYCLE;
}

/* The first cycle in which another job could start. */
static inline Cycle server_ready(const Server *server) {
    return server->free_at / TICKS_PER_CYCLE;
}

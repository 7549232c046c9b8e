/* Events in order of cycle, and of posting within a cycle. It is a timing wheel: posting costs the
 * same however many are waiting, and idle stretches are jumped over. */
#pragma once

#include "model/support/pool.h"
#include "sim/core/clock.h"

#include <stdbool.h>

typedef struct {
    uint32_t next;
    uint16_t kind, place; /* the poster's own: what happens, and where */
    uint32_t subject;
    Cycle time;
} Event;

typedef struct {
    uint32_t first, last;
} EventList;

enum { WHEEL_CYCLES = 4096 };

typedef struct {
    Cycle now;
    uint64_t count;
    Pool events;
    EventList due;                  /* those of the current cycle */
    EventList spokes[WHEEL_CYCLES]; /* the others, by time modulo the wheel */
    uint64_t occupied[WHEEL_CYCLES / 64];
} EventQueue;

void event_queue_init(EventQueue *queue, Cycle now);
void event_queue_destroy(EventQueue *queue);

/* The event's time must not be before `now`. */
void event_post(EventQueue *queue, Event event);

/* Takes the earliest event and moves `now` to it. False when there is none. */
bool event_take(EventQueue *queue, Event *event);

/* Events in order of cycle, and of posting within a cycle. It is a timing wheel: posting costs the
 * same however many are waiting, and idle stretches are jumped over. Events are held by value in
 * pages, so taking them reads memory in order. */
#pragma once

#include "model/support/arena.h"
#include "sim/core/clock.h"

#include <stdbool.h>

/* All but the time is the poster's own. */
typedef struct {
    Cycle time;
    uint64_t subject;
    uint64_t details;
} Event;

enum { WHEEL_CYCLES = 4096, EVENTS_PER_PAGE = 10 };

typedef struct EventPage {
    struct EventPage *next;
    uint32_t taken, count;
    Event events[EVENTS_PER_PAGE];
} EventPage;

typedef struct {
    EventPage *first, *last;
    uint32_t last_count; /* a copy, so that posting does not wait to read the page */
} EventList;

typedef struct {
    Cycle now;
    uint64_t count;
    Arena *arena;
    EventPage *spare;
    EventList due; /* all that was on the current spoke, and what is posted for now */
    EventList spokes[WHEEL_CYCLES]; /* by time modulo the wheel */
    uint64_t occupied[WHEEL_CYCLES / 64];
} EventQueue;

/* The queue must be zeroed. Its pages come from the arena. */
void event_queue_init(EventQueue *queue, Arena *arena, Cycle now);

/* The time must not be before `now`. */
void event_post(EventQueue *queue, Cycle time, uint64_t subject, uint64_t details);

/* Takes the earliest event and moves `now` to it. False when there is none. */
bool event_take(EventQueue *queue, Event *event);

/* An event that is likely to be taken `distance` after the next one, or null. */
static inline const Event *event_ahead(const EventQueue *queue, unsigned distance) {
    const EventPage *page = queue->due.first;
    if (!page)
        return NULL;
    unsigned place = page->taken + distance;
    if (place < page->count)
        return &page->events[place];
    place -= page->count;
    page = page->next ? page->next : queue->spokes[(queue->now + 1) % WHEEL_CYCLES].first;
    return page && place < page->count ? &page->events[place] : NULL;
}

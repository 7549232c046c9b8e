/* Events in order of cycle, and of posting within a cycle. It is a timing wheel: posting costs the
 * same however many are waiting, and idle stretches are jumped over. Events are held by value in
 * pages, so taking them reads memory in order. */
#pragma once

#include "model/support/arena.h"
#include "sim/core/clock.h"

#include <stdbool.h>

/* All but the lap is the poster's own. */
typedef struct {
    uint64_t subject, details;
    uint32_t place;
    uint32_t lap; /* of the wheel, in which it is due */
} Event;

enum { WHEEL_CYCLES = 4096, EVENTS_PER_PAGE = 10, PREVIEW_CYCLES = 2 };

typedef struct EventPage {
    struct EventPage *next;
    Event events[EVENTS_PER_PAGE];
} EventPage;

/* All its pages are full but the last. Zeroed, it is empty. */
typedef struct {
    EventPage *first, *last;
    unsigned last_count;
} EventList;

typedef struct {
    Cycle now;
    uint64_t count;
    Arena *arena;
    EventPage *spare;
    EventList due;  /* all that was on the current spoke, and what is posted for now */
    unsigned taken; /* from its first page */
    EventList spokes[WHEEL_CYCLES]; /* by time modulo the wheel */
    uint64_t occupied[WHEEL_CYCLES / 64];
} EventQueue;

/* The queue must be zeroed. Its pages come from the arena. */
void event_queue_init(EventQueue *queue, Arena *arena, Cycle now);

void event_list_add_page(EventQueue *queue, EventList *list);

G_ALWAYS_INLINE static inline void event_append(EventQueue *queue, EventList *list, Event event) {
    if (!list->first || list->last_count == EVENTS_PER_PAGE)
        event_list_add_page(queue, list);
    list->last->events[list->last_count++] = event;
    queue->count++;
}

/* The time must not be before `now`.
 *
 * While the current spoke is being emptied, an event for a later lap of it queues behind the rest,
 * among which there may be earlier ones for the same cycle. */
G_ALWAYS_INLINE static inline void event_post(EventQueue *queue, Cycle time, Event event) {
    bool is_due =
        (time - queue->now) % WHEEL_CYCLES == 0 && (time == queue->now || queue->due.first);
    event.lap = (uint32_t)(time / WHEEL_CYCLES);
    event_append(queue, is_due ? &queue->due : &queue->spokes[time % WHEEL_CYCLES], event);
}

/* Takes the earliest event and moves `now` to it. False when there is none. */
bool event_take(EventQueue *queue, Event *event);

static inline unsigned events_in(const EventList *list, const EventPage *page) {
    return page == list->last ? list->last_count : EVENTS_PER_PAGE;
}

/* Shows what has been posted so far for a cycle after `now`, and for later laps of its spoke. Up to
 * PREVIEW_CYCLES ahead, that is in the host's cache. */
G_ALWAYS_INLINE static inline void event_preview(const EventQueue *queue, Cycle time,
                                                 void (*visit)(const void *, const Event *),
                                                 const void *context) {
    const EventList *list = &queue->spokes[time % WHEEL_CYCLES];
    for (const EventPage *page = list->first; page; page = page->next)
        for (unsigned i = 0, count = events_in(list, page); i < count; i++)
            visit(context, &page->events[i]);
}

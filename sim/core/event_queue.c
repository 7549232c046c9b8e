#include "sim/core/event_queue.h"

#include "model/support/bits.h"

void event_queue_init(EventQueue *queue, Arena *arena, Cycle now) {
    queue->arena = arena;
    queue->now = now;
}

G_GNUC_NO_INLINE void event_list_add_page(EventQueue *queue, EventList *list) {
    EventPage *page = queue->spare ? queue->spare : ARENA_NEW(queue->arena, EventPage, 1);
    queue->spare = page->next;
    page->next = NULL;
    *(list->first ? &list->last->next : &list->first) = page;
    list->last = page;
    list->last_count = 0;
    if (list != &queue->due) {
        size_t spoke = (size_t)(list - queue->spokes);
        queue->occupied[spoke / 64] |= UINT64_C(1) << (spoke % 64);
    }
}

/* The second page of a spoke can only be found once its first has come. */
static void prefetch_pages(const EventQueue *queue, uint64_t spoke) {
    const EventList *near = &queue->spokes[spoke % WHEEL_CYCLES];
    const EventList *far = &queue->spokes[(spoke + 1) % WHEEL_CYCLES];
    if (near->first && near->first != near->last)
        host_prefetch_bytes(near->first->next, sizeof(EventPage));
    if (far->first)
        host_prefetch_bytes(far->first, offsetof(EventPage, events) +
                                            events_in(far, far->first) * sizeof(Event));
    if (far->first && far->first != far->last)
        host_prefetch_bytes(far->last, sizeof(EventPage));
}

static void turn_to_next_spoke(EventQueue *queue) {
    Cycle time = queue->now + 1;
    uint64_t ahead = 0;
    while (!(ahead = queue->occupied[time % WHEEL_CYCLES / 64] >> (time % 64)))
        time = (time | 63U) + 1;
    queue->now = time + lowest_bit(ahead);
    uint64_t spoke = queue->now % WHEEL_CYCLES;
    queue->due = queue->spokes[spoke];
    queue->spokes[spoke].first = NULL;
    queue->occupied[spoke / 64] &= ~(UINT64_C(1) << (spoke % 64));
    prefetch_pages(queue, spoke + PREVIEW_CYCLES + 1);
}

static inline Event take_next(EventQueue *queue) {
    EventPage *page = queue->due.first;
    Event event = page->events[queue->taken++];
    queue->count--;
    if (queue->taken == events_in(&queue->due, page)) {
        queue->due.first = page->next;
        queue->taken = 0;
        page->next = queue->spare;
        queue->spare = page;
    }
    return event;
}

static bool is_next_for_now(const EventQueue *queue) {
    return queue->due.first &&
           queue->due.first->events[queue->taken].lap == queue->now / WHEEL_CYCLES;
}

/* Turns the wheel until the next event is for now. Those for later laps go back on it. */
G_GNUC_NO_INLINE static bool turn_to_next_event(EventQueue *queue) {
    uint64_t passed = 0;
    for (Cycle earliest = NEVER; queue->count > 0 && !is_next_for_now(queue);) {
        if (queue->due.first) {
            Event later = take_next(queue);
            event_append(queue, &queue->spokes[queue->now % WHEEL_CYCLES], later);
            earliest = MIN(earliest, (Cycle)later.lap * WHEEL_CYCLES + queue->now % WHEEL_CYCLES);
            passed++;
            continue;
        }
        if (passed >= queue->count) /* a whole lap with nothing due */
            queue->now = earliest - 1;
        turn_to_next_spoke(queue);
    }
    return queue->count > 0;
}

bool event_take(EventQueue *queue, Event *event) {
    if (!is_next_for_now(queue) && !turn_to_next_event(queue))
        return false;
    *event = take_next(queue);
    return true;
}

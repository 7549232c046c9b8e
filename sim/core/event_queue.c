#include "sim/core/event_queue.h"

#include "model/support/bits.h"

void event_queue_init(EventQueue *queue, Arena *arena, Cycle now) {
    queue->arena = arena;
    queue->now = now;
}

static void add_page(EventQueue *queue, EventList *list) {
    EventPage *page = queue->spare ? queue->spare : ARENA_NEW(queue->arena, EventPage, 1);
    queue->spare = page->next;
    page->next = NULL;
    page->taken = page->count = 0;
    *(list->first ? &list->last->next : &list->first) = page;
    list->last = page;
    list->last_count = 0;
}

static void append(EventQueue *queue, EventList *list, Event event) {
    if (!list->first || list->last_count == EVENTS_PER_PAGE)
        add_page(queue, list);
    list->last->events[list->last_count++] = event;
    list->last->count = list->last_count;
    queue->count++;
}

static void put_on_wheel(EventQueue *queue, Event event) {
    uint64_t spoke = event.time % WHEEL_CYCLES;
    queue->occupied[spoke / 64] |= UINT64_C(1) << (spoke % 64);
    append(queue, &queue->spokes[spoke], event);
}

/* While the current spoke is being emptied, an event for a later lap of it queues behind the rest,
 * among which there may be earlier ones for the same cycle. */
void event_post(EventQueue *queue, Cycle time, uint64_t subject, uint64_t details) {
    Event event = {time, subject, details};
    if ((time - queue->now) % WHEEL_CYCLES == 0 && (time == queue->now || queue->due.first))
        append(queue, &queue->due, event);
    else
        put_on_wheel(queue, event);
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
    const char *coming = (const char *)queue->spokes[(spoke + 2) % WHEEL_CYCLES].first;
    for (size_t offset = 0; coming && offset < sizeof(EventPage); offset += HOST_LINE_BYTES)
        __builtin_prefetch(coming + offset);
}

bool event_take(EventQueue *queue, Event *event) {
    uint64_t passed = 0;
    Cycle earliest = NEVER;
    while (queue->count > 0) {
        if (!queue->due.first && passed >= queue->count) /* a whole lap with nothing due */
            queue->now = earliest - 1;
        if (!queue->due.first)
            turn_to_next_spoke(queue);
        EventPage *page = queue->due.first;
        *event = page->events[page->taken++];
        queue->count--;
        if (page->taken == page->count) {
            queue->due.first = page->next;
            page->next = queue->spare;
            queue->spare = page;
        }
        if (event->time == queue->now)
            return true;
        put_on_wheel(queue, *event); /* for a later lap */
        passed++;
        earliest = MIN(earliest, event->time);
    }
    return false;
}

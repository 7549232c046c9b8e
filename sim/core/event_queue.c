#include "sim/core/event_queue.h"

#include "model/support/bits.h"

void event_queue_init(EventQueue *queue, Cycle now) {
    memset(queue, 0, sizeof *queue);
    queue->now = now;
}

void event_queue_destroy(EventQueue *queue) {
    g_free(queue->events.items);
}

static Event *event_at(const EventQueue *queue, uint32_t number) {
    return POOL_AT(&queue->events, Event, number);
}

static inline void file_event(EventQueue *queue, uint32_t number) {
    Event *event = event_at(queue, number);
    EventList *list = &queue->due;
    if (event->time != queue->now) {
        uint64_t spoke = event->time % WHEEL_CYCLES;
        list = &queue->spokes[spoke];
        queue->occupied[spoke / 64] |= UINT64_C(1) << (spoke % 64);
    }
    event->next = NONE;
    if (list->first == NONE)
        list->first = number;
    else
        event_at(queue, list->last)->next = number;
    list->last = number;
}

void event_post(EventQueue *queue, Event event) {
    uint32_t number = pool_take(&queue->events, sizeof event);
    *event_at(queue, number) = event;
    file_event(queue, number);
    queue->count++;
}

/* Turns to the next spoke that holds events. Those of a later lap go back where they were. */
static void turn(EventQueue *queue) {
    Cycle time = queue->now + 1;
    uint64_t ahead = 0;
    while (!(ahead = queue->occupied[time % WHEEL_CYCLES / 64] >> (time % 64)))
        time = (time | 63U) + 1;
    queue->now = time + lowest_bit(ahead);

    uint64_t spoke = queue->now % WHEEL_CYCLES;
    uint32_t number = queue->spokes[spoke].first;
    queue->spokes[spoke].first = NONE;
    queue->occupied[spoke / 64] &= ~(UINT64_C(1) << (spoke % 64));
    while (number != NONE) {
        uint32_t next = event_at(queue, number)->next;
        file_event(queue, number);
        number = next;
    }
}

bool event_take(EventQueue *queue, Event *event) {
    if (queue->count == 0)
        return false;
    while (queue->due.first == NONE)
        turn(queue);
    uint32_t number = queue->due.first;
    *event = *event_at(queue, number);
    queue->due.first = event->next;
    pool_give_back(&queue->events, sizeof *event, number);
    queue->count--;
    return true;
}

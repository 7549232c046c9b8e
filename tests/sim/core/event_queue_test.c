#include "sim/core/event_queue.h"
#include "tests/support/expect.h"

static Arena arena;

static void free_arena(void) {
    arena_destroy(&arena);
}

TestSuite(event_queue, .fini = free_arena);

static EventQueue *queue_at(Cycle now) {
    EventQueue *queue = ARENA_NEW(&arena, EventQueue, 1);
    event_queue_init(queue, &arena, now);
    return queue;
}

Test(event_queue, events_leave_by_time_and_ties_in_order_of_posting) {
    g_autoptr(GRand) random = g_rand_new_with_seed(3);
    const Cycle delays[] = {0, 1, 2, WHEEL_CYCLES - 1, WHEEL_CYCLES, WHEEL_CYCLES + 1, 100000};
    uint32_t posted = 0, taken = 0;
    EventQueue *queue = queue_at(5);
    event_post(queue, 5, (Event){.subject = ++posted, .details = 5});
    for (Event event, last = {0}; event_take(queue, &event); last = event, taken++) {
        EXPECT_EQ(queue->now, event.details);
        if (event.details == last.details)
            EXPECT_LESS(last.subject, event.subject);
        else
            EXPECT_LESS(last.details, event.details);
        for (unsigned i = 0; i < 2 && posted < 5000; i++) {
            Cycle time = queue->now + delays[g_rand_int(random) % G_N_ELEMENTS(delays)];
            event_post(queue, time, (Event){.subject = ++posted, .details = time});
        }
    }
    EXPECT_EQ(taken, 5000);
}

Test(event_queue, an_event_posted_one_turn_ahead_does_not_pass_an_older_one) {
    Event event;
    EventQueue *queue = queue_at(0);
    event_post(queue, 5, (Event){.subject = 1});
    event_post(queue, 5 + WHEEL_CYCLES, (Event){.subject = 2});
    event_take(queue, &event);
    event_post(queue, 5 + WHEEL_CYCLES, (Event){.subject = 3});
    event_take(queue, &event);
    EXPECT_EQ(event.subject, 2);
}

Test(event_queue, an_event_many_turns_of_the_wheel_away_keeps_its_time) {
    Event event;
    EventQueue *queue = queue_at(0);
    event_post(queue, UINT64_C(1) << 38U, (Event){.subject = 0});
    EXPECT_EQ(event_take(queue, &event), true);
    EXPECT_EQ(queue->now, UINT64_C(1) << 38U);
    EXPECT_EQ(event_take(queue, &event), false);
}

Test(server, fractions_of_a_cycle_add_up_and_idle_time_is_not_saved) {
    Server server = {0};
    for (unsigned job = 0; job < 8; job++)
        EXPECT_EQ(serve(&server, 10, ticks_in(0.75)), 10 + job * 3 / 4);
    EXPECT_EQ(serve(&server, 100, ticks_in(2)), 100);
    EXPECT_EQ(serve(&server, 100, ticks_in(2)), 102);
}

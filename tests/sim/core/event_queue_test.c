#include "sim/core/event_queue.h"
#include "tests/support/expect.h"

Test(event_queue, events_leave_by_time_and_ties_in_order_of_posting) {
    g_autofree EventQueue *queue = g_new(EventQueue, 1);
    g_autoptr(GRand) random = g_rand_new_with_seed(3);
    const Cycle delays[] = {0, 1, 2, WHEEL_CYCLES - 1, WHEEL_CYCLES, WHEEL_CYCLES + 1, 100000};
    uint32_t posted = 0, taken = 0;
    event_queue_init(queue, 5);
    event_post(queue, (Event){.time = 5, .subject = ++posted});
    for (Event event, last = {0}; event_take(queue, &event); last = event, taken++) {
        EXPECT_EQ(queue->now, event.time);
        if (event.time == last.time)
            EXPECT_LESS(last.subject, event.subject);
        else
            EXPECT_LESS(last.time, event.time);
        for (unsigned i = 0; i < 2 && posted < 5000; i++) {
            Cycle delay = delays[g_rand_int(random) % G_N_ELEMENTS(delays)];
            event_post(queue, (Event){.time = event.time + delay, .subject = ++posted});
        }
    }
    EXPECT_EQ(taken, 5000);
    event_queue_destroy(queue);
}

Test(event_queue, an_event_many_turns_of_the_wheel_away_keeps_its_time) {
    g_autofree EventQueue *queue = g_new(EventQueue, 1);
    Event event;
    event_queue_init(queue, 0);
    event_post(queue, (Event){.time = UINT64_C(1) << 28U});
    EXPECT_EQ(event_take(queue, &event), true);
    EXPECT_EQ(queue->now, UINT64_C(1) << 28U);
    EXPECT_EQ(event_take(queue, &event), false);
    event_queue_destroy(queue);
}

Test(server, fractions_of_a_cycle_add_up_and_idle_time_is_not_saved) {
    Server server = {0};
    for (unsigned job = 0; job < 8; job++)
        EXPECT_EQ(serve(&server, 10, ticks_in(0.75)), 10 + job * 3 / 4);
    EXPECT_EQ(serve(&server, 100, ticks_in(2)), 100);
    EXPECT_EQ(serve(&server, 100, ticks_in(2)), 102);
}

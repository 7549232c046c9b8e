/* The program's time: what it spends in its own code, and the simulated time of its calls. The real
 * time that the library and the simulator take is left out. */
#pragma once

#include <stdint.h>
#include <time.h>

#define NS_PER_SECOND INT64_C(1000000000)

#pragma GCC visibility push(hidden)

/* The connection calls these, with the lock held. */
void start_clocks(double simulated_us); /* not 0 where an earlier program has run */
void stop_own_time(void);
void resume_own_time(void);
double take_host_us(void); /* the program's own time that warpsim has not been told of */

int read_programs_clock(clockid_t clock, struct timespec *time);
int read_real_clock(clockid_t clock, struct timespec *time);

/* When the system's wall clock will show what is this time on the program's. */
struct timespec on_real_clock(struct timespec deadline);

#pragma GCC visibility pop

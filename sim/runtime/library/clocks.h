/* The program's time: what it spends in its own code, and the simulated time of its calls. The real
 * time that the library and the simulator take is left out. */
#pragma once

#include <stdint.h>
#include <time.h>

#pragma GCC visibility push(hidden)

/* The connection calls these, with the lock held. */
void start_clocks(void);
void stop_own_time(void);
void resume_own_time(void);
double take_host_us(void); /* the program's own time that warpsim has not been told of */

/* What to add to the system's reading of a clock, to have the program's. */
int64_t clock_shift_ns(clockid_t clock);

int read_real_clock(clockid_t clock, struct timespec *time);

#pragma GCC visibility pop

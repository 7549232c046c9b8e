/* Tells loops that wait for another block from those that only retry a compare-and-swap (CAS). */
#pragma once

#include "traces/simt/passes/inductions.h"

/* The CAS of a loop that repeats only because another thread changed the word in between, as a
 * floating-point maximum does. Null for any other loop, a lock included. */
const Step *retried_cas(const Flow *flow, const Loop *loop);

/* Whether it may be waiting for another block: it goes on until one place in memory has changed. */
bool polls_memory(const Flow *flow, const Loop *loop);

/* Sets `is_spin`, ROLE_LOCK and ROLE_UNLOCK (spins.c). */
void mark_spin(const Flow *flow, const Loop *loop);

/* Managed memory. Its pages migrate to whichever side uses them, so warpsim has to know which ones
 * the host has used. */
#pragma once

#pragma GCC visibility push(hidden)

/* The host has waited for the GPU, and may now go through the results. */
void expect_host_touches(void);

/* Before work that could take pages back to the GPU. */
void report_host_touches(void);

/* When memory of any kind is freed, and when the current GPU is reset. */
void forget_managed(const void *pointer);
void reset_managed(void);

#pragma GCC visibility pop

/* Memory of the program's own that kernels may use: what cudaHostRegister has pinned, and
 * __managed__ variables. warpsim cannot reach it, so each range has a twin in the arena. The
 * program's range holds the data, and is copied to the twin and back round each launch. */
#pragma once

#include "sim/runtime/library/connection.h"

#pragma GCC visibility push(hidden)

/* Takes the shadow of any variable on the device, at its registration. */
void mirror_if_managed(void *shadow);
bool is_managed_shadow(const void *shadow);

/* The address that warpsim knows: in the twin, if the pointer is to a mirrored range. */
uint64_t device_address(const void *pointer);

/* The same, for a pointer that a kernel will get. From then on its range is copied. */
void *expose_to_kernels(const void *pointer);

/* Exposes and replaces each pointer among a launch's parameters. */
void point_to_mirrors(char *parameters, size_t bytes);

void send_mirrors(void);
void fetch_mirrors(void);

/* After the current GPU's reset. */
void reset_mirrors(void);

#pragma GCC visibility pop

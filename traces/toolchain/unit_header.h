/* The start of the device unit that `warpsim cc` puts into each object file, in the place of a
 * vendor's fat binary. The runtime library reads no more of it than this. */
#pragma once

#include <stdint.h>

#define UNIT_MAGIC "warpunit"

typedef struct {
    char magic[8];
    uint64_t bytes; /* of the whole unit, with this header */
} UnitHeader;

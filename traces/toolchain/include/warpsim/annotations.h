/* NVTX and ROCTX. Their marks are for a profiler, and do nothing where none is attached. */
#pragma once

#include <stdint.h>

typedef uint64_t nvtxRangeId_t, roctx_range_id_t;

#define WARPSIM_NOTE(Result, name, parameters)                                                     \
    static __inline__ Result name parameters {                                                     \
        return (Result)0;                                                                          \
    }

#define WARPSIM_NOTES(library, A)                                                                  \
    WARPSIM_NOTE(void, library##Mark##A, (const char *text))                                       \
    WARPSIM_NOTE(int, library##RangePush##A, (const char *text))                                   \
    WARPSIM_NOTE(uint64_t, library##RangeStart##A, (const char *text))

WARPSIM_NOTES(nvtx, )
WARPSIM_NOTES(nvtx, A)
WARPSIM_NOTE(int, nvtxRangePop, (void))
WARPSIM_NOTE(void, nvtxRangeEnd, (nvtxRangeId_t range))

WARPSIM_NOTES(roctx, )
WARPSIM_NOTES(roctx, A)
WARPSIM_NOTE(int, roctxRangePop, (void))
WARPSIM_NOTE(void, roctxRangeStop, (roctx_range_id_t range))

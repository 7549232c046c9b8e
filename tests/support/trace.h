/* Writes small Accel-Sim traces. */
#pragma once

#include "tests/support/files.h"

/* Ten header lines, the last of them the legend. `extra` is one line, which may replace a key. */
const char *trace_header(unsigned version, unsigned blocks, unsigned threads, const char *extra);

/* `warps` holds each warp's instruction lines, each ended by a newline; '|' parts the warps. */
const char *trace_block(unsigned index, const char *warps);

/* A version-5 trace of one block, whose first instruction is on line 15. Returns its path. */
const char *write_trace(const char *name, const char *extra, const char *warps);

/* Every warp reads `loads` lines that nothing else reads, lane by lane, with a barrier after each
 * hundred. Returns the path. */
const char *write_long_trace(const char *name, unsigned blocks, unsigned warps, unsigned loads);

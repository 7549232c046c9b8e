/* Follows values from register to register, wherever in a range of steps they are written. */
#pragma once

#include "traces/simt/passes/flow.h"

/* Marks the results of the steps that read a marked register, until no more are found. */
void mark_dependents(const Program *program, unsigned first, unsigned end, bool *marked);

/* The same within a trip of the loop at `head`, and through its branches too: it marks the blocks
 * for which a marked register decides how often they run, and what those write. */
void mark_decided(const Flow *flow, unsigned head, bool *marked, bool *marked_blocks);

/* Marks what the steps that write a marked register read, likewise. */
void mark_sources(const Program *program, bool *marked);

/* Returns whether one was new. */
bool mark_operands(const Step *step, bool *marked);
void mark_results(const Step *step, bool *marked);
bool reads_marked(const Step *step, const bool *marked);
bool writes_marked(const Step *step, const bool *marked);

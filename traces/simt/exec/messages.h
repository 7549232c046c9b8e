/* What a kernel says itself: printf, and the assertions and traps that end it. */
#pragma once

#include "traces/simt/exec/executor.h"

/* The operands of a print. The arguments lie one after the other, promoted as for C's `...`, and
 * each aligned to its size. It may have a result, which is their number. */
enum { PRINT_FORMAT, PRINT_GUARD, PRINT_ARGUMENTS };

/* Those of a failed assertion. Without a file, it is a stop of warpsim's own headers: the condition
 * is its cause, and the line is 1 where a real GPU would fail too. */
enum { ASSERTED_CONDITION, ASSERTED_GUARD, ASSERTED_FILE, ASSERTED_LINE, ASSERTED_FUNCTION };

/* Both have no operands yet. The first takes no time, and the second ends the thread. */
Step make_print(uint32_t site);
Step make_failed_assertion(uint32_t site);

/* The C string that a lane points to, or null where that is in no array. The caller frees it. */
char *read_string(Warp *warp, uint64_t lane, uint64_t address);

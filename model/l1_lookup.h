/* How long an access holds the L1. Its lanes are checked in one or more steps, and each step lasts
 * as long as its busiest bank of tags or of data. */
#pragma once

#include "model/banks.h"

/* `lines` is the access, coalesced. The memo is for the L1's banks alone. */
unsigned l1_lookup_cycles(const Gpu *gpu, BankMemo *memo, const WarpAccess *access, bool is_load,
                          const LineAccess *lines, unsigned line_count);

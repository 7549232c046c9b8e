#include "model/banks.h"

#include <glib.h>
#include <string.h>

enum { MAX_BANKS = 64, MAX_GROUP_WORDS = 2 * MAX_BANKS + 1 };

static unsigned words_per_lane(const WarpAccess *access) {
    return (access->bytes + WORD_BYTES - 1U) / WORD_BYTES;
}

/* Returns the cycles so far, of which `before` went to earlier groups. `passes` may be null. */
G_ALWAYS_INLINE static inline unsigned serve_group(unsigned banks, const WarpAccess *access,
                                                   uint64_t group, bool is_atomic, unsigned before,
                                                   BankPasses *passes) {
    /* The distinct words that each bank must deliver, as a chain through `earlier`. */
    uint64_t words[MAX_GROUP_WORDS];
    uint8_t earlier[MAX_GROUP_WORDS], latest[MAX_BANKS] = {0}, depth[MAX_BANKS] = {0};
    uint8_t turn[MAX_GROUP_WORDS];
    unsigned count = 1, cycles = 0;
    FOR_EACH_BIT (lane, group) {
        uint64_t first = lane_address(access, lane) / WORD_BYTES;
        for (uint64_t word = first; word < first + words_per_lane(access); word++) {
            uint64_t bank = word & (banks - 1);
            unsigned same = is_atomic ? 0 : latest[bank];
            while (same && words[same] != word)
                same = earlier[same];
            if (passes) {
                turn[count] = same ? turn[same] : depth[bank];
                passes->words[passes->count++] =
                    (BankWord){(uint8_t)lane, (uint8_t)bank, (uint16_t)(before + turn[count])};
            }
            if (same)
                continue;
            words[count] = word;
            earlier[count] = latest[bank];
            latest[bank] = (uint8_t)count++;
            depth[bank]++;
            cycles = MAX(cycles, depth[bank]);
        }
    }
    return before + cycles;
}

static bool lanes_pair_up(const WarpAccess *access, uint64_t distance) {
    FOR_EACH_BIT (lane, access->mask) {
        uint64_t partner = lane ^ distance;
        if (access->mask >> partner & 1U &&
            lane_address(access, lane) != lane_address(access, partner))
            return false;
    }
    return true;
}

/* Inlined, so that a replay pays nothing for `passes`. */
G_ALWAYS_INLINE static inline unsigned serve_groups(unsigned banks, const WarpAccess *access,
                                                    BankSharing sharing, BankPasses *passes) {
    unsigned group_lanes = MAX(banks / words_per_lane(access), 1);
    if (sharing == SHARES_WORDS_AND_MERGES_PAIRS && words_per_lane(access) > 1 &&
        (lanes_pair_up(access, 1) || lanes_pair_up(access, 2)))
        group_lanes *= 2;
    unsigned cycles = 0;
    for (unsigned first = 0; first < MAX_WARP_WIDTH && access->mask >> first; first += group_lanes)
        cycles = serve_group(banks, access, access->mask & low_bits(group_lanes) << first,
                             sharing == SHARES_NOTHING, cycles, passes);
    return cycles;
}

unsigned shared_bank_cycles(unsigned banks, const WarpAccess *access, BankSharing sharing) {
    return serve_groups(banks, access, sharing, NULL);
}

unsigned shared_bank_passes(unsigned banks, const WarpAccess *access, BankSharing sharing,
                            BankPasses *passes) {
    passes->count = 0;
    return serve_groups(banks, access, sharing, passes);
}

unsigned *bank_memo_entry(BankMemo *memo, const WarpAccess *access, uint64_t variant) {
    uint64_t form = (variant << 8U | access->row_shift) << 8U | access->bytes;
    uint64_t key = access->mask + form * 31 + (uint64_t)access->stride * 8191 +
                   (uint64_t)access->row_stride * 524287;
    struct BankAnswer *known =
        &memo->answers[scale_to(quick_hash(key), G_N_ELEMENTS(memo->answers))];
    if (known->mask != access->mask || known->form != form || known->stride != access->stride ||
        known->row_stride != access->row_stride)
        *known = (struct BankAnswer){access->mask, form, access->stride, access->row_stride, 0};
    return &known->cycles;
}

/* The same for listed lanes from the first on. A loop over a tile moves them all alike. */
static unsigned *entry_for_list(BankMemo *memo, const WarpAccess *access, BankSharing sharing) {
    unsigned count = count_bits(access->mask);
    uint64_t offsets[MAX_WARP_WIDTH], origin = access->lanes[0] / WORD_BYTES * WORD_BYTES, sum = 0;
    for (unsigned lane = 0; lane < count; lane++)
        sum += offsets[lane] = access->lanes[lane] - origin;
    uint64_t form = ((uint64_t)count << 8U | sharing) << 8U | access->bytes;
    struct ListAnswer *known =
        &memo->lists[scale_to(quick_hash(sum + form), G_N_ELEMENTS(memo->lists))];
    if (known->form != form || memcmp(known->offsets, offsets, count * sizeof *offsets) != 0) {
        memcpy(known->offsets, offsets, count * sizeof *offsets);
        known->form = form;
        known->cycles = 0;
    }
    return &known->cycles;
}

unsigned remembered_bank_cycles(BankMemo *memo, unsigned banks, const WarpAccess *access,
                                BankSharing sharing) {
    /* Atomics mostly go where data says, which does not repeat. */
    bool may_repeat = access->mask & 1U && is_one_run(access->mask) && sharing != SHARES_NOTHING;
    if (access->lanes && !may_repeat)
        return shared_bank_cycles(banks, access, sharing);
    unsigned *cycles =
        access->lanes ? entry_for_list(memo, access, sharing)
                      : bank_memo_entry(memo, access, access->base % WORD_BYTES << 8U | sharing);
    if (*cycles == 0)
        *cycles = shared_bank_cycles(banks, access, sharing);
    return *cycles;
}

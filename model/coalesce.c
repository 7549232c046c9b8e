#include "model/coalesce.h"

#include <glib.h>

typedef struct {
    LineAccess *lines;
    unsigned count;
    uint64_t line_bytes;
    uint64_t highest; /* a line above this one needs no search */
} LineList;

static inline void add_words(LineList *list, uint64_t line, uint64_t words) {
    if (line <= list->highest) {
        for (unsigned i = list->count; i-- > 0;) {
            if (list->lines[i].address == line) {
                list->lines[i].words |= words;
                return;
            }
        }
    }
    list->highest = MAX(list->highest, line);
    list->lines[list->count++] = (LineAccess){line, words};
}

static inline void add_range(LineList *list, uint64_t address, uint64_t bytes) {
    while (bytes > 0) {
        uint64_t offset = address & (list->line_bytes - 1);
        uint64_t taken = MIN(bytes, list->line_bytes - offset);
        unsigned first = (unsigned)(address % SPAN_BYTES / WORD_BYTES);
        unsigned last = (unsigned)((address + taken - 1) % SPAN_BYTES / WORD_BYTES);
        add_words(list, address - offset, (UINT64_MAX >> (63 - last)) & (UINT64_MAX << first));
        address += taken;
        bytes -= taken;
    }
}

unsigned coalesce(unsigned line_bytes, const WarpAccess *access, LineAccess *lines) {
    LineList list = {.lines = lines, .line_bytes = line_bytes};
    bool dense = !access->lanes && access->stride >= 0 && access->stride <= access->bytes;
    unsigned row_lanes = 1U << access->row_shift;
    for (uint64_t left = access->mask; left;) {
        unsigned first = lowest_bit(left);
        uint64_t row = left & (low_bits(row_lanes) << (first & ~(row_lanes - 1)));
        left &= ~row;
        if (dense && is_one_run(row)) {
            add_range(&list, lane_address(access, first),
                      (uint64_t)access->stride * (count_bits(row) - 1) + access->bytes);
            continue;
        }
        FOR_EACH_BIT (lane, row)
            add_range(&list, lane_address(access, lane), access->bytes);
    }
    return list.count;
}

unsigned most_lanes_on_one_address(unsigned line_bytes, const WarpAccess *access, uint64_t line) {
    uint8_t lanes_on_word[SPAN_BYTES / WORD_BYTES] = {0};
    unsigned most = 1;
    FOR_EACH_BIT (lane, access->mask) {
        uint64_t offset = lane_address(access, lane) - line;
        if (offset >= line_bytes)
            continue;
        unsigned lanes = ++lanes_on_word[offset / WORD_BYTES];
        most = MAX(most, lanes);
    }
    return most;
}

static bool fours_are_adjacent(const WarpAccess *access) {
    if (!access->lanes && access->row_shift >= 2)
        return access->stride == 0 || access->stride == access->bytes;
    FOR_EACH_BIT (lane, access->mask & access->mask << 1U & ~UINT64_C(0x1111111111111111)) {
        uint64_t step = lane_address(access, lane) - lane_address(access, lane - 1);
        if (step != 0 && step != access->bytes)
            return false;
    }
    return true;
}

unsigned address_cycles(const Gpu *gpu, const WarpAccess *access, bool is_load) {
    unsigned rate = gpu->l1.address_lanes;
    if (gpu->l1.adjacent_address_lanes > rate && is_load && access->bytes <= WORD_BYTES &&
        fours_are_adjacent(access))
        rate = gpu->l1.adjacent_address_lanes;
    return (highest_bit(access->mask) >> lowest_bit(rate)) + 1;
}

#include "model/coalesce.h"

#include <glib.h>

typedef struct {
    LineAccess *lines;
    unsigned count;
    uint64_t line_bytes;
    /* A line needs no search if it is above the highest so far, or the first with its hash. */
    uint64_t highest, hashes;
} LineList;

static inline void add_words(LineList *list, uint64_t line, uint64_t words) {
    uint64_t hash = UINT64_C(1) << (quick_hash(line) >> 58U);
    if (line <= list->highest && list->hashes & hash) {
        for (unsigned i = list->count; i-- > 0;) {
            if (list->lines[i].address == line) {
                list->lines[i].words |= words;
                return;
            }
        }
    }
    list->highest = MAX(list->highest, line);
    list->hashes |= hash;
    list->lines[list->count++] = (LineAccess){line, words};
}

static inline void add_range(LineList *list, uint64_t address, uint64_t bytes) {
    while (bytes > 0) {
        uint64_t offset = address & (list->line_bytes - 1);
        uint64_t taken = MIN(bytes, list->line_bytes - offset);
        add_words(list, address - offset, words_between(address, taken));
        address += taken;
        bytes -= taken;
    }
}

/* Nearly every lane lies within a line, and many in that of the lane before. */
static inline void add_lane(LineList *list, uint64_t address, uint64_t bytes) {
    uint64_t offset = address & (list->line_bytes - 1);
    if (bytes - 1 >= list->line_bytes - offset)
        add_range(list, address, bytes);
    else if (list->count > 0 && list->lines[list->count - 1].address == address - offset)
        list->lines[list->count - 1].words |= words_between(address, bytes);
    else
        add_words(list, address - offset, words_between(address, bytes));
}

/* Lanes that are whole lines apart have a line each, in which they touch the same words. */
static bool has_a_line_for_each_lane(unsigned line_bytes, const WarpAccess *access) {
    return access->stride > 0 && access->stride <= UINT32_MAX &&
           (access->stride & (line_bytes - 1)) == 0 && access->bytes > 0 &&
           (access->base & (line_bytes - 1)) + access->bytes <= line_bytes;
}

static unsigned list_line_of_each_lane(unsigned line_bytes, const WarpAccess *access,
                                       LineAccess *lines) {
    uint64_t offset = access->base & (line_bytes - 1), words = words_between(offset, access->bytes);
    unsigned count = 0;
    FOR_EACH_BIT (lane, access->mask) {
        uint64_t line = access->base - offset + lane * (uint64_t)access->stride;
        lines[count++] = (LineAccess){line, words << (line % SPAN_BYTES / WORD_BYTES)};
    }
    return count;
}

/* Adjacent lanes whose bytes leave no gap. */
static inline bool is_one_range(const WarpAccess *access) {
    return (uint64_t)access->stride <= access->bytes && is_one_run(access->mask);
}

static inline unsigned list_lines_of_range(unsigned line_bytes, const WarpAccess *access,
                                           LineAccess *lines) {
    uint64_t stride = (uint64_t)access->stride;
    uint64_t address = access->base + stride * lowest_bit(access->mask);
    unsigned count = 0;
    for (uint64_t left = stride * (count_bits(access->mask) - 1) + access->bytes; left > 0;) {
        uint64_t offset = address & (line_bytes - 1), taken = MIN(left, line_bytes - offset);
        lines[count++] = (LineAccess){address - offset, words_between(address, taken)};
        address += taken;
        left -= taken;
    }
    return count;
}

G_GNUC_NO_INLINE static unsigned list_any_lines(unsigned line_bytes, const WarpAccess *access,
                                                LineAccess *lines) {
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
            add_lane(&list, lane_address(access, lane), access->bytes);
    }
    return list.count;
}

unsigned coalesce(unsigned line_bytes, const WarpAccess *access, LineAccess *lines) {
    if (access->mask && is_evenly_spaced(access)) {
        if (is_one_range(access))
            return list_lines_of_range(line_bytes, access, lines);
        if (has_a_line_for_each_lane(line_bytes, access))
            return list_line_of_each_lane(line_bytes, access, lines);
    }
    return list_any_lines(line_bytes, access, lines);
}

/* Whether lane k of the group names word k of an aligned segment. */
static bool is_in_order(const WarpAccess *group, unsigned lanes) {
    uint64_t segment_bytes = (uint64_t)lanes * group->bytes, first = lowest_bit(group->mask);
    uint64_t segment = lane_address(group, first) - first % lanes * group->bytes;
    FOR_EACH_BIT (lane, group->mask)
        if (lane_address(group, lane) != segment + lane % lanes * group->bytes)
            return false;
    return group->bytes >= WORD_BYTES && segment % segment_bytes == 0;
}

G_GNUC_NO_INLINE static unsigned coalesce_each_group(const Gpu *gpu, unsigned line_bytes,
                                                     const WarpAccess *access, LineAccess *lines) {
    unsigned lanes = MIN(gpu->l1.request_lanes, gpu->sm.warp_width), count = 0;
    WarpAccess group = *access;
    for (uint64_t left = access->mask; left; left &= ~group.mask) {
        group.mask = access->mask & low_bits(lanes) << lowest_bit(left) / lanes * lanes;
        if (gpu->l1.coalesces_in_order && !is_in_order(&group, lanes))
            group.mask = left & -left;
        count += coalesce(line_bytes, &group, lines + count);
    }
    return count;
}

unsigned coalesce_by_groups(const Gpu *gpu, unsigned line_bytes, const WarpAccess *access,
                            LineAccess *lines) {
    bool is_one_group = gpu->l1.request_lanes >= gpu->sm.warp_width && !gpu->l1.coalesces_in_order;
    return is_one_group ? coalesce(line_bytes, access, lines)
                        : coalesce_each_group(gpu, line_bytes, access, lines);
}

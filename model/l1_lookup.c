#include "model/l1_lookup.h"

#include <glib.h>

enum { MAX_TAG_BANKS = 16, QUAD = 4 };

/* A hashed bank is the exclusive or of the low digits of the line's number. */
typedef struct {
    unsigned line_shift, digit_bits;
    uint64_t digits; /* the lowest bit of each that counts */
} TagBanks;

static TagBanks tag_banks_of(const Gpu *gpu) {
    static const uint64_t HASHED_DIGITS[] = {0, 0xFFFFFFFF, 0x55555555, 0x249249249249, 0x11111111};
    unsigned digit_bits = lowest_bit(gpu->l1.tag_banks);
    return (TagBanks){lowest_bit(MAX(gpu->l1.line_bytes, gpu->l1.sector_bytes)), digit_bits,
                      gpu->l1.hashed ? HASHED_DIGITS[digit_bits] : 1};
}

static inline unsigned tag_bank(TagBanks banks, uint64_t address) {
    uint64_t line = address >> banks.line_shift;
    unsigned bank = 0;
    for (unsigned bit = banks.digit_bits; bit-- > 0;)
        bank = 2 * bank + count_bits(line >> bit & banks.digits) % 2;
    return bank;
}

G_ALWAYS_INLINE static inline unsigned deepest_bank(TagBanks banks, const LineAccess *lines,
                                                    unsigned count) {
    uint8_t depth[MAX_TAG_BANKS] = {0}, deepest = 0;
    for (unsigned i = 0; i < count; i++) {
        uint8_t in_bank = ++depth[tag_bank(banks, lines[i].address)];
        deepest = MAX(deepest, in_bank);
    }
    return deepest;
}

static unsigned tag_cycles(const Gpu *gpu, const LineAccess *lines, unsigned count) {
    if (count <= 1)
        return 1;
    TagBanks banks = tag_banks_of(gpu);
    if (banks.digit_bits == 2) /* the usual four banks, which thus need no loop over bits */
        return deepest_bank((TagBanks){banks.line_shift, 2, banks.digits}, lines, count);
    return deepest_bank(banks, lines, count);
}

/* Steps are a few lanes, so each lane is simply compared with those before it. */
static unsigned step_cycles(const Gpu *gpu, const WarpAccess *access, uint64_t step) {
    uint64_t line_bytes = MAX(gpu->l1.line_bytes, gpu->l1.sector_bytes);
    uint64_t row_bytes = (uint64_t)gpu->l1.banks * WORD_BYTES, addresses[MAX_WARP_WIDTH];
    uint8_t depth[MAX_TAG_BANKS] = {0};
    TagBanks tag_banks = tag_banks_of(gpu);
    unsigned count = 0, cycles = 0;
    FOR_EACH_BIT (lane, step) {
        uint64_t address = lane_address(access, lane) & ~(WORD_BYTES - UINT64_C(1));
        bool is_new_line = true, is_new_word = true;
        unsigned in_bank = 1;
        for (unsigned i = 0; i < count; i++) {
            uint64_t difference = addresses[i] ^ address;
            is_new_word &= difference != 0;
            is_new_line &= difference >= line_bytes;
            in_bank += (difference & (row_bytes - 1)) == 0;
        }
        if (!is_new_word)
            continue;
        addresses[count++] = address;
        unsigned in_tag_bank = is_new_line ? ++depth[tag_bank(tag_banks, address)] : 0;
        cycles = MAX(cycles, MAX(in_bank, in_tag_bank));
    }
    return MAX(cycles, (unsigned)(((uint64_t)count * access->bytes + row_bytes - 1) >>
                                  lowest_bit(row_bytes)));
}

static bool quads_are_adjacent(const WarpAccess *access, uint64_t lanes) {
    FOR_EACH_BIT (lane, lanes & lanes << 1U & ~UINT64_C(0x1111111111111111)) {
        uint64_t distance = lane_address(access, lane) - lane_address(access, lane - 1);
        if (distance != 0 && distance != access->bytes)
            return false;
    }
    return true;
}

static unsigned quad_cycles(const Gpu *gpu, const WarpAccess *access, uint64_t lanes) {
    const uint64_t first_of_each = UINT64_C(0x1111111111111111);
    unsigned sum = 0, most = 0;
    for (unsigned place = 0; place < QUAD; place++) {
        unsigned cycles = step_cycles(gpu, access, lanes & first_of_each << place);
        sum += cycles;
        most = MAX(most, cycles);
    }
    return quads_are_adjacent(access, lanes) ? most : sum;
}

static unsigned stepped_cycles(const Gpu *gpu, const WarpAccess *access, bool is_load) {
    bool by_quads = gpu->l1.merges_quads && is_load && access->bytes <= WORD_BYTES;
    unsigned lanes = MIN(gpu->l1.lookup_lanes * (by_quads ? QUAD : 1), MAX_WARP_WIDTH), cycles = 0;
    /* Lanes that fill consecutive words once cannot meet in a bank. */
    bool is_dense = !access->lanes && access->mask >> 1U >> low_bits(access->row_shift) == 0 &&
                    (access->stride == 0 || access->stride == access->bytes) &&
                    lanes * access->bytes <= gpu->l1.banks * WORD_BYTES && gpu->l1.tag_banks > 1 &&
                    !gpu->l1.hashed;
    for (uint64_t left = access->mask; left;) {
        uint64_t step = left & low_bits(lanes) << (lowest_bit(left) & ~(lanes - 1));
        left &= ~step;
        cycles += is_dense   ? 1
                  : by_quads ? quad_cycles(gpu, access, step)
                             : step_cycles(gpu, access, step);
    }
    return cycles;
}

/* Without a hash, moving an access by whole lines only renumbers the banks. */
static unsigned remembered_stepped_cycles(const Gpu *gpu, BankMemo *memo, const WarpAccess *access,
                                          bool is_load) {
    if (access->lanes || gpu->l1.hashed)
        return stepped_cycles(gpu, access, is_load);
    uint64_t offset = access->base & (MAX(gpu->l1.line_bytes, gpu->l1.sector_bytes) - 1);
    unsigned *cycles = bank_memo_entry(memo, access, 2 * offset + is_load);
    if (*cycles == 0)
        *cycles = stepped_cycles(gpu, access, is_load);
    return *cycles;
}

/* Whether its lanes are served together, and name words of one line that all have their own bank.
 */
static bool fits_banks_once(const Gpu *gpu, const WarpAccess *access, unsigned line_count) {
    return line_count == 1 && access->bytes <= WORD_BYTES && gpu->sm.warp_width <= gpu->l1.banks &&
           MAX(gpu->l1.line_bytes, gpu->l1.sector_bytes) <= gpu->l1.banks * WORD_BYTES;
}

unsigned l1_lookup_cycles(const Gpu *gpu, BankMemo *memo, const WarpAccess *access, bool is_load,
                          const LineAccess *lines, unsigned line_count) {
    unsigned addressing = (highest_bit(access->mask) >> lowest_bit(gpu->l1.address_lanes)) + 1;
    if (gpu->l1.lookup_lanes < gpu->sm.warp_width) {
        unsigned steps = remembered_stepped_cycles(gpu, memo, access, is_load);
        return MAX(addressing, steps);
    }
    unsigned data = fits_banks_once(gpu, access, line_count)
                        ? 1
                        : remembered_bank_cycles(memo, gpu->l1.banks, access, SHARES_WORDS);
    unsigned tags = tag_cycles(gpu, lines, line_count);
    return MAX(addressing, MAX(data, tags));
}

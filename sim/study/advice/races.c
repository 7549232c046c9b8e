#include "sim/study/advice/races.h"

/* An access to some bytes of one word. */
typedef struct {
    uint32_t site, interval; /* between barriers, from 1; 0 where there was no access */
    uint16_t thread, warp;
    uint8_t op_class, bytes; /* a bit for each */
} Use;

/* Reads of two warps are kept, so that a writer always finds one that is not its own. */
typedef struct {
    Use write, update, reads[2]; /* the second is by an atomic */
} Word;

struct RaceCheck {
    Word *words;
    uint64_t word_count;
    uint32_t *barriers; /* that each warp has passed */
    unsigned warp_width;
    bool has_race, has_fence, takes_tickets;
    Race race;
};

RaceCheck *race_check_new(uint64_t shared_bytes, unsigned warps, unsigned warp_width) {
    uint64_t words = divide_up(shared_bytes, WORD_BYTES);
    RaceCheck *check = g_new(RaceCheck, 1);
    *check =
        (RaceCheck){g_new0(Word, words), words, g_new0(uint32_t, warps), .warp_width = warp_width};
    return check;
}

void race_check_free(RaceCheck *check) {
    g_free(check->words);
    g_free(check->barriers);
    g_free(check);
}

static bool overlap(const Use *one, const Use *other) {
    return one->interval == other->interval && one->bytes & other->bytes;
}

/* Values are not known here. Stores of one line to one word are taken to store the same, as those
 * that raise a flag do. */
static bool conflict(const Use *earlier, const Use *later) {
    bool commute = earlier->op_class == later->op_class &&
                   (later->op_class != OP_STORE || earlier->site == later->site);
    return overlap(earlier, later) && earlier->warp != later->warp && !commute;
}

static void compare(RaceCheck *check, uint64_t word, const Use *earlier, Use later) {
    if (check->has_race || !conflict(earlier, &later))
        return;
    check->has_race = true;
    check->race = (Race){word * WORD_BYTES,
                         {earlier->site, earlier->thread, earlier->op_class},
                         {later.site, later.thread, later.op_class}};
}

static inline void use_word(RaceCheck *check, uint64_t index, Use use) {
    Word *word = &check->words[index];
    if (word->write.interval == use.interval || word->update.interval == use.interval) {
        compare(check, index, &word->write, use);
        compare(check, index, &word->update, use);
    }
    if (use.op_class != OP_LOAD) {
        compare(check, index, &word->reads[0], use);
        compare(check, index, &word->reads[1], use);
        *(use.op_class == OP_STORE ? &word->write : &word->update) = use;
    } else if (!overlap(&word->write, &use)) { /* else it has read what it stored itself */
        bool is_second = word->reads[0].interval == use.interval && word->reads[0].warp != use.warp;
        word->reads[is_second] = use;
    }
}

static inline void use_bytes(RaceCheck *check, uint64_t address, unsigned bytes, Use use) {
    uint64_t end = MIN(address + bytes, check->word_count * WORD_BYTES);
    for (use.bytes = (uint8_t)low_bits(WORD_BYTES);
         address % WORD_BYTES == 0 && address + WORD_BYTES <= end; address += WORD_BYTES)
        use_word(check, address / WORD_BYTES, use);
    while (address < end) {
        unsigned first = (unsigned)(address % WORD_BYTES);
        unsigned count = (unsigned)MIN(end - address, WORD_BYTES - first);
        use.bytes = (uint8_t)(low_bits(count) << first);
        use_word(check, address / WORD_BYTES, use);
        address += count;
    }
}

/* Of a row of lanes that all name one address, those between its ends add nothing. */
static uint64_t telling_lanes(const WarpAccess *access) {
    if (access->lanes || access->stride != 0)
        return access->mask;
    uint64_t row_ends = 0, row_lanes = UINT64_C(1) << access->row_shift;
    for (uint64_t first = 0; first < MAX_WARP_WIDTH; first += row_lanes)
        row_ends |= (1U | UINT64_C(1) << (row_lanes - 1)) << first;
    uint64_t between = access->mask << 1U & access->mask >> 1U & ~row_ends;
    return access->mask & ~between;
}

void race_check_note(RaceCheck *check, unsigned warp, const WarpOp *op) {
    const Instruction *instruction = op->instruction;
    check->barriers[warp] += instruction->op_class == OP_BARRIER;
    check->has_fence |= instruction->op_class == OP_FENCE;
    if (!is_memory_class(instruction->op_class) || op->space != SPACE_SHARED || instruction->async)
        return;
    Use use = {instruction->site, check->barriers[warp] + 1, .warp = (uint16_t)warp,
               .op_class = instruction->op_class};
    /* A CAS loop starts with a plain load, and its swap finds out whether that was overtaken. */
    if (instruction->op_class == OP_ATOMIC && !is_posted(instruction)) {
        check->takes_tickets = true;
        return;
    }
    FOR_EACH_BIT (lane, op->access.bytes && !check->has_race ? telling_lanes(&op->access) : 0) {
        use.thread = (uint16_t)((uint64_t)warp * check->warp_width + lane);
        use_bytes(check, lane_address(&op->access, lane), op->access.bytes, use);
    }
}

/* With a fence, an atomic whose old value is used can hand data from one warp to another. */
const Race *race_check_finish(const RaceCheck *check) {
    return check->has_race && !(check->has_fence && check->takes_tickets) ? &check->race : NULL;
}

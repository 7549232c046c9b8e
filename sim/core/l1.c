#include "sim/core/l1.h"

#include "sim/core/misses.h"

enum { CONSTANT_WAYS = 4 };

/* So many of a line's words have their bit in its own `used_words`. */
enum { NOTED_WORDS = 32 };

void l1_init(Sm *sm) {
    Replay *replay = sm->replay;
    const Gpu *gpu = replay->gpu;
    unsigned line_bytes = replay->l1_line_bytes;
    cache_init(&sm->l1,
               (CacheShape){replay->occupancy.l1_bytes, line_bytes, gpu->l1.ways, 1,
                            .is_plain = !gpu->l1.hashed},
               &replay->arena);
    sm->l1.spare_victims = MIN(gpu->l1.victim_ways, MAX(sm->l1.ways, 1)) - 1;
    if (!sm->constant_cache->lines) /* else another SM that shares it has made it */
        cache_init(sm->constant_cache,
                   (CacheShape){(uint64_t)gpu->constant.size_kib * 1024,
                                gpu_constant_line_bytes(gpu), CONSTANT_WAYS, 1, .is_plain = false},
                   &replay->arena);
    if (line_bytes > NOTED_WORDS * WORD_BYTES)
        sm->more_used_words = ARENA_NEW(&replay->arena, uint32_t, sm->l1.line_count);
    sm->replies = ARENA_NEW(&replay->arena, uint64_t, gpu->l1.max_misses);
    sm->tlb = device_tlb(replay->device, sm->number);
    sm->next_reply = NEVER;
}

/* Fetches the sectors that are neither there nor on their way. Returns whether there were any. */
G_ALWAYS_INLINE static inline bool fetch_absent(Sm *sm, Access *access, CacheLine *line,
                                                LineRequest request, Cycle time) {
    request.pieces &= (Pieces)~line->valid;
    if (!request.pieces)
        return false;
    line->valid |= request.pieces;
    line->filling |= request.pieces;
    line->miss = (uint16_t)miss_start(sm, access, request, line, time);
    return true;
}

/* Marks words of a line as used, and returns how many were not yet. A line that was just made has
 * none, and no valid sector. */
static inline unsigned use_words(Sm *sm, CacheLine *line, uint64_t words) {
    uint32_t low = (uint32_t)words, high = (uint32_t)(words >> NOTED_WORDS),
             known = line->used_words;
    unsigned fresh = 0;
    if (G_UNLIKELY(sm->more_used_words)) {
        uint32_t *used = &sm->more_used_words[line - sm->l1.lines];
        *used = line->valid ? *used : 0;
        fresh = count_bits(high & ~*used);
        *used |= high;
    } else {
        low |= high; /* the line lies in one half of its span */
    }
    line->used_words = known | low;
    return fresh + count_bits(low & ~known);
}

G_ALWAYS_INLINE static inline void load_lines(Sm *sm, Access *access, const LineAccess *lines,
                                              unsigned count, Cycle start) {
    const Gpu *gpu = sm->replay->gpu;
    unsigned sector_bytes = load_sector_bytes(gpu, access->skips_l1);
    Retention retention = retention_of(access->instruction);
    uint32_t sets[MAX_LINES_PER_ACCESS];
    for (unsigned i = 0; i < count; i++) {
        sets[i] = spread_place_again(&sm->l1.sets, &sm->latest_run, lines[i].address);
        if (count > 1)
            cache_prefetch_set_and_lines(&sm->l1, sets[i]);
    }
    uint16_t awaited[MAX_LINES_PER_ACCESS]; /* joined last, when the host has fetched them */
    unsigned awaited_count = 0;
    uint64_t read_bytes = 0, hit_bytes = 0, used_words = 0;
    for (unsigned i = 0; i < count; i++) {
        Pieces pieces = whole_sectors(pieces_touched(lines[i].words), sector_bytes);
        LineRequest request = {.address = lines[i].address, .pieces = pieces};
        read_bytes += bytes_in(pieces);
        if (access->skips_l1) {
            used_words += count_bits(lines[i].words);
            miss_start(sm, access, request, NULL, lookup_time(gpu, start, i));
            continue;
        }
        CacheLine *line = cache_claim_in(&sm->l1, sets[i], request.address, retention);
        used_words += use_words(sm, line, lines[i].words);
        hit_bytes += bytes_in(pieces & line->valid);
        if (pieces & line->filling) {
            awaited[awaited_count++] = line->miss;
            host_prefetch(miss_at(sm, line->miss));
        }
        fetch_absent(sm, access, line, request, lookup_time(gpu, start, i));
    }
    for (unsigned i = 0; i < awaited_count; i++)
        miss_join(sm, access, awaited[i]);
    Counters *counters = sm->replay->counters;
    counters->l1_read_bytes += read_bytes;
    counters->l1_hit_bytes += hit_bytes;
    counters->l1_used_bytes += used_words * WORD_BYTES;
}

void l1_load(Sm *sm, Access *access, const LineAccess *lines, unsigned count, Cycle start) {
    if (count == 1) /* most loads, for which the compiler then leaves no loops */
        load_lines(sm, access, lines, 1, start);
    else
        load_lines(sm, access, lines, count, start);
}

void l1_load_constant(Sm *sm, Access *access, uint64_t address, Cycle time) {
    unsigned line_bytes = gpu_constant_line_bytes(sm->replay->gpu);
    Pieces piece = (Pieces)(1U << (address % SPAN_BYTES / PIECE_BYTES));
    LineRequest request = {.address = address & ~(line_bytes - UINT64_C(1)),
                           .pieces = whole_sectors(piece, line_bytes)};
    CacheLine *line = cache_claim(sm->constant_cache, address, KEEP_NORMALLY, NULL);
    /* A reply only reaches the SM that asked, so another that finds the line on its way asks too.
     */
    if (line->filling && line->filling_sm != sm->number) {
        if (line_tag(&sm->awaited_constants) != line_tag(line))
            sm->awaited_constants = empty_line(line_tag(line));
        line = &sm->awaited_constants;
    }
    if (request.pieces & line->filling)
        miss_join(sm, access, line->miss);
    if (fetch_absent(sm, access, line, request, time)) {
        line->filling_sm = sm->number;
        miss_at(sm, line->miss)->is_constant = true;
    }
}

/* The L1 writes through. With write allocation it also keeps the sectors that a store fills. */
void l1_store(Sm *sm, Access *access, LineAccess touched, Cycle time) {
    const Gpu *gpu = sm->replay->gpu;
    LineRequest request = {.address = touched.address,
                           .kind = REQUEST_WRITE,
                           .pieces = pieces_touched(touched.words),
                           .covered = pieces_covered(touched.words)};
    sm->replay->counters->l1_write_bytes += bytes_in(request.pieces);
    Pieces filled = (Pieces)~whole_sectors((Pieces)~request.covered, gpu->l1.sector_bytes);
    if (filled && gpu->l1.write_allocate && !access->skips_l1) {
        CacheLine *line =
            cache_claim(&sm->l1, touched.address, retention_of(access->instruction), NULL);
        use_words(sm, line, touched.words);
        line->valid |= filled;
    }
    miss_start(sm, access, request, NULL, time);
}

void l1_atomic(Sm *sm, Access *access, LineAccess touched, AtomicWork work, Cycle time) {
    LineRequest request = {.address = touched.address,
                           .kind = REQUEST_ATOMIC,
                           .pieces = pieces_touched(touched.words),
                           .atomic = work};
    sm->replay->counters->l1_write_bytes += bytes_in(request.pieces);
    miss_start(sm, access, request, NULL, time);
}

void l1_prefetch_lookup(Sm *sm, const WarpAccess *lanes) {
    if (!lanes->mask || !lanes->bytes)
        return;
    uint32_t set = spread_place_again(&sm->l1.sets, &sm->latest_run,
                                      lane_address(lanes, lowest_bit(lanes->mask)));
    cache_prefetch_set_and_lines(&sm->l1, set);
    cache_prefetch_set_and_lines(&sm->l1, set + 1 < sm->l1.sets.count ? set + 1 : 0);
}

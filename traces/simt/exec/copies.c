#include "traces/simt/exec/copies.h"

ClusterPlace place_in_cluster(const Warp *warp, int64_t address) {
    uint64_t offset = (uint64_t)address % WINDOW_BYTES, window = (uint64_t)address - offset;
    uint64_t rank = (window - CLUSTER_WINDOWS) / WINDOW_BYTES;
    if (window == PAIR_LEADER_WINDOW)
        return (ClusterPlace){SHARED_WINDOW + offset, own_rank(warp) & ~1U};
    return rank < cluster_size(warp) ? (ClusterPlace){SHARED_WINDOW + offset, (unsigned)rank}
                                     : own_place(warp, (uint64_t)address);
}

static ThreadBlock *find_block(const Warp *warp, unsigned rank) {
    unsigned own = own_rank(warp);
    return rank == own
               ? warp->block
               : g_hash_table_lookup(warp->launch->open_blocks,
                                     GSIZE_TO_POINTER(warp->block->stream.index - own + rank));
}

ThreadBlock *block_of_rank(const Warp *warp, const Step *step, uint64_t lane, unsigned rank) {
    ThreadBlock *block = find_block(warp, rank);
    if (!block)
        executor_fail(warp, step, lane,
                      "reaches into block %u of its cluster, which has ended; let the cluster "
                      "meet at its barrier first",
                      rank);
    return block;
}

bool place_read(Warp *warp, const Step *step, uint64_t lane, ClusterPlace place, size_t bytes,
                void *out) {
    const Array *array = array_reached(warp, step, lane, place.address, bytes);
    ThreadBlock *own = warp->block;
    ThreadBlock *block = array ? block_of_rank(warp, step, lane, place.rank) : NULL;
    if (!block)
        return false;
    warp->block = block;
    memory_read(warp, lane, array, place.address, bytes, out);
    warp->block = own;
    return true;
}

/* Nothing can read what is written to a block that has ended, or to an array that is not kept. */
bool place_write(Warp *warp, const Step *step, uint64_t lane, ClusterPlace place, size_t bytes,
                 const void *data) {
    const Array *array = array_reached(warp, step, lane, place.address, bytes);
    ThreadBlock *own = warp->block, *block = find_block(warp, place.rank);
    if (!array || !block || !array->keeps_stores)
        return array != NULL;
    warp->block = block;
    bool is_written = memory_write(warp, step, lane, array, place.address, bytes, data);
    warp->block = own;
    return is_written;
}

bool place_spread(Warp *warp, const Step *step, uint64_t lane, ClusterPlace to, uint32_t ranks,
                  size_t bytes, const void *data) {
    FOR_EACH_BIT (rank, ranks ? ranks : 1U << to.rank)
        if (!place_write(warp, step, lane, (ClusterPlace){to.address, (unsigned)rank}, bytes, data))
            return false;
    return true;
}

bool place_copy(Warp *warp, const Step *step, uint64_t lane, ClusterPlace from, ClusterPlace to,
                uint32_t ranks, size_t bytes) {
    g_autofree uint8_t *data = g_malloc(bytes);
    return place_read(warp, step, lane, from, bytes, data) &&
           place_spread(warp, step, lane, to, ranks, bytes, data);
}

void lose_values(Warp *warp, const char *what) {
    Launch *launch = warp->launch;
    if (!launch->has_lost_values)
        add_warning(&launch->warnings, 0,
                    "addresses or branches of %s depend on values that are not computed: those of "
                    "%s",
                    launch->program->name, what);
    launch->has_lost_values = true;
}

/* The flags of the words from this address on. Null outside the block's own shared memory. */
static bool *stale_words(Warp *warp, uint64_t address, uint64_t bytes) {
    uint64_t size = warp->launch->program->space_bytes[SPACE_SHARED];
    uint64_t offset = address - SHARED_WINDOW;
    if (offset >= size || bytes > size - offset)
        return NULL;
    if (!warp->block->is_word_stale)
        warp->block->is_word_stale = g_new0(bool, size / WORD_BYTES + 1);
    return warp->block->is_word_stale + offset / WORD_BYTES;
}

void note_spared_write(Warp *warp, const Array *array, uint64_t address, uint64_t bytes) {
    if (!array->is_read)
        return;
    bool *words = stale_words(warp, address, bytes);
    if (words)
        memset(words, true, divide_up(bytes, WORD_BYTES));
    else
        array_state(warp, array)->has_unkept_writes = true;
}

static void watch_lanes(Warp *warp, const Step *step) {
    size_t count = divide_up(step->pointer_bytes, WORD_BYTES);
    FOR_EACH_BIT (lane, guarded_lanes(warp, step)) {
        bool *words = stale_words(warp, address_in(warp, step, lane), step->pointer_bytes);
        if (words && step->code == CODE_STORE)
            memset(words, !step->computed, count);
        else if (words && memchr(words, true, count))
            lose_values(warp, "a bulk copy or an asynchronous MMA, in shared memory that plain "
                              "stores write too; give those a shared array of their own");
    }
}

bool run_watched_access(Warp *warp, const Step *step, WarpOp *op) {
    if (program_array(warp->launch->program, step->array)->loses_stores &&
        (step->computed || step->code == CODE_STORE))
        watch_lanes(warp, step);
    return (step->code == CODE_STORE ? run_store : run_load)(warp, step, op);
}

#include "traces/simt/exec/run_blocks.h"

#include "model/support/parallel.h"
#include "traces/workload/block_walk.h"

enum {
    POLLS_IN_A_TURN = 16,         /* of a warp, before another gets its turn */
    LEAST_CHUNK_THREADS = 1 << 13 /* for which another core is worth starting */
};

static void free_launch(KernelSource *source) {
    launch_destroy((Launch *)source);
    g_free(source);
}

static const SourceMethods METHODS = {launch_open_block, launch_close_block, executor_next,
                                      .free = free_launch};

Launch *values_launch_new(const Program *program, LaunchMemory *memory, unsigned warp_width) {
    Launch *launch = g_new(Launch, 1);
    launch_init(launch, program, memory, warp_width);
    launch->source.methods = &METHODS;
    launch->source.shares_values = true;
    return launch;
}

/* Returns whether the block has ended. One that may be waiting for others only gets a turn. */
static bool advance(Launch *launch, BlockWalk *walk) {
    bool polls = launch->program->polls_memory;
    WarpOp op;
    for (unsigned done = 1; block_walk_next(walk, &op); done++) {
        if (polls && done % POLLS_IN_A_TURN == 0)
            block_walk_pass_turn(walk);
        if (polls && done == POLLS_IN_A_TURN * walk->warps)
            return false;
    }
    for (unsigned i = 0; i < walk->block_count && !launch->source.error; i++)
        if (walk->blocks[i].running)
            fail_at_barriers((ThreadBlock *)walk->blocks[i].stream, walk->warps);
    block_walk_end(walk);
    return true;
}

bool run_blocks(Launch *launch, uint64_t first, uint64_t end, unsigned resident) {
    g_autoptr(GArray) open = g_array_new(false, false, sizeof(BlockWalk));
    KernelSource *source = &launch->source;
    launch->next_block = first;
    do {
        while (launch->next_block < end && open->len < resident && !source->error &&
               check_not_cancelled(launch->scope, &source->error)) {
            BlockWalk walk;
            block_walk_start(&walk, source, launch->pool.width);
            walk.shows_all_blocks = true;
            if (!advance(launch, &walk))
                g_array_append_val(open, walk);
        }
        unsigned still_open = 0;
        for (unsigned i = 0; i < open->len; i++)
            if (!advance(launch, &g_array_index(open, BlockWalk, i)))
                g_array_index(open, BlockWalk, still_open++) = g_array_index(open, BlockWalk, i);
        g_array_set_size(open, still_open);
    } while (open->len > 0 || (launch->next_block < end && !source->error));
    return !source->error;
}

typedef struct {
    uint64_t first; /* of its chunk's blocks */
    char *text;
} Printed;

/* Threads take chunks of the grid in order, and finish each that they take. So the first error of
 * the grid is always among those that they meet. */
typedef struct {
    uint64_t blocks, chunk_blocks;
    unsigned resident;
    _Atomic uint64_t next;
    GMutex lock;
    GArray *printed; /* Printed, by the chunks that print at all */
} Grid;

typedef struct {
    Grid *grid;
    Launch *launch;
    uint64_t first; /* of its last chunk */
} Worker;

static void work(void *workers, size_t index) {
    Worker *worker = (Worker *)workers + index;
    Grid *grid = worker->grid;
    while ((worker->first = atomic_fetch_add(&grid->next, grid->chunk_blocks)) < grid->blocks) {
        uint64_t end = MIN(worker->first + grid->chunk_blocks, grid->blocks);
        bool has_ended = run_blocks(worker->launch, worker->first, end, grid->resident);
        GString *printed = worker->launch->printed;
        if (printed && printed->len > 0) {
            g_mutex_lock(&grid->lock);
            g_array_append_vals(grid->printed, &(Printed){worker->first, g_strdup(printed->str)},
                                1);
            g_mutex_unlock(&grid->lock);
            g_string_truncate(printed, 0);
        }
        if (!has_ended) {
            grid->next = grid->blocks;
            return;
        }
    }
}

static uint64_t chunk_blocks_of(const Program *program) {
    uint64_t blocks = dim3_volume(program->grid);
    bool is_ordered = program->polls_memory;
    FOR_EACH_STEP (step, program)
        is_ordered |= step->reads_clock;
    uint64_t least = divide_up(LEAST_CHUNK_THREADS, dim3_volume(program->block));
    return is_ordered ? blocks
                      : round_up(least, program->independent_run * MAX(program->cluster_blocks, 1));
}

static int by_first_block(gconstpointer a, gconstpointer b) {
    return ((const Printed *)a)->first < ((const Printed *)b)->first ? -1 : 1;
}

/* In the order of the grid, as far as the chunk that failed. */
static void collect_printed(GArray *chunks, const Worker *failed, GString *printed) {
    g_array_sort(chunks, by_first_block);
    for (unsigned i = 0; i < chunks->len; i++) {
        const Printed *chunk = &g_array_index(chunks, Printed, i);
        if (!failed || chunk->first <= failed->first)
            g_string_append(printed, chunk->text);
        g_free(chunk->text);
    }
}

bool run_grid(const Program *program, LaunchMemory *memory, const Gpu *gpu, unsigned jobs,
              bool *has_lost_values, GError **error) {
    g_autoptr(GArray) printed = g_array_new(false, false, sizeof(Printed));
    Grid grid = {dim3_volume(program->grid), chunk_blocks_of(program),
                 gpu->sm.count * gpu->sm.max_blocks, .printed = printed};
    g_mutex_init(&grid.lock);
    unsigned count = (unsigned)MIN(jobs ? jobs : g_get_num_processors(),
                                   divide_up(grid.blocks, grid.chunk_blocks));
    g_autofree Worker *workers = g_new0(Worker, count);
    for (unsigned i = 0; i < count; i++) {
        workers[i] = (Worker){&grid, values_launch_new(program, memory, gpu->sm.warp_width), 0};
        workers[i].launch->source.copies_values = true; /* so that every wait is kept */
        workers[i].launch->printed = memory->printed ? g_string_new(NULL) : NULL;
    }
    parallel_for(count, count, work, workers);
    const Worker *failed = NULL;
    for (const Worker *worker = workers; worker < workers + count; worker++)
        if (worker->launch->source.error && (!failed || worker->first < failed->first))
            failed = worker;
    g_mutex_clear(&grid.lock);
    collect_printed(printed, failed, memory->printed);
    if (failed)
        g_propagate_error(error, g_steal_pointer(&failed->launch->source.error));
    for (unsigned i = 0; i < count; i++) {
        *has_lost_values |= workers[i].launch->has_lost_values;
        memory->steps += workers[i].launch->steps;
        kernel_source_free(&workers[i].launch->source);
    }
    return !failed;
}

/* The load/store unit: how long each access occupies it, and which lines it asks the L1 for. */
#include "model/l1_lookup.h"
#include "sim/core/async/async.h"
#include "sim/core/stages.h"
#include "sim/core/watch.h"

/* Where local and constant memory lie, above any address that a program can have. */
#define LOCAL_BASE (UINT64_C(1) << 51U)
#define CONSTANT_BASE (UINT64_C(1) << 52U)
enum { LOCAL_WINDOW_BYTES = 1 << 24, LOCAL_CHUNK_BYTES = 32 };

static Server *unit_behind(Sm *sm, unsigned gate) {
    return &sm->units[gate == GATE_SHARED && sm->replay->gpu->l1.unified ? 0 : gate - GATE_L1];
}

void load_store_update_gates(Sm *sm) {
    Ticks queue = (Ticks)sm->replay->gpu->l1.queue_cycles * TICKS_PER_CYCLE;
    for (unsigned gate = GATE_L1; gate < GATE_COUNT; gate++) {
        bool is_held = gate != GATE_SHARED && sm->held_misses.first != NONE;
        sm->unit_opens[gate - GATE_L1] =
            is_held ? NEVER * TICKS_PER_CYCLE : MAX(unit_behind(sm, gate)->free_at, queue) - queue;
    }
}

/* Books a unit, and sets when the access is ready if it all hits. Returns when it starts. */
static Cycle occupy(Sm *sm, Access *access, unsigned gate, Ticks work, Cycle latency, Cycle now) {
    Server *unit = unit_behind(sm, gate);
    Cycle start = serve(unit, now, work);
    sm->replay->counters->busy[RESOURCE_L1 + gate - GATE_L1] += work;
    access->ready = (unit->free_at - 1) / TICKS_PER_CYCLE + latency;
    return start;
}

static void access_shared(Sm *sm, Access *access, Cycle now) {
    SharedAccess shared = shared_memory_access(sm, access->warp, now);
    occupy(sm, access, GATE_SHARED, shared.work, shared.latency, now);
}

/* The constant cache serves one address a cycle, to all the lanes that name it. */
static void access_constant(Sm *sm, Access *access, Cycle now) {
    const WarpAccess *lanes = &access->warp->op.access;
    uint64_t addresses[MAX_WARP_WIDTH];
    unsigned count = 0;
    FOR_EACH_BIT (lane, lanes->bytes ? lanes->mask : 0) {
        uint64_t address = CONSTANT_BASE + lane_address(lanes, lane);
        unsigned known = 0;
        while (known < count && addresses[known] != address)
            known++;
        addresses[known] = address;
        count = MAX(count, known + 1);
    }
    Cycle start = occupy(sm, access, GATE_CONSTANT, (Ticks)MAX(count, 1) * TICKS_PER_CYCLE,
                         sm->replay->gpu->constant.latency_cycles, now);
    if (access->is_watched)
        watch_constant_lookups(sm, CONSTANT_BASE, count);
    for (unsigned i = 0; i < count; i++)
        l1_load_constant(sm, access, addresses[i], start + i);
}

static uint64_t scalar_address(const WarpOp *op) {
    uint64_t address = lane_address(&op->access, lowest_bit(op->access.mask));
    return op->space == SPACE_CONSTANT ? CONSTANT_BASE + address : address;
}

static unsigned scalar_lines(const Gpu *gpu, const WarpOp *op, LineAccess *lines) {
    uint64_t line_bytes = gpu_constant_line_bytes(gpu), first = scalar_address(op);
    unsigned count = 0;
    for (uint64_t end = first + op->access.bytes; first < end; count++) {
        uint64_t line = first & ~(line_bytes - 1), next = MIN(line + line_bytes, end);
        lines[count] =
            (LineAccess){.address = line, .words = words_between(first, (unsigned)(next - first))};
        first = next;
    }
    return count;
}

static void count_lines(Replay *replay, const Access *access, unsigned lines) {
    SiteCounters *site = &replay->sites[access->instruction->site];
    site->accesses++;
    site->lines += lines;
    replay->counters->l1_accesses++;
    replay->counters->l1_lines += lines;
    access->warp->lines += lines;
}

static void count_request(Replay *replay, const Instruction *instruction, const LineAccess *lines,
                          unsigned count) {
    uint64_t words = 0, sectors = 0;
    for (unsigned i = 0; i < count; i++) {
        words += count_bits(lines[i].words);
        sectors += count_bits(pieces_touched(lines[i].words));
    }
    SiteCounters *site = &replay->sites[instruction->site];
    Counters *counters = replay->counters;
    if (instruction->op_class == OP_LOAD) {
        site->loads++;
        site->load_sectors += sectors;
        counters->l1_loads++;
        counters->l1_load_sectors += sectors;
        counters->l1_loaded_bytes += words * WORD_BYTES;
    } else {
        site->stores++;
        site->store_sectors += sectors;
        counters->l1_stores++;
        counters->l1_store_sectors += sectors;
        counters->l1_stored_bytes += words * WORD_BYTES;
    }
}

/* One address serves the whole warp. It goes through the constant cache, and never the L1. */
static void access_scalar(Sm *sm, Access *access, Cycle now) {
    Replay *replay = sm->replay;
    const Gpu *gpu = replay->gpu;
    const WarpOp *op = &access->warp->op;
    LineAccess lines[MAX_LINES_PER_ACCESS];
    unsigned count = scalar_lines(gpu, op, lines);
    unsigned cycles = (unsigned)divide_up(MAX(op->access.bytes, 1), gpu->constant.bytes_per_cycle);
    cycles = MAX(cycles, count);
    Cycle start = occupy(sm, access, GATE_CONSTANT, (Ticks)cycles * TICKS_PER_CYCLE,
                         gpu->constant.latency_cycles, now);
    if (access->is_watched)
        watch_scalar_lookups(sm, scalar_address(op), lines, count, cycles);
    replay->counters->scalar_loads++;
    if (op->space == SPACE_GLOBAL)
        count_lines(replay, access, count);
    for (unsigned i = 0; i < count; i++)
        l1_load_constant(sm, access, lines[i].address, start + i);
}

/* Threads' stacks are interleaved, so that a warp which reads one variable reads whole lines. Each
 * warp slot of the GPU has its own stretch. */
static WarpAccess interleave_local(const Replay *replay, const WarpAccess *lanes, uint64_t slot,
                                   uint64_t *addresses) {
    WarpAccess spread = *lanes;
    uint64_t width = replay->gpu->sm.warp_width, slots = replay->occupancy.warp_slots;
    uint64_t own = slot * width * LOCAL_CHUNK_BYTES;
    uint64_t all = replay->gpu->sm.count * slots * width * LOCAL_CHUNK_BYTES;
    uint64_t unit = MAX(spread.bytes, WORD_BYTES);
    FOR_EACH_BIT (lane, spread.mask) {
        uint64_t offset = lane_address(lanes, lane) % LOCAL_WINDOW_BYTES;
        uint64_t within = offset % LOCAL_CHUNK_BYTES / unit * unit;
        addresses[lane] =
            LOCAL_BASE + offset / LOCAL_CHUNK_BYTES * all + own + within * width + lane * unit;
    }
    spread.lanes = addresses;
    return spread;
}

unsigned load_store_lines(const Replay *replay, const WarpOp *op, uint64_t slot,
                          LineAccess *lines) {
    if (op->instruction->is_scalar)
        return scalar_lines(replay->gpu, op, lines);
    if (op->space == SPACE_GLOBAL)
        return coalesce_by_groups(replay->gpu, replay->l1_line_bytes, &op->access, lines);
    uint64_t addresses[MAX_WARP_WIDTH];
    WarpAccess spread = interleave_local(replay, &op->access, slot, addresses);
    return coalesce_by_groups(replay->gpu, replay->l1_line_bytes, &spread, lines);
}

static void access_cached(Sm *sm, Access *access, const WarpAccess *lanes, Cycle now) {
    Replay *replay = sm->replay;
    const Gpu *gpu = replay->gpu;
    OpClass op_class = access->instruction->op_class;
    LineAccess lines[MAX_LINES_PER_ACCESS];
    unsigned count = coalesce_by_groups(gpu, replay->l1_line_bytes, lanes, lines);
    unsigned cycles =
        l1_lookup_cycles(gpu, &replay->l1_memo, lanes, op_class == OP_LOAD, lines, count);
    Cycle start = occupy(
        sm, access, GATE_L1, (Ticks)cycles * TICKS_PER_CYCLE,
        gpu->l1.hit_latency_cycles + added_by_passes(cycles, gpu->l1.pass_latency_cycles), now);
    if (access->is_watched)
        watch_l1_lookups(sm, lanes, lines, count, cycles);

    count_lines(replay, access, count);
    count_request(replay, access->instruction, lines, count);
    if (op_class == OP_LOAD) {
        l1_load(sm, access, lines, count, start);
        return;
    }
    bool on_floats = access->instruction->atomic == ATOMIC_ON_FLOATS;
    for (unsigned i = 0; i < count; i++) {
        Cycle time = lookup_time(gpu, start, i);
        if (op_class == OP_STORE)
            l1_store(sm, access, lines[i], time);
        else
            l1_atomic(sm, access, lines[i],
                      atomic_work_in_line(gpu, lanes, on_floats, lines[i].address), time);
    }
}

void load_store_pass_through(Sm *sm, uint64_t bytes, Cycle now) {
    const Gpu *gpu = sm->replay->gpu;
    Ticks work =
        ticks_in((double)bytes * gpu->shared.bank_cycles / (gpu->shared.banks * WORD_BYTES));
    load_store_hold(sm, GATE_SHARED, work, now);
}

void load_store_hold(Sm *sm, unsigned gate, Ticks work, Cycle now) {
    occupy(sm, &(Access){0}, gate, work, 0, now);
    load_store_update_gates(sm);
}

static void add_async_part(Sm *sm, Access *access, Cycle now) {
    const WarpAccess *lanes = &access->warp->op.access;
    if (access->instruction->async == ASYNC_REMOTE) {
        access->ready += cluster_reach(sm, access->warp, access->ready);
        return;
    }
    access->ticket = group_join(access->warp, QUEUE_COPIES);
    if (lanes->bytes > sm->replay->gpu->async.copy_bytes)
        load_store_pass_through(sm, (uint64_t)count_bits(lanes->mask) * lanes->bytes, now);
}

void load_store_execute(Sm *sm, Warp *warp, WaitTicket ticket, Cycle now) {
    const WarpOp *op = &warp->op;
    Access access = {.warp = warp, .instruction = op->instruction, .wait_ticket = ticket};
    access.skips_l1 = skips_l1(sm->replay->gpu, op);
    access.is_watched = sm->replay->watch && watch_catches(sm, &access, now);
    unsigned gate = load_store_gate(op);
    if (gate == GATE_SHARED) {
        access_shared(sm, &access, now);
    } else if (op->instruction->is_scalar) {
        access_scalar(sm, &access, now);
    } else if (gate == GATE_CONSTANT) {
        access_constant(sm, &access, now);
    } else if (op->space == SPACE_LOCAL) {
        uint64_t addresses[MAX_WARP_WIDTH];
        WarpAccess spread = interleave_local(sm->replay, &op->access, slot_on_gpu(warp), addresses);
        access_cached(sm, &access, &spread, now);
    } else {
        access_cached(sm, &access, &op->access, now);
    }
    if (op->instruction->async)
        add_async_part(sm, &access, now);
    /* The data is read from the warp's registers as it leaves, so the warp cannot end before. */
    if (gate == GATE_L1 && op->instruction->op_class == OP_STORE)
        warp->last_access =
            MAX(warp->last_access,
                stamp_of(server_ready(&sm->store_port), STALL_LOAD_STORE, op->instruction->site));
    load_store_update_gates(sm);
    l1_commit(sm, &access, gate == GATE_L1 ? STALL_MEMORY : STALL_ON_CHIP);
}

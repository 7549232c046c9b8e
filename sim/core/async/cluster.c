/* A cluster's blocks start together in one GPC, and keep their slots until the last has ended.
 *
 * They change each other's barriers directly. That is safe because nothing takes effect sooner than
 * a hop later, and in such a launch no SM runs further ahead than that. */
#include "sim/core/async/async.h"

#include "sim/core/stages.h"

enum { SMS_PER_TPC = 2 };

Cycle cluster_hop_cycles(const Gpu *gpu) {
    return gpu->cluster.max_blocks > 1 ? gpu->cluster.hop_cycles : gpu->l2.hit_latency_cycles;
}

/* Pairs of SMs are dealt round the GPCs. */
static unsigned gpc_of(unsigned sm, unsigned gpcs) {
    return sm / SMS_PER_TPC % gpcs;
}

/* A GPU without clusters is one GPC. */
static unsigned gpcs_of(const Gpu *gpu) {
    return gpu->cluster.max_blocks > 1 ? gpu->cluster.gpcs : 1;
}

bool cluster_check(const Gpu *gpu, const KernelSource *source, GError **error) {
    unsigned blocks = source->cluster_blocks, room = 0;
    if (blocks <= 1)
        return true;
    if (gpu->cluster.max_blocks > 1 && blocks > gpu->cluster.max_blocks)
        return fail(error, "a cluster of %u blocks exceeds the limit of %u; use smaller clusters",
                    blocks, gpu->cluster.max_blocks);
    for (unsigned sm = 0; sm < gpu->sm.count; sm++)
        room += gpc_of(sm, gpcs_of(gpu)) == 0;
    room *= occupancy_of(gpu, &source->needs).blocks_per_sm;
    return blocks <= room ||
           fail(error,
                "a cluster of %u blocks exceeds the %u that a GPC holds; use smaller clusters",
                blocks, room);
}

/* The emptiest SMs go first, so that a cluster spreads out. False where the GPC lacks the room. */
static bool choose_sms(Replay *replay, unsigned gpc, Sm **chosen) {
    unsigned gpcs = gpcs_of(replay->gpu), wanted = replay->source->cluster_blocks, count = 0;
    for (unsigned slot = replay->occupancy.blocks_per_sm; slot > 0 && count < wanted; slot--)
        for (Sm *sm = replay->sms; sm < replay->sms + replay->sm_count && count < wanted; sm++)
            if (gpc_of(sm->number, gpcs) == gpc && sm->free_blocks >= slot)
                chosen[count++] = sm;
    return count == wanted;
}

static bool start_cluster(Replay *replay, Sm *const *sms, unsigned blocks, Cycle now) {
    Cluster *cluster = NULL;
    for (unsigned rank = 0; rank < blocks; rank++) {
        BlockStream *stream = dispatch_open_block(replay);
        if (!stream)
            return false;
        sms[rank]->free_blocks--;
        Block *block = dispatch_start_block(replay, sms[rank], stream, now);
        if (rank == 0) {
            cluster = &async_of_block(block)->cluster;
            *cluster = (Cluster){.resident = blocks};
        }
        cluster->blocks[rank] = block;
        block->cluster = cluster;
        block->rank = rank;
    }
    return true;
}

bool cluster_place(Replay *replay, Cycle now) {
    Dispatcher *dispatcher = &replay->dispatcher;
    unsigned gpcs = gpcs_of(replay->gpu);
    for (unsigned tried = 0; tried < gpcs && !dispatcher->is_exhausted; tried++) {
        Sm *sms[MAX_CLUSTER_BLOCKS];
        unsigned gpc = dispatcher->next_gpc;
        dispatcher->next_gpc = (gpc + 1) % gpcs;
        if (choose_sms(replay, gpc, sms))
            return start_cluster(replay, sms, replay->source->cluster_blocks, now);
    }
    return false;
}

void cluster_arrive(Block *block, unsigned warps, Cycle now) {
    Cluster *cluster = block->cluster;
    AsyncBarrier *barrier = &cluster->barrier;
    unsigned blocks = block->sm->replay->source->cluster_blocks, running = 0;
    for (unsigned rank = 0; rank < blocks; rank++)
        running += cluster->blocks[rank]->running;
    barrier->arrived += warps;
    barrier->latest = MAX(barrier->latest, now);
    if (barrier->arrived == 0 || barrier->arrived < running)
        return;
    barrier->arrived = 0;
    barrier->phases++;
    barrier->flipped = barrier->latest;
    for (unsigned rank = 0; rank < blocks; rank++)
        async_retry(cluster->blocks[rank], barrier->flipped);
}

void cluster_block_ends(Block *block) {
    Cluster *cluster = block->cluster;
    cluster->finish = MAX(cluster->finish, block->finish);
    if (--cluster->resident > 0)
        return;
    for (unsigned rank = 0; rank < block->sm->replay->source->cluster_blocks; rank++)
        dispatch_post_end(cluster->blocks[rank], cluster->finish);
}

Cycle cluster_send(Sm *sm, unsigned bytes, Cycle now) {
    const Gpu *gpu = sm->replay->gpu;
    double rate =
        gpu->cluster.max_blocks > 1 ? gpu->cluster.bytes_per_cycle : gpu->l1.store_bytes_per_cycle;
    Ticks work = ticks_in(bytes / rate);
    sm->replay->counters->busy[RESOURCE_CLUSTER] += work;
    serve(&sm->cluster_port, now, work);
    return server_ready(&sm->cluster_port);
}

Cycle cluster_reach(Sm *sm, const Warp *warp, Cycle now) {
    const Gpu *gpu = sm->replay->gpu;
    if (warp->op.async->peers == 1U << warp->block->rank)
        return 0;
    return cluster_send(sm, count_bits(warp->op.access.mask) * warp->op.access.bytes, now) - now +
           2 * cluster_hop_cycles(gpu);
}

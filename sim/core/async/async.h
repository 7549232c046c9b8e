/* Asynchronous hardware. Work reports its end to a group of its warp or to a barrier of a block,
 * with the time at which it ends, which may still lie ahead. A warp that waits is in no scheduler's
 * queue, and is tried again whenever something reports. */
#pragma once

#include "sim/core/l1.h"
#include "sim/core/result.h"

enum { GROUP_RING = MOST_OPEN_GROUPS + 2 };

typedef struct {
    uint32_t pending; /* operations whose end is not known yet */
    uint32_t barrier; /* that awaits it: its place in the block, from 1; else 0 */
    Cycle ready;
} Group;

typedef struct {
    Group ring[GROUP_RING];
    uint32_t oldest, open; /* counted from the warp's start */
} GroupQueue;

typedef struct AsyncWarp {
    GroupQueue queues[QUEUE_COUNT];
    uint32_t phases_seen[MAX_ASYNC_BARRIERS], cluster_phases_seen;
    int added_registers;
} AsyncWarp;

typedef struct {
    uint32_t address, expected;
    uint32_t arrived, phases;
    int64_t bytes;         /* still awaited; negative where they came before their announcement */
    Cycle latest, flipped; /* of this phase's reports; the end of the last phase */
} AsyncBarrier;

typedef struct Cluster {
    Block *blocks[MAX_CLUSTER_BLOCKS];
    unsigned resident; /* blocks */
    Cycle finish;
    AsyncBarrier barrier;
} Cluster;

typedef struct AsyncBlock {
    AsyncBarrier barriers[MAX_ASYNC_BARRIERS];
    unsigned barrier_count;
    unsigned tmem_columns;
    const Warp *tmem_taker; /* the last, and where it took them */
    uint32_t tmem_site;
    int spare_registers; /* for each thread of a warp */
    Cluster cluster;     /* where it is the first block of one */
} AsyncBlock;

/* async.c: an operation's way to its unit, and waits */
AsyncWarp *async_of_warp(Warp *warp);
AsyncBlock *async_of_block(Block *block);
void async_block_starts(Block *block, unsigned warps);
/* It resumes the warp too, at once or after its wait. */
void async_execute(Sm *sm, Warp *warp, Cycle now);
void async_access_done(Sm *sm, const Access *access);
void async_retry(Block *block, Cycle now);
/* What the warp waits for. The caller frees the text. */
char *async_wait_in_words(Warp *warp);
/* Stops the launch with a message that names the warp and its line. Returns false. */
bool warp_fault(const Warp *warp, const char *format, ...) G_GNUC_PRINTF(2, 3);
bool warp_fault_at(const Warp *warp, uint32_t site, const char *cause);

/* signals.c: groups and barriers */
uint32_t group_join(Warp *warp, Queue queue);
void group_report(Warp *warp, Queue queue, uint32_t group, Cycle time);
void group_commit(Warp *warp, Queue queue);
/* When all but the newest `left` closed groups have ended; NEVER while that is not known. */
Cycle groups_ready(Warp *warp, Queue queue, unsigned left);
/* Closes the open group of copies, and lets the current phase of the warp's barrier await it. */
void group_hold_phase(Warp *warp, Cycle now);
/* The one that the warp's operation names in its own block. */
AsyncBarrier *barrier_of(const Warp *warp);
void barrier_initialise(Warp *warp);
/* For the warp's operation. It notes the phase, which the warp may then wait for. */
void barrier_take_report(Warp *warp, Cycle now);
/* Where the warp keeps the last phase of that barrier that it knows of. */
uint32_t *phase_seen(Warp *warp);
/* Reports arrivals and bytes to the barrier of each block that the operands name. Bytes that land
 * are negative. */
void barrier_report(Warp *warp, const AsyncOperands *to, unsigned arrivals, int64_t bytes,
                    Cycle time);

/* matrix.c */
/* Returns when the warp can read the result. */
Cycle matrix_execute(Sm *sm, Warp *warp, Cycle now);
/* Sets the result's main format and its peak. */
void matrix_summarise(const Replay *replay, const Gpu *whole, KernelResult *result);

/* tmem.c: a time is when the warp can go on or read the result; NEVER where it has to wait */
Cycle tmem_allocate(Sm *sm, Warp *warp, Cycle now);
void tmem_release(Sm *sm, Warp *warp, Cycle now);
bool tmem_check(Warp *warp);
void tmem_check_freed(const Block *block);
Cycle tmem_transfer(Sm *sm, Warp *warp, Cycle now);

/* bulk.c: the copy engine */
/* Returns when the warp can go on. */
Cycle bulk_start(Sm *sm, Warp *warp, Cycle now);
/* Without an engine, the warp loads every 16 bytes and stores them again. With one, this is 0. */
uint64_t bulk_instructions_by_hand(const Gpu *gpu, uint32_t bytes);
void bulk_send_lines(Sm *sm, Cycle now);
void bulk_done(Sm *sm, uint32_t number, Cycle time);

/* cluster.c */
bool cluster_check(const Gpu *gpu, const KernelSource *source, GError **error);
/* From one block of a cluster to another. */
Cycle cluster_hop_cycles(const Gpu *gpu);
bool cluster_place(Replay *replay, Cycle now);
void cluster_arrive(Block *block, unsigned warps, Cycle now);
void cluster_block_ends(Block *block);
/* Returns when these bytes have left the SM for another of its cluster. */
Cycle cluster_send(Sm *sm, unsigned bytes, Cycle now);
/* What going to another block adds to an access of its shared memory. */
Cycle cluster_reach(Sm *sm, const Warp *warp, Cycle now);

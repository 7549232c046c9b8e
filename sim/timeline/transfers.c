/* Copies, collectives and messages: each is a delay, and then its flows. */
#include "sim/timeline/builder.h"

#include <math.h>

static double slowest_link_gbs(const Gpu *gpu, const Transfer *transfer) {
    Route route = route_between(gpu, transfer->from, transfer->to);
    double gbs = INFINITY;
    for (unsigned i = 0; i < route.length; i++)
        gbs = fmin(gbs, link_gbs(gpu, route.links[i]));
    return gbs;
}

/* The time for which reading or writing them keeps DRAM busy. */
static double dram_time_us(const Gpu *gpu, double bytes) {
    return bytes / (gpu->dram.bandwidth_gbs * gpu->dram.efficiency) / 1e3;
}

static unsigned add_flow(GraphBuilder *builder, unsigned gpu, Transfer transfer, unsigned awaited) {
    Platform *platform = &builder->platform;
    double dram_gbs = builder->gpu->dram.bandwidth_gbs * builder->gpu->dram.efficiency;
    double dram_us = dram_time_us(builder->gpu, transfer.bytes);
    Task task = {TASK_FLOW, platform_host(platform, transfer.from),
                 platform_host(platform, transfer.to), .amount = transfer.bytes};
    double slowest_gbs = slowest_link_gbs(builder->gpu, &transfer);
    task.alone_us = fmax(transfer.bytes / slowest_gbs / 1e3, builder->shares_dram ? dram_us : 0);
    platform_carry(platform, &transfer);
    if (builder->shares_dram) {
        task.dram_us = dram_us;
        task.dram_share = fmin(slowest_gbs / dram_gbs, 1);
    }
    return add_task(builder, gpu, SPENT_COMMUNICATING, task, awaited);
}

static double copy_delay_us(const Gpu *gpu, const Command *copy) {
    if (copy->paging == PAGES_FAULTED && !gpu->managed.coherent)
        return gpu->managed.fault_us * ceil((double)copy->bytes / 1024 / gpu->managed.fault_kib);
    if (copy->kind == COMMAND_PEER_COPY)
        return gpu->peer.latency_us;
    return gpu->host.latency_us + (copy->kind == COMMAND_UPLOAD ? gpu->host.read_us : 0);
}

static bool check_peer(const GraphBuilder *builder, unsigned gpu, unsigned peer) {
    return peer != gpu ||
           refuse_command(builder, builder->activity,
                          "GPU %u is its own partner here; leave it out with 'on'", gpu);
}

/* Runtimes do these with a small kernel of their own, which streams through DRAM. */
static void add_within_device(GraphBuilder *builder, unsigned gpu) {
    const Command *command = current_command(builder);
    double traffic = (double)command->bytes * (command->kind == COMMAND_MEMSET ? 1 : 2);
    unsigned launch = add_delay(builder, gpu, SPENT_COMMUNICATING, builder->gpu->launch.kernel_us,
                                start_in_stream(builder, gpu));
    Task task = {TASK_LOCAL_COPY, .amount = dram_time_us(builder->gpu, traffic), .share = 1};
    end_in_stream(builder, gpu, launch, add_task(builder, gpu, SPENT_COMMUNICATING, task, launch));
}

/* A copy engine only reaches pinned pages. So the host copies pageable memory through a pinned
 * buffer, piece by piece beside the flow, and the slower of the two decides. */
static unsigned add_staging(GraphBuilder *builder, unsigned gpu, unsigned start, unsigned flow) {
    double time_us = (double)current_command(builder)->bytes / builder->gpu->host.staging_gbs / 1e3;
    unsigned staging = add_delay(builder, gpu, SPENT_COMMUNICATING, time_us, start);
    unsigned end = add_delay(builder, gpu, SPENT_COMMUNICATING, 0, staging);
    task_graph_await(builder->graph, end, flow);
    return end;
}

bool add_copy(GraphBuilder *builder, unsigned gpu) {
    const Command *copy = current_command(builder);
    if (copy->kind == COMMAND_DEVICE_COPY || copy->kind == COMMAND_MEMSET) {
        add_within_device(builder, gpu);
        return true;
    }
    if (copy->paging >= PAGES_PREFETCHED && builder->gpu->managed.one_memory)
        return true;
    Transfer transfer = {THE_HOST, (int)gpu, (double)copy->bytes};
    if (copy->kind != COMMAND_UPLOAD) {
        transfer.from = (int)gpu;
        transfer.to = copy->kind == COMMAND_DOWNLOAD ? THE_HOST : (int)peer_of(builder, gpu);
    }
    if (copy->kind == COMMAND_PEER_COPY && !check_peer(builder, gpu, peer_of(builder, gpu)))
        return false;
    unsigned delay = add_delay(builder, gpu, SPENT_COMMUNICATING, copy_delay_us(builder->gpu, copy),
                               start_in_stream(builder, gpu));
    unsigned last = add_flow(builder, gpu, transfer, delay);
    if (copy->paging == PAGES_PAGEABLE && !builder->gpu->managed.coherent)
        last = add_staging(builder, gpu, delay, last);
    end_in_stream(builder, gpu, delay, last);
    return true;
}

bool add_collective(GraphBuilder *builder, unsigned first, unsigned count) {
    const Command *command = current_command(builder);
    Collective collective = {command->collective, (double)command->bytes, first, count,
                             command->may_go_direct};
    if (!collective_fits_nodes(builder->gpu, &collective))
        return refuse_command(builder, builder->activity,
                              "GPUs %u to %u lie neither in one node of %u nor in whole nodes; use "
                              "a multiple of that",
                              first, first + count - 1, builder->gpu->node.gpus);
    Schedule schedule = collective_schedule(builder->gpu, &collective);
    unsigned delay = add_delay(builder, first, SPENT_COMMUNICATING, schedule.delay_us, NO_TASK);
    unsigned end = add_delay(builder, first, SPENT_COMMUNICATING, 0, delay);
    g_autoptr(GArray) transfers = collective_transfers(builder->gpu, &collective, &schedule);
    for (unsigned i = 0; i < transfers->len; i++)
        task_graph_await(builder->graph, end,
                         add_flow(builder, first, g_array_index(transfers, Transfer, i), delay));
    for (unsigned gpu = first; gpu < first + count; gpu++) {
        unsigned ready = start_in_stream(builder, gpu);
        task_graph_await(builder->graph, delay, ready);
        end_in_stream(builder, gpu, ready, end);
    }
    return true;
}

/* The side that came first. */
typedef struct {
    unsigned activity, from, to;
    bool is_send;
    unsigned delay, flow;
} Message;

void free_unmatched(gpointer queue) {
    g_queue_free_full(queue, g_free);
}

static GQueue *unmatched_between(const GraphBuilder *builder, unsigned from, unsigned to) {
    gpointer pair = GUINT_TO_POINTER(from * builder->gpus + to);
    if (!g_hash_table_contains(builder->messages, pair))
        g_hash_table_insert(builder->messages, pair, g_queue_new());
    return g_hash_table_lookup(builder->messages, pair);
}

static Message *start_message(GraphBuilder *builder, Message side) {
    Transfer transfer = {(int)side.from, (int)side.to, (double)current_command(builder)->bytes};
    Schedule schedule = message_schedule(builder->gpu, transfer.from, transfer.to, transfer.bytes);
    transfer.bytes = schedule.node_bytes + schedule.network_bytes;
    side.delay = add_delay(builder, side.from, SPENT_COMMUNICATING, schedule.delay_us, NO_TASK);
    side.flow = add_flow(builder, side.from, transfer, side.delay);
    return g_memdup2(&side, sizeof side);
}

/* Those of a pair are matched in their order. The message lies between `ready` and `end`. */
static bool add_side(GraphBuilder *builder, Message side, unsigned ready, unsigned end) {
    GQueue *unmatched = unmatched_between(builder, side.from, side.to);
    const Message *oldest = g_queue_peek_head(unmatched);
    g_autofree Message *partner =
        oldest && oldest->is_send != side.is_send ? g_queue_pop_head(unmatched) : NULL;
    if (!partner)
        g_queue_push_tail(unmatched, start_message(builder, side));
    const Message *message = partner ? partner : g_queue_peek_tail(unmatched);
    task_graph_await(builder->graph, message->delay, ready);
    task_graph_await(builder->graph, end, message->flow);
    const Command *first = &activity_at(builder->activities, message->activity)->command;
    return first->bytes == current_command(builder)->bytes ||
           refuse_command(builder, builder->activity,
                          "its partner on line %u has another size; give both the same",
                          first->line);
}

bool add_messages(GraphBuilder *builder, unsigned gpu) {
    const Command *command = current_command(builder);
    unsigned ready = start_in_stream(builder, gpu), activity = builder->activity;
    unsigned end = add_delay(builder, gpu, SPENT_COMMUNICATING, 0, ready);
    end_in_stream(builder, gpu, ready, end);
    if (command->kind != COMMAND_EXCHANGE) {
        unsigned peer = peer_of(builder, gpu);
        bool sends = command->kind == COMMAND_SEND;
        Message side = {activity, sends ? gpu : peer, sends ? peer : gpu, .is_send = sends};
        return check_peer(builder, gpu, peer) && add_side(builder, side, ready, end);
    }
    unsigned count = command->gpu_count ? command->gpu_count : builder->gpus;
    for (int sign = -1; sign <= 1; sign += 2) {
        unsigned peer = gpu + (unsigned)(sign * command->peer);
        if (peer - command->first_gpu < count &&
            !(add_side(builder, (Message){activity, gpu, peer, .is_send = true}, ready, end) &&
              add_side(builder, (Message){activity, peer, gpu, .is_send = false}, ready, end)))
            return false;
    }
    return true;
}

bool check_messages_matched(const GraphBuilder *builder) {
    const Message *first = NULL;
    GHashTableIter each;
    g_hash_table_iter_init(&each, builder->messages);
    for (gpointer queue = NULL; g_hash_table_iter_next(&each, NULL, &queue);) {
        const Message *message = g_queue_peek_head(queue);
        if (message && (!first || message->delay < first->delay))
            first = message;
    }
    return !first ||
           refuse_command(
               builder, first->activity, "deadlock: GPU %u has no '%s' for this message %s GPU %u",
               first->is_send ? first->to : first->from, first->is_send ? "receive" : "send",
               first->is_send ? "from" : "to", first->is_send ? first->from : first->to);
}

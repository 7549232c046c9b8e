/* Sets a replay up, and takes its events in order of time. */
#include "model/support/scope.h"
#include "sim/core/async/async.h"
#include "sim/core/prefetch.h"
#include "sim/core/sampling/sampler.h"
#include "sim/core/stages.h"
#include "sim/core/watch.h"

enum { EVENTS_BETWEEN_REPORTS = 1 << 14 };

/* The first of a pair has the odd one. */
static unsigned block_slots_of(const Replay *replay, unsigned sm) {
    unsigned of_pair = replay->occupancy.blocks_per_pair;
    return of_pair && sm >= replay->sm_count / 2 ? of_pair / 2 : replay->occupancy.blocks_per_sm;
}

static void place_sms(Replay *replay) {
    const Gpu *gpu = replay->gpu;
    Occupancy *occupancy = &replay->occupancy;
    /* An SM's blocks can have more warps than it has slots, where its partner runs some. */
    occupancy->warp_slots =
        MAX(occupancy->warp_slots, occupancy->blocks_per_sm * occupancy->warps_per_block);
    replay->sm_count = gpu->sm.count;
    replay->sms = ARENA_NEW(&replay->arena, Sm, replay->sm_count);
    /* SMs that share a constant cache are in one partition. */
    size_t cache_count = round_up(divide_up(gpu->sm.count, gpu->constant.sms), gpu->l2.partitions);
    Cache *constant_caches = ARENA_NEW(&replay->arena, Cache, cache_count);
    for (unsigned i = 0; i < replay->sm_count; i++)
        replay->sms[i] = (Sm){.replay = replay,
                              .number = i,
                              .partition = i % gpu->l2.partitions,
                              .wake = NEVER,
                              .free_blocks = block_slots_of(replay, i),
                              .constant_cache = &constant_caches[i % cache_count]};
}

static Cycle find_lookahead(const Replay *replay) {
    Cycle cycles = MIN(replay->groups.reply_cycles, replay->dispatcher.turnaround);
    if (replay->source->cluster_blocks)
        cycles = MIN(cycles, cluster_hop_cycles(replay->gpu));
    if (replay->occupancy.blocks_per_pair)
        cycles = MIN(cycles, replay->gpu->sm.barrier_latency_cycles);
    return cycles;
}

Replay *replay_new(Device *device, KernelSource *source) {
    const Gpu *gpu = &device->gpu;
    Replay *replay = g_new0(Replay, 1);
    device->counters = (Counters){0};
    replay->device = device;
    replay->gpu = gpu;
    replay->counters = &device->counters;
    replay->source = source;
    replay->busy_unit = 1;
    replay->next =
        source->methods->next_with_run ? source->methods->next_with_run : source->methods->next;
    replay->occupancy = occupancy_of(gpu, &source->needs);
    replay->l1_line_bytes = MAX(gpu->l1.line_bytes, gpu->l1.sector_bytes);
    replay->fill_ticks = ticks_in(1 / gpu->l1.fill_bytes_per_cycle);
    replay->store_ticks = ticks_in(1 / gpu->l1.store_bytes_per_cycle);
    replay->exceeds_tlb_reach = exceeds_tlb_reach(gpu, source->global_bytes);
    replay->exceeds_instruction_cache = exceeds_instruction_cache(gpu, source);
    replay->site_array = g_array_new(false, true, sizeof(SiteCounters));
    replay_make_room_for_sites(replay);
    replay->start = replay->end = device->now;
    place_sms(replay);
    scheduler_plan_issue(replay);
    replay->operand_ticks = ticks_in(1 / gpu->sm.register_reads);
    plan_pipelines(gpu, replay->pipelines);
    replay->pipelines[OP_FP32].is_plain = !gpu->fp32.paired || source->is_machine_code;
    event_queue_init(&replay->events, &replay->arena, device->now);
    dispatcher_init(replay);
    group_caches_init(&replay->groups, &device->l2, replay->sm_count, &replay->arena);
    replay->lookahead = find_lookahead(replay);
    return replay;
}

void replay_free(Replay *replay) {
    dispatcher_destroy(replay);
    for (unsigned i = 0; i < replay->sm_count; i++)
        sm_power_down(&replay->sms[i]);
    g_array_unref(replay->site_array);
    arena_destroy(&replay->arena);
    g_free(replay);
}

void replay_make_room_for_sites(Replay *replay) {
    if (replay->source->site_count > replay->site_array->len) {
        g_array_set_size(replay->site_array, replay->source->site_count);
        replay->sites = &g_array_index(replay->site_array, SiteCounters, 0);
    }
}

static void handle(Replay *replay, const Event *event, Cycle now) {
    Sm *sm = event_sm(replay, event);
    switch (event_kind(event)) {
    case EVENT_REQUEST: l1_request_arrives(sm, event, now); return;
    case EVENT_REPLY: l1_reply_arrives(sm, event, now); return;
    case EVENT_DISPATCH: dispatch_blocks(replay, now); break;
    case EVENT_BLOCK_DONE:
        if (replay->watch)
            watch_block_ends(sm, sm->blocks[event->subject].stream->index);
        dispatch_block_done(replay, &sm->blocks[event->subject], now);
        break;
    case EVENT_SM: sm_run(sm, now); break;
    }
    if (replay->sampler)
        sampler_between_events(replay->sampler);
}

static double progress_of(const Replay *replay) {
    return replay->sampler
               ? sampler_progress(replay->sampler)
               : share_of(replay->dispatcher.latest_done, dim3_volume(replay->source->grid));
}

static bool run_events(Replay *replay, const ReplayOptions *options, GError **error) {
    KernelSource *source = replay->source;
    dispatch_blocks(replay, replay->events.now);
    Event event;
    Cycle now = NEVER;
    for (uint64_t count = 1; !source->error && event_take(&replay->events, &event); count++) {
        if (now != replay->events.now)
            prefetch_for_events(replay);
        now = replay->events.now;
        handle(replay, &event, now);
        if (replay->is_stopped && !source->error)
            return true;
        if (count % EVENTS_BETWEEN_REPORTS != 0)
            continue;
        if (!check_not_cancelled(scope_current(), error))
            return false;
        if (now > NEVER / 2)
            return fail(error, "%s runs for more than 2^%d cycles; make it smaller", source->name,
                        CYCLE_BITS - 1);
        if (options->on_progress)
            options->on_progress(options->context, progress_of(replay));
    }
    if (source->error) {
        g_propagate_error(error, g_steal_pointer(&source->error));
        return false;
    }
    if (replay->dispatcher.resident > 0)
        explain_deadlock(replay, error);
    return replay->dispatcher.resident == 0;
}

bool replay_run(Replay *replay, const ReplayOptions *options, GError **error) {
    Device *device = replay->device;
    if (!run_events(replay, options, error))
        return false;
    device->now = l2_end_launch(&device->l2, MAX(replay->end, replay->events.now)) +
                  whole_cycles(gpu_cycles_in_ns(&device->gpu, device->gpu.launch.kernel_us * 1e3));
    return true;
}

bool replay_whole(Replay *replay, const ReplayOptions *options, KernelResult *result,
                  GError **error) {
    if (!replay_run(replay, options, error))
        return false;
    summarise(replay, replay->gpu, 1, MAX(replay->device->now - replay->start, 1), result);
    return true;
}

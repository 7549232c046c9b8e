/* What a program asks about its GPUs and its kernels. The config answers. */
#include "sim/runtime/driver/prepared_launch.h"

static uint32_t limit_or(unsigned limit, uint32_t otherwise) {
    return limit ? MIN(limit, otherwise) : otherwise;
}

static GpuFacts facts_of(const GpuConfig *config) {
    const Gpu *gpu = &config->gpu;
    uint32_t threads = gpu->sm.max_block_threads;
    GpuFacts facts = {.memory_bytes = (uint64_t)(gpu->dram.size_gib * 0x1p30),
                      .l2_bytes = (uint64_t)gpu->l2.size_kib << 10U,
                      .persisting_l2_bytes = (uint64_t)(gpu->l2.persisting_share * gpu->l2.size_kib)
                                             << 10U,
                      .shared_per_block = (uint64_t)gpu->shared.default_block_kib << 10U,
                      .shared_per_block_opt_in = (uint64_t)gpu->shared.max_block_kib << 10U,
                      .shared_per_sm = occupancy_shared_capacity(gpu),
                      .reserved_shared_per_block = gpu->shared.reserved_bytes,
                      .sms = gpu->sm.count,
                      .warp_width = gpu->sm.warp_width,
                      .threads_per_block = threads,
                      .threads_per_sm = gpu->sm.max_threads,
                      .blocks_per_sm = gpu->sm.max_blocks,
                      .registers_per_sm = gpu->sm.register_file_kib * 256,
                      .most_block = {threads, threads, limit_or(gpu->limits.block_z, threads)},
                      .most_grid = {limit_or(gpu->limits.grid_x, INT32_MAX),
                                    limit_or(gpu->limits.grid_y, INT32_MAX),
                                    limit_or(gpu->limits.grid_z, INT32_MAX)},
                      .clock_khz = (uint32_t)(gpu->sm.clock_mhz * 1000),
                      .fp32_lanes = gpu->fp32.lanes,
                      .fp64_lanes = gpu->fp64.lanes,
                      .memory_gbs = gpu->dram.bandwidth_gbs,
                      .has_clusters = gpu->cluster.max_blocks > 1,
                      .has_peer_links = gpu->peer.bandwidth_gbs > 0,
                      .shares_host_memory = gpu->managed.one_memory,
                      .is_coherent_with_host = gpu->managed.coherent};
    if (gpu->l2.per_die) /* a kernel sees only its own die's */
        facts.l2_bytes /= gpu->l2.partitions;
    g_strlcpy(facts.name, config->name, sizeof facts.name);
    g_strlcpy(facts.target, config->target, sizeof facts.target);
    return facts;
}

/* A script may run one program after another. Each finds the GPUs empty. */
bool handle_hello(Driver *driver, Exchange *exchange, GError **error) {
    for (unsigned gpu = 0; gpu < driver->options->gpus; gpu++)
        if (!handle_reset(driver, &(Exchange){.request.gpu = gpu}, error))
            return false;
    forget_modules(driver);
    driver->process = exchange->request.process;
    GpuFacts facts = facts_of(driver->options->config);
    g_byte_array_append(exchange->answer, (const uint8_t *)&facts, sizeof facts);
    exchange->reply.value = driver->options->gpus;
    return handle_now(driver, exchange, error);
}

static unsigned most_threads(const Gpu *gpu, const ExportedKernel *kernel, BlockNeeds needs) {
    needs.shared_bytes = 0;
    needs.threads = limit_or((unsigned)kernel->most_threads, gpu->sm.max_block_threads);
    while (needs.threads > gpu->sm.warp_width && occupancy_of(gpu, &needs).blocks_per_sm == 0)
        needs.threads -= gpu->sm.warp_width;
    return needs.threads;
}

/* Only lowering tells a kernel's needs. Its arguments are then numbers that fold nothing away. */
static PreparedLaunch *prepare_any(Driver *driver, ProgramKernel *kernel, uint32_t number,
                                   GError **error) {
    const ExportedKernel *exported = kernel->exported;
    size_t words = exported->parameter_bytes / sizeof(uint32_t) + 1;
    g_autofree uint32_t *parameters = g_new(uint32_t, words);
    for (size_t i = 0; i < words; i++)
        parameters[i] = 0x3f810101; /* a float just over 1, and a large odd integer */
    Dim3 required = exported->required_block;
    LaunchRequest launch = {number, .grid = {(uint32_t)MAX(exported->cluster_blocks, 1) * 64, 1, 1},
                            .block = {required.x ? (uint32_t)required.x
                                                 : limit_or((unsigned)exported->most_threads, 64),
                                      (uint32_t)MAX(required.y, 1), (uint32_t)MAX(required.z, 1)}};
    bool follows_pointers = kernel->follows_pointers; /* those arguments point nowhere */
    PreparedLaunch *prepared = prepare_launch(driver, kernel, &(Request){.launch = launch},
                                              (const uint8_t *)parameters, error);
    kernel->follows_pointers = follows_pointers;
    return prepared;
}

bool handle_resources(Driver *driver, Exchange *exchange, GError **error) {
    const LaunchRequest *asked = &exchange->request.launch;
    const Gpu *gpu = &driver->options->config->gpu;
    ProgramKernel *kernel = kernel_numbered(driver, asked->kernel, error);
    if (kernel && !kernel->quoted.registers) {
        g_autoptr(PreparedLaunch) launch = prepare_any(driver, kernel, asked->kernel, error);
        if (!launch)
            return false;
        kernel->quoted = launch->source->needs;
    }
    if (!kernel)
        return false;
    BlockNeeds needs = kernel->quoted;
    KernelResources resources = {needs.shared_bytes, needs.registers,
                                 .most_threads = most_threads(gpu, kernel->exported, needs)};
    uint64_t threads =
        (uint64_t)asked->block[0] * MAX(asked->block[1], 1) * MAX(asked->block[2], 1);
    needs.threads = (unsigned)MIN(threads, MAX_BLOCK_THREADS);
    needs.shared_bytes += MIN(asked->shared_bytes, UINT32_MAX);
    if (threads > 0 && threads <= resources.most_threads)
        resources.blocks_per_sm = occupancy_of(gpu, &needs).blocks_per_sm;
    g_byte_array_append(exchange->answer, (const uint8_t *)&resources, sizeof resources);
    return true;
}

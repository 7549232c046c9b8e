/* usage: probes NAME [DEVICE] > rows.csv. Measures a GPU, and writes the table that warpsim's
 * validate and calibrate read. It changes no setting of the card. */
#include "timing.cuh"

#include "validate/probes/plan.c" // NOLINT(bugprone-suspicious-include): so one command builds all

#include <cstring>
#include <memory>

static bool build_has_products() {
    unsigned *flag = nullptr, answer = 0;
    CHECK(GPU(Malloc)(&flag, sizeof answer));
    CHECK(GPU(Memset)(flag, 0, sizeof answer));
    has_products<<<1, 1>>>(flag, nullptr, nullptr, nullptr, 0, 0);
    CHECK(GPU(GetLastError)());
    CHECK(GPU(Memcpy)(&answer, flag, sizeof answer, GPU(MemcpyDeviceToHost)));
    CHECK(GPU(Free)(flag));
    return answer != 0;
}

static ProbedGpu describe(const Properties &card) {
    size_t free_bytes = 0, all_bytes = 0;
    CHECK(GPU(MemGetInfo)(&free_bytes, &all_bytes));
#ifdef __HIP__
    uint64_t shared_bytes = card.maxSharedMemoryPerMultiProcessor;
    uint64_t cache_bytes = 256 << 20; /* the largest Infinity Cache, since HIP tells of none */
#else
    uint64_t shared_bytes = card.sharedMemPerMultiprocessor,
             cache_bytes = uint64_t(card.l2CacheSize);
#endif
    return {unsigned(card.multiProcessorCount),
            unsigned(card.warpSize),
            unsigned(card.maxThreadsPerMultiProcessor),
            shared_bytes,
            cache_bytes,
            free_bytes,
            build_has_products()};
}

static void write_rows(const char *name, const ProbedGpu &gpu) {
    auto plan = std::make_unique<ProbePlan>();
    plan_probes(&gpu, plan.get());
    std::printf("device,benchmark,params,value,unit,sm_clock_mhz,source\n");
    for (unsigned i = 0; i < plan->count; i++) {
        const Probe &probe = plan->probes[i];
        std::fprintf(stderr, "\r%u of %u: %-16s", i + 1, plan->count, probe.benchmark);
        ProbeRun run(probe, gpu.sms);
        if (!run.caps_blocks()) {
            std::fprintf(stderr, "left out, as an SM holds other than %u blocks: %s\n",
                         probe.blocks_per_sm, probe.params);
            continue;
        }
        Reading reading = run.measure();
        std::printf("%s,%s,%s,%.6g,%s,%.0f,probes\n", name, probe.benchmark, probe.params,
                    probe_figure(&probe, reading.time_us, reading.clock_mhz), probe.unit,
                    reading.clock_mhz);
    }
    std::fprintf(stderr, "\n");
}

int main(int count, char **arguments) {
    char *end = nullptr;
    long device = count == 3 ? std::strtol(arguments[2], &end, 10) : 0;
    if (count < 2 || count > 3 || (end && *end) || device < 0 || device > 1023 ||
        *arguments[1] == '-' || std::strpbrk(arguments[1], ",\"\n")) {
        std::fprintf(stderr,
                     "usage: probes NAME [DEVICE] > rows.csv\n"
                     "NAME is the GPU's config, without commas or quotes. DEVICE counts from 0.\n");
        return 2;
    }
    Properties card;
    CHECK(GPU(SetDevice)(int(device)));
    CHECK(GPU(GetDeviceProperties)(&card, int(device)));
    std::fprintf(stderr, "Measuring %s\n", card.name);
    write_rows(arguments[1], describe(card));
    if (std::fflush(stdout) == 0 && !std::ferror(stdout))
        return 0;
    std::perror("probes: cannot write the table");
    return 2;
}

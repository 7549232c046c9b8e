/* The entry for libFuzzer. FUZZ_TARGET names a kind of input, which has its seeds in seeds/. */
#include "tests/fuzz/fuzz.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

typedef struct {
    const char *name, *file;
    void (*fuzz)(const FuzzInput *input);
} FuzzTarget;

static const FuzzTarget TARGETS[] = {
    {"amdgcn", "a.s", fuzz_assembly},        {"amd-instructions", "body", fuzz_amd_instructions},
    {"cc", "options", fuzz_cc_options},      {"config", "a.cfg", fuzz_config},
    {"database", "a.db", fuzz_profile},      {"exercise", "a.exercise", fuzz_exercise},
    {"folder", "folder", fuzz_profile},      {"kernel", "a.kernel", fuzz_workload},
    {"launch", "a.workload", fuzz_workload}, {"lesson", "a.lesson", fuzz_lesson},
    {"matrix", "a.mtx", fuzz_matrix},        {"model", "config.json", fuzz_model},
    {"object", "unit", fuzz_device_unit},    {"profile", "a.json", fuzz_profile},
    {"ptx", "a.ptx", fuzz_assembly},         {"recording", "recording.json", fuzz_recording},
    {"request", "a.json", fuzz_request},     {"sweep", "a.csv", fuzz_sweep_file},
    {"table", "a.csv", fuzz_table},          {"trace", "a.traceg", fuzz_workload},
    {"words", "words", fuzz_words}};

static const FuzzTarget *chosen_target(void) {
    for (size_t i = 0; i < G_N_ELEMENTS(TARGETS); i++)
        if (g_strcmp0(TARGETS[i].name, g_getenv("FUZZ_TARGET")) == 0)
            return &TARGETS[i];
    g_error("FUZZ_TARGET names no target");
}

static const GpuConfig *gpu_for(const char *text) {
    static const char *const NAMES[] = {"h100-sxm5", "b200",      "mi210",   "mi300x",
                                        "mi355x",    "rx7900xtx", "rx9070xt"};
    static GpuConfig *gpus;
    if (!gpus)
        gpus = g_new0(GpuConfig, G_N_ELEMENTS(NAMES));
    for (size_t i = 0; i < G_N_ELEMENTS(NAMES); i++) {
        if (!gpus[i].name && !config_load(NAMES[i], &gpus[i], NULL))
            g_error("%s is not in the catalogue", NAMES[i]);
        if (strstr(text, gpus[i].target))
            return &gpus[i];
    }
    return gpus;
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    static const FuzzTarget *target;
    if (!target) {
        target = chosen_target();
        prepare_time_limits();
    }
    g_autofree char *text = unpack_input((const char *)data, size, target->file);
    g_autofree char *path = g_strconcat(INPUT_FOLDER, target->file, NULL);
    target->fuzz(&(FuzzInput){path, text, gpu_for(text)});
    return 0;
}

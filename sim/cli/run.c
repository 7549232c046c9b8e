#include "sim/cli/cli.h"
#include "sim/cli/describe.h"
#include "sim/cli/progress.h"

static bool read_cache_state(const char *text, PredictOptions *options, GError **error) {
    options->warm = text && g_ascii_strcasecmp(text, "warm") == 0;
    return !text || options->warm || g_ascii_strcasecmp(text, "cold") == 0 ||
           fail(error, "--cache cannot be '%s'; give cold or warm", text);
}

static int predict_and_answer(const Workload *workload, const GpuConfig *config,
                              PredictOptions options, const CommonOptions *common) {
    Progress progress;
    progress_start(&progress);
    options.replay.on_progress = progress_update;
    options.replay.context = &progress;
    g_autoptr(GError) error = NULL;
    g_autoptr(Prediction) prediction = predict(workload, config, &options, &error);
    progress_end(&progress);
    if (!prediction)
        return cli_refuse(error);
    for (unsigned i = 0; i < prediction->warnings.texts->len; i++) {
        g_autofree char *warning = warning_at(&prediction->warnings, i);
        cli_warn(warning);
    }
    g_autoptr(Item) document = document_new();
    describe_prediction(document, workload, config, prediction);
    return cli_answer(document, common);
}

static int run(char **arguments) {
    g_autofree char *gpu = NULL, *cache = NULL;
    g_auto(GStrv) parameters = NULL, overrides = NULL;
    gboolean exact = false;
    const GOptionEntry entries[] = {
        TEXT_OPTION("gpu", 'g', &gpu, "GPU", "A name from 'warpsim gpus', or the path of a config"),
        TEXTS_OPTION("param", 'p', &parameters, "NAME=VALUE", "Set a kernel parameter"),
        TEXTS_OPTION("set", 0, &overrides, "KEY=VALUE", "Override a config key"),
        TEXT_OPTION("cache", 0, &cache, "cold|warm",
                    "Start with empty caches (default), or as an identical run left them"),
        FLAG_OPTION("exact", &exact, "Replay every instruction"),
        {0}};
    g_auto(CommonOptions) common = {0};
    g_autoptr(GError) error = NULL;
    if (!cli_parse(&RUN_COMMAND, arguments, entries, 1, &common, &error))
        return cli_refuse(error);
    if (!*common.operands || !gpu) {
        fail(&error, "give a %s, as in 'warpsim run triad --gpu h100-sxm5'",
             *common.operands ? "GPU" : "workload");
        return cli_refuse(error);
    }
    GpuConfig config;
    PredictOptions options = {.replay = {.exact = exact}};
    if (!read_cache_state(cache, &options, &error) ||
        !cli_load_gpu(gpu, overrides, &config, &error))
        return cli_refuse(error);
    g_autoptr(Workload) workload =
        workload_open(*common.operands, (const char *const *)parameters, &error);
    return workload ? predict_and_answer(workload, &config, options, &common) : cli_refuse(error);
}

const CliCommand RUN_COMMAND = {"run", "WORKLOAD --gpu GPU",
                                "Predict how long a kernel or trace takes, and say why",
                                "WORKLOAD is a name from 'warpsim kernels', a kernel file, or an "
                                "Accel-Sim folder, list or trace.\n\n"
                                "Examples:\n"
                                "  warpsim run triad --gpu h100-sxm5 -p n=2^20 --cache warm\n"
                                "  warpsim run stride --gpu mi300x --set l1.sector_bytes=32\n",
                                run};

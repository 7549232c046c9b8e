#include "validate/benchmark.h"

#include "model/support/embedded.h"
#include "model/support/quantity.h"

#include <string.h>

/* A row's parameters, and what running its kernel gave. */
typedef struct {
    GStrv params;
    const KernelResult *kernel;
} Outcome;

typedef struct {
    const char *name, *unit;
    const char *required; /* parameters, separated by spaces */
    bool warm;
    double (*figure)(const Outcome *outcome);
} Benchmark;

static const char *param_text(GStrv params, const char *name) {
    size_t length = strlen(name);
    for (; *params; params++)
        if (strncmp(*params, name, length) == 0 && (*params)[length] == '=')
            return *params + length + 1;
    return NULL;
}

static double param(const Outcome *outcome, const char *name) {
    Quantity quantity = {0};
    quantity_parse(param_text(outcome->params, name), &quantity);
    return quantity.value;
}

static double cycles_per_load(const Outcome *outcome) {
    return (double)outcome->kernel->cycles / param(outcome, "loads");
}

static const Benchmark BENCHMARKS[] = {
    {"pchase", "cycles", "footprint_bytes node_bytes loads", true, cycles_per_load}};

static const Benchmark *find_benchmark(const Measurement *row, GStrv params, GError **error) {
    const Benchmark *benchmark = NULL;
    for (size_t i = 0; i < G_N_ELEMENTS(BENCHMARKS); i++)
        if (g_ascii_strcasecmp(BENCHMARKS[i].name, row->benchmark) == 0)
            benchmark = &BENCHMARKS[i];
    if (!benchmark) {
        fail(error, "no kernel rebuilds the benchmark '%s'", row->benchmark);
        return NULL;
    }
    if (g_ascii_strcasecmp(row->unit, benchmark->unit) != 0)
        fail(error, "%s is measured in %s, not '%s'", benchmark->name, benchmark->unit, row->unit);
    g_auto(GStrv) required = g_strsplit(benchmark->required, " ", -1);
    for (char **name = required; *name; name++)
        if (!param_text(params, *name))
            fail(error, "%s needs the parameter %s", benchmark->name, *name);
    return *error ? NULL : benchmark;
}

bool benchmark_predict(const Measurement *row, const GpuConfig *config,
                       const ReplayOptions *options, double *predicted, GError **error) {
    g_auto(GStrv) params = g_regex_split_simple("[;\\s]+", row->params, G_REGEX_RAW, 0);
    const Benchmark *benchmark = find_benchmark(row, params, error);
    if (!benchmark)
        return false;
    GpuConfig clocked = *config;
    if (row->clock_mhz > 0 && !param_set(&PARAMS[PARAM_INDEX_sm_clock_mhz], &clocked.gpu,
                                         &(ParamValue){1, {row->clock_mhz}}, error))
        return false;
    const EmbeddedFile *kernel = embedded_find("validate/kernels/", benchmark->name);
    g_autoptr(Workload) workload =
        workload_from_kernel(kernel->name, kernel->text, (const char *const *)params, error);
    PredictOptions run = {.warm = benchmark->warm, .replay = *options};
    g_autoptr(Prediction) prediction = workload ? predict(workload, &clocked, &run, error) : NULL;
    if (!prediction)
        return false;
    *predicted = benchmark->figure(&(Outcome){params, &prediction_kernel(prediction, 0)->result});
    return isfinite(*predicted) || fail(error, "these parameters leave nothing to measure");
}

#include "validate/links.h"

#include <math.h>

static bool is_pinned(GStrv params, GError **error) {
    return !param_text(params, "pinned") || param_number(params, "pinned") != 0 ||
           fail(error, "only pinned copies are modelled");
}

/* The collectives come first, in the order of CollectiveKind. Their figures are the transfer's own
 * time, since a loop of them hides the host. */
static const Benchmark BENCHMARKS[] = {{"all_reduce", "us", .required = "bytes gpus"},
                                       {"all_gather", "us", .required = "bytes gpus"},
                                       {"reduce_scatter", "us", .required = "bytes gpus"},
                                       {"alltoall", "us", .required = "bytes gpus"},
                                       {"send_recv", "us", .required = "bytes gpus"},
                                       {"memcpy_h2d", "GB/s", "bytes", .admits = is_pinned},
                                       {"memcpy_d2h", "GB/s", "bytes", .admits = is_pinned}};

const Benchmark *link_benchmark_named(const char *name) {
    for (size_t i = 0; i < G_N_ELEMENTS(BENCHMARKS); i++)
        if (g_ascii_strcasecmp(BENCHMARKS[i].name, name) == 0)
            return &BENCHMARKS[i];
    return NULL;
}

bool collective_of_row(const Benchmark *benchmark, GStrv params, Collective *collective) {
    *collective =
        (Collective){(CollectiveKind)(benchmark - BENCHMARKS), param_number(params, "bytes"), 0,
                     (unsigned)CLAMP(param_number(params, "gpus"), 1, MAX_SYSTEM_GPUS)};
    return collective->kind < COLLECTIVE_COUNT;
}

static bool spread_over_nodes(GStrv params, GpuConfig *config, GError **error) {
    double nodes = param_number(params, "nodes");
    return nodes <= 1 ||
           (param_set(&PARAMS[PARAM_INDEX_network_nodes], &config->gpu, &(ParamValue){1, {nodes}},
                      error) &&
            param_set(&PARAMS[PARAM_INDEX_node_gpus], &config->gpu,
                      &(ParamValue){1, {param_number(params, "gpus") / nodes}}, error));
}

Workload *link_workload(const Benchmark *benchmark, GStrv params, GpuConfig *config,
                        GError **error) {
    if (!spread_over_nodes(params, config, error))
        return NULL;
    Collective collective;
    double bytes = param_number(params, "bytes");
    g_autoptr(GString) text = g_string_new(NULL);
    g_string_printf(text, "gpus %.17g\n",
                    param_text(params, "gpus") ? param_number(params, "gpus") : 1);
    if (collective_of_row(benchmark, params, &collective))
        g_string_append_printf(text, "%s %.17g", COLLECTIVE_NAMES[collective.kind], bytes);
    else if (g_str_equal(benchmark->name, "send_recv"))
        g_string_append_printf(text, "send %.17g to 1 on 0\nreceive %.17g from 0 on 1", bytes,
                               bytes);
    else
        g_string_append_printf(text, "%s %.17g on 0",
                               strstr(benchmark->name, "h2d") ? "upload" : "download", bytes);
    return workload_from_script(benchmark->name, text->str);
}

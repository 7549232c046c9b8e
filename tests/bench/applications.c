/* Profiles of a made-up transformer, and a collective on a large cluster. */
#include "tests/bench/bench.h"

#include <glib/gstdio.h>
#include <math.h>

enum { SHAPES = 10, MOST_PROFILE_S = 60, MOST_PROFILE_MB = 300, MOST_ALL_REDUCE_S = 5 };

/* The operators of a layer. Each T becomes a number of tokens. */
static const char *const OPERATORS[][2] = {{"native_layer_norm", "[[T,1024]]"},
                                           {"mm", "[[T,1024],[1024,3072]]"},
                                           {"bmm", "[[16,T,64],[16,64,T]]"},
                                           {"_softmax", "[[16,T,T]]"},
                                           {"bmm", "[[16,T,T],[16,T,64]]"},
                                           {"mm", "[[T,1024],[1024,4096]]"},
                                           {"gelu", "[[T,4096]]"},
                                           {"mm", "[[T,4096],[4096,1024]]"}};

static void write_launch(FILE *file, unsigned id) {
    const char *const *op = OPERATORS[id % G_N_ELEMENTS(OPERATORS)];
    g_autofree char *tokens =
        g_strdup_printf("%zu", 300 * (1 + id / G_N_ELEMENTS(OPERATORS) % SHAPES));
    g_autoptr(GString) dims = g_string_new(op[1]);
    g_string_replace(dims, "T", tokens, 0);
    (void)fprintf(
        file,
        "{\"cat\":\"cpu_op\",\"name\":\"aten::%s\",\"ts\":%u00,\"dur\":20,\"args\":{\"External "
        "id\":%u,\"Input Dims\":%s,\"Input type\":[\"c10::BFloat16\",\"c10::BFloat16\"]}},\n"
        "{\"cat\":\"cuda_runtime\",\"name\":\"cudaLaunchKernel\",\"ts\":%u10,\"dur\":4,"
        "\"args\":{\"correlation\":%u}},\n"
        "{\"cat\":\"kernel\",\"name\":\"k\",\"ts\":%u20,\"dur\":70,\"args\":{\"External "
        "id\":%u,\"correlation\":%u,\"stream\":7}},\n",
        op[0], id, id, dims->str, id, id, id, id, id);
}

static bool write_profile(const char *path, unsigned kernels, GError **error) {
    FILE *file = fopen(path, "we");
    if (!file)
        return fail(error, "cannot write %s", path);
    (void)fputs("{\"traceEvents\":[", file);
    for (unsigned id = 1; id <= kernels; id++)
        write_launch(file, id);
    (void)fputs("{}]}\n", file);
    return fclose(file) == 0 || fail(error, "cannot write %s", path);
}

static bool measure_row(Item *table, const char *name, const char *const *command, Cost *cost,
                        GError **error) {
    bool ran = measure(command, cost, error);
    Item *row = add_row(table);
    add_text(row, NULL, "case", "%s", name);
    add_figure(row, "wall s", cost->wall_s);
    add_figure(row, "peak MB", cost->peak_mb);
    return ran;
}

static bool port_profile(const Bench *bench, Item *table, unsigned kernels, Cost *cost,
                         GError **error) {
    g_autofree char *path = g_build_filename(bench->folder, "profile.json", NULL);
    GStatBuf status = {0};
    bool ran = write_profile(path, kernels, error) && g_stat(path, &status) == 0;
    g_autofree char *name =
        g_strdup_printf("port of %u kernels, %.0f MB", kernels, (double)status.st_size / 1e6);
    ran = ran && measure_row(table, name,
                             (const char *[]){bench->warpsim, "port", path, "--from", "h100-sxm5",
                                              "--to", "mi300x", NULL},
                             cost, error);
    g_unlink(path);
    return ran;
}

static bool all_reduce(const Bench *bench, Item *table, const char *system, Cost *cost,
                       GError **error) {
    g_autofree char *path = g_build_filename(bench->folder, "all.workload", NULL),
                    *name = g_strconcat("all-reduce on ", system, NULL);
    bool ran = g_file_set_contents(path, "gpus 1024\nall_reduce 1GiB\n", -1, error) &&
               measure_row(table, name,
                           (const char *[]){bench->warpsim, "run", path, "--system", system, NULL},
                           cost, error);
    g_unlink(path);
    return ran;
}

bool bench_applications(const Bench *bench, Item *report, GError **error) {
    Item *table = add_table(report), *targets = add_table(report);
    Cost usual = {0}, large = {0}, switched = {0}, mesh = {0};
    if (!port_profile(bench, table, 4000, &usual, error) ||
        !port_profile(bench, table, 280000, &large, error) ||
        !all_reduce(bench, table, "hgx-h100-cluster:128", &switched, error) ||
        !all_reduce(bench, table, "mi300x-cluster:128", &mesh, error))
        return false;
    add_target(targets, "wall s for 4,000 kernels", usual.wall_s, AT_MOST, MOST_PROFILE_S);
    add_target(targets, "peak MB for the large profile", large.peak_mb, AT_MOST, MOST_PROFILE_MB);
    add_target(targets, "wall s for an all-reduce on 1,024 GPUs",
               fmax(switched.wall_s, mesh.wall_s), AT_MOST, MOST_ALL_REDUCE_S);
    return true;
}

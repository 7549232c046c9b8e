/* How far sampled results are from exact ones: over the cases of sampling_cases.txt, and over drawn
 * kernels. These are simulated figures, so they are the same on every machine. */
#include "model/support/line_reader.h"
#include "model/support/parallel.h"
#include "sim/run/predict.h"
#include "tests/bench/bench.h"
#include "tests/support/drawn_kernel.h"
#include "traces/readers/open.h"

typedef struct {
    char *line, *label;
    double difference, estimate, replayed_share, instruction_difference, byte_difference;
    bool has_same_bottleneck;
    GError *error;
} Case;

static void clear_case(void *one) {
    g_free(((Case *)one)->line);
    g_free(((Case *)one)->label);
    g_clear_error(&((Case *)one)->error);
}

static GArray *cases_new(void) {
    GArray *cases = g_array_new(false, false, sizeof(Case));
    g_array_set_clear_func(cases, clear_case);
    return cases;
}

/* A line is a workload, a GPU, perhaps a number of SMs, and then parameters or the word `warm`. */
static Prediction *predict_case(const char *line, bool exact, GError **error) {
    g_auto(GStrv) words = g_strsplit(line, " ", -1);
    unsigned count = g_strv_length(words);
    PredictOptions options = {.warm = g_str_equal(words[count - 1], "warm"), .replay.exact = exact};
    if (options.warm)
        g_clear_pointer(&words[count - 1], g_free);
    GpuConfig config;
    if (!config_load(words[1], &config, error))
        return NULL;
    bool sets_sms = words[2] && g_str_has_prefix(words[2], "sm.count=");
    if (sets_sms && !config_override(&config, words[2], error))
        return NULL;
    g_autoptr(Workload) workload =
        workload_open(words[0], (const char *const *)words + 2 + sets_sms, error);
    g_autoptr(SimContext) sim =
        sim_context_new("warpsim-timeline"); /* one launch never starts it */
    return workload ? predict(sim, workload, &config, &options, error) : NULL;
}

static double difference_of(uint64_t sampled, uint64_t exact) {
    return fabs((double)sampled - (double)exact) / fmax((double)exact, 1);
}

/* At the level where it is largest. */
static double byte_difference(const Counters *sampled, const Counters *exact) {
#define AT(level)                                                                                  \
    difference_of(sampled->level##_read_bytes + sampled->level##_write_bytes,                      \
                  exact->level##_read_bytes + exact->level##_write_bytes)
    return fmax(fmax(AT(l1), AT(l2)), fmax(AT(l3), AT(dram)));
#undef AT
}

static void run_case(void *cases, size_t index) {
    Case *one = &g_array_index((GArray *)cases, Case, index);
    g_autoptr(Prediction) sampled = predict_case(one->line, false, &one->error);
    g_autoptr(Prediction) exact = sampled ? predict_case(one->line, true, &one->error) : NULL;
    if (!exact)
        return;
    const KernelResult *result = &prediction_kernel(sampled, 0)->result;
    one->difference = sampled->kernel_time_us / exact->kernel_time_us - 1;
    one->estimate = result->sampling_error;
    one->replayed_share = result->replayed_share;
    one->instruction_difference =
        difference_of(sampled->totals.warp_instructions, exact->totals.warp_instructions);
    one->byte_difference = byte_difference(&sampled->totals, &exact->totals);
    one->has_same_bottleneck =
        g_str_equal(result->bottleneck.key, prediction_kernel(exact, 0)->result.bottleneck.key);
}

static void add_case(Item *table, const Case *one) {
    Item *row = add_row(table);
    add_text(row, NULL, "case", "%s", one->label);
    add_number(row, NULL, "replayed", one->replayed_share, UNIT_SHARE);
    add_number(row, NULL, "difference", one->difference, UNIT_ERROR);
    add_number(row, NULL, "estimate", one->estimate, UNIT_ERROR);
    add_number(row, NULL, "instructions", one->instruction_difference, UNIT_ERROR);
    add_number(row, NULL, "bytes", one->byte_difference, UNIT_ERROR);
}

/* A case that was replayed whole does not count. */
static void add_targets(Item *report, const GArray *cases) {
    g_autoptr(GArray) estimates = g_array_new(false, false, sizeof(double));
    double sum = 0, worst = 0, covered = 0, instructions = 0, bytes = 0, bottlenecks = 0;
    for (unsigned i = 0; i < cases->len; i++) {
        const Case *one = &g_array_index(cases, Case, i);
        if (one->replayed_share == 1)
            continue;
        g_array_append_val(estimates, one->estimate);
        sum += fabs(one->difference);
        worst = fmax(worst, fabs(one->difference));
        covered += fabs(one->difference) <= 2 * one->estimate;
        instructions += one->instruction_difference <= 0.02;
        bytes += one->byte_difference <= 0.1;
        bottlenecks += one->has_same_bottleneck;
    }
    Item *targets = add_table(report);
    add_target(targets, "cases that were sampled", estimates->len, AT_LEAST, cases->len / 4.0);
    if (estimates->len == 0)
        return;
    double percent = 100.0 / estimates->len;
    add_target(targets, "mean difference, %", percent * sum, AT_MOST, 2);
    add_target(targets, "worst difference, %", 100 * worst, AT_MOST, 6);
    add_target(targets, "median estimate, %", 100 * median_of(estimates), AT_MOST, 3);
    add_target(targets, "within twice the estimate, %", percent * covered, AT_LEAST, 95);
    add_target(targets, "instructions within 2%, %", percent * instructions, AT_LEAST, 100);
    add_target(targets, "bytes within 10%, %", percent * bytes, AT_LEAST, 100);
    add_target(targets, "with the same bottleneck, %", percent * bottlenecks, AT_LEAST, 100);
}

static bool judge(GArray *cases, Item *report, GError **error) {
    parallel_for(cases->len, 0, run_case, cases);
    Item *table = add_table(report);
    for (unsigned i = 0; i < cases->len; i++) {
        const Case *one = &g_array_index(cases, Case, i);
        if (one->error)
            return fail(error, "%s: %s", one->line, one->error->message);
        add_case(table, one);
    }
    add_targets(report, cases);
    return true;
}

bool bench_sampling(G_GNUC_UNUSED const Bench *bench, Item *report, GError **error) {
    g_autofree char *text = read_text_file("tests/bench/sampling_cases.txt", error);
    if (!text)
        return false;
    g_auto(GStrv) lines = g_strsplit(text, "\n", -1);
    g_autoptr(GArray) cases = cases_new();
    for (char **line = lines; *line; line++)
        if (**line && **line != '#' &&
            (**line != '.' || g_file_test("../shared", G_FILE_TEST_IS_DIR)))
            g_array_append_vals(cases,
                                &(Case){g_strdup(*line), .label = g_path_get_basename(*line)}, 1);
    return judge(cases, report, error);
}

/* Each sweep goes from launches that are replayed whole to those of a scale model. A step is the
 * change in the difference from --exact between one point and the next. */
bool bench_steps(G_GNUC_UNUSED const Bench *bench, Item *report, GError **error) {
    static const struct {
        const char *start, *end;
        unsigned first, step;
    } SWEEPS[] = {
        {"triad h100-sxm5 n=", "", 1500000, 300000},
        {"tests/bench/kernels/hot.kernel mi250x n=", "", 3000000, 1000000},
        {"sgemm-tiled a100-sxm4-80gb n=", "", 192, 64},
        {"tests/bench/kernels/passes.kernel a100-sxm4-80gb sm.count=", " bytes=256MiB", 16, 12}};
    enum { POINTS = 16 };
    g_autoptr(GArray) cases = cases_new();
    for (size_t i = 0; i < G_N_ELEMENTS(SWEEPS) * POINTS; i++) {
        const __auto_type sweep = &SWEEPS[i / POINTS];
        char *line = g_strdup_printf("%s%zu%s", sweep->start,
                                     sweep->first + i % POINTS * sweep->step, sweep->end);
        g_array_append_vals(cases, &(Case){line, .label = g_path_get_basename(line)}, 1);
    }
    if (!judge(cases, report, error))
        return false;
    double largest = 0;
    const Case *all = &g_array_index(cases, Case, 0);
    for (unsigned i = 0; i < cases->len; i++)
        largest =
            i % POINTS ? fmax(largest, fabs(all[i].difference - all[i - 1].difference)) : largest;
    add_target(add_table(report), "largest step, %", 100 * largest, AT_MOST, 4);
    return true;
}

static bool read_variable(const char *name, guint64 *value, GError **error) {
    const char *text = g_getenv(name);
    if (!text || g_ascii_string_to_unsigned(text, 10, 0, INT32_MAX, value, error))
        return true;
    g_prefix_error(error, "%s: ", name);
    return false;
}

bool bench_drawn(const Bench *bench, Item *report, GError **error) {
    enum {
        INSTRUCTIONS = 20 * 1000 * 1000
    }; /* enough for many to be sampled, and seconds with --exact */
    guint64 first = 1, count = 200;
    if (!read_variable("SEED", &first, error) || !read_variable("DRAWS", &count, error))
        return false;
    g_autoptr(GArray) cases = cases_new();
    for (uint32_t seed = (uint32_t)first; seed < first + count; seed++) {
        g_auto(DrawnKernel) kernel = draw_kernel(seed, INSTRUCTIONS, bench->folder, error);
        if (!kernel.path)
            return false;
        g_autofree char *name = g_path_get_basename(kernel.path);
        Case one = {g_strdup_printf("%s %s", kernel.path, kernel.gpu),
                    .label = g_strdup_printf("%s %s: %s", name, kernel.gpu, kernel.traits)};
        g_array_append_val(cases, one);
    }
    return judge(cases, report, error);
}

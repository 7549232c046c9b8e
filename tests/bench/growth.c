/* Each kind of input at a usual size and at ten times that. */
#include "tests/bench/bench.h"

#include <glib/gstdio.h>
#include <math.h>

/* Ten, with room for a noisy host. */
static const double MOST_GROWTH = 13;

static void write_kernel(GString *text, unsigned lines) {
    g_string_append(text, "kernel long\ngrid 1\nblock 64\nglobal f32 a[1 << 20]\nf32 x = 0\n");
    for (unsigned i = 0; i < lines; i++)
        g_string_append_printf(text, "x += a[tid.x + %u]\n", 64 * i);
}

static void write_ptx(GString *text, unsigned lines) {
    g_string_append_printf(text,
                           ".version 8.0\n.target sm_80\n.address_size 64\n"
                           ".visible .entry long_one() {\n.reg .f32 %%f<%u>;\n.local .f32 own;\n",
                           lines + 1);
    for (unsigned i = 0; i < lines; i++)
        g_string_append_printf(text, "fma.rn.f32 %%f%u, %%f%u, %%f%u, %%f%u;\n", i + 1, i, i, i);
    g_string_append_printf(text, "st.local.f32 [own], %%f%u;\nret;\n}\n", lines);
}

static void write_launches(GString *text, unsigned steps) {
    g_string_append_printf(text,
                           "gpus 8\nrepeat %u {\nrun triad(n = 4096) stream 1\n"
                           "all_reduce 4096 stream 2\n}\n",
                           steps);
}

static void write_matrix(GString *text, unsigned rows) {
    g_string_append_printf(text, "%%%%MatrixMarket matrix coordinate pattern general\n%u %u %u\n",
                           rows, rows, 5 * rows);
    for (unsigned i = 0; i < 5 * rows; i++)
        g_string_append_printf(text, "%u %u\n", 1 + i / 5, 1 + (i / 5 + i % 5 * 100) % rows);
}

static void write_profile(GString *text, unsigned kernels) {
    g_string_append(text, "Kernel_Name,Grid_Size,Workgroup_Size,Start_Timestamp,End_Timestamp\n");
    for (unsigned i = 0; i < kernels; i++)
        g_string_append_printf(text, "kernel_%u,65536,256,%u0000,%u7000\n", i % 100, i + 1, i + 1);
}

static void write_measurements(GString *text, unsigned rows) {
    g_string_append(text, "device,benchmark,params,value,unit\n");
    for (unsigned i = 0; i < rows; i++)
        g_string_append_printf(text, "t4,memcpy_h2d,bytes=%u,10,GB/s\n", 4096 + i);
}

static void write_nothing(G_GNUC_UNUSED GString *text, G_GNUC_UNUSED unsigned size) {
}

typedef struct {
    const char *what, *file;
    void (*write)(GString *text, unsigned size);
    unsigned size;
    const char *command; /* with FILE and SIZE */
} Job;

static const Job JOBS[] = {
    {"lines of a kernel", "a.kernel", write_kernel, 1000, "run FILE --gpu t4"},
    {"PTX instructions", "a.ptx", write_ptx, 2000, "run FILE --gpu mi210 --grid 1 --block 64"},
    {"steps of a launch file", "a.workload", write_launches, 100, "run FILE --system hgx-a100"},
    {"rows of a matrix", "a.mtx", write_matrix, 100000, "run spmv-csr -p matrix=FILE --gpu t4"},
    {"kernels of a profile", "a.csv", write_profile, 50000, "port FILE --from mi210 --to t4"},
    {"measurements", "b.csv", write_measurements, 100, "validate --data FILE"},
    {"points of a sweep", "none", write_nothing, 50, "sweep triad --gpu t4 --vary n=1..SIZE"}};

static bool measure_job(const Bench *bench, const Job *job, unsigned size, Cost *cost,
                        GError **error) {
    g_autofree char *path = g_build_filename(bench->folder, job->file, NULL),
                    *digits = g_strdup_printf("%u", size);
    g_autoptr(GString) text = g_string_new(NULL), line = g_string_new(NULL);
    job->write(text, size);
    g_string_printf(line, "%s %s", bench->warpsim, job->command);
    g_string_replace(line, "SIZE", digits, 0);
    g_string_replace(line, "FILE", path, 0);
    g_auto(GStrv) command = g_strsplit(line->str, " ", -1);
    bool ran = g_file_set_contents(path, text->str, -1, error) &&
               measure_best((const char *const *)command, cost, error);
    g_unlink(path);
    return ran;
}

bool bench_growth(const Bench *bench, Item *report, GError **error) {
    Item *table = add_table(report), *targets = add_table(report);
    double time_growth = 0, memory_growth = 0;
    for (const Job *job = JOBS; job < JOBS + G_N_ELEMENTS(JOBS); job++) {
        Cost usual = {0}, large = {0};
        if (!measure_job(bench, job, job->size, &usual, error) ||
            !measure_job(bench, job, 10 * job->size, &large, error))
            return false;
        Item *row = add_row(table);
        add_text(row, NULL, "job", "%u %s", job->size, job->what);
        add_figure(row, "CPU s", usual.cpu_s);
        add_figure(row, "tenfold", large.cpu_s);
        add_figure(row, "peak MB", usual.peak_mb);
        add_figure(row, "and tenfold", large.peak_mb);
        time_growth = fmax(time_growth, large.cpu_s / usual.cpu_s);
        memory_growth = fmax(memory_growth, large.peak_mb / usual.peak_mb);
    }
    add_target(targets, "worst growth of time", time_growth, AT_MOST, MOST_GROWTH);
    add_target(targets, "worst growth of memory", memory_growth, AT_MOST, MOST_GROWTH);
    return true;
}

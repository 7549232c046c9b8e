/* Each kind of input at a usual size and at ten times that. */
#include "tests/bench/bench.h"

#include "tests/bench/growing_inputs.h"

#include <glib/gstdio.h>
#include <math.h>
#include <sqlite3.h>

/* Ten, with room for a noisy host. */
static const double MOST_GROWTH = 13;

typedef struct {
    const char *what, *file;
    void (*write)(GString *text, unsigned size);
    unsigned size;
    const char *command; /* with FILE and SIZE */
} Job;

static const Job JOBS[] = {
    {"lines of a kernel", "a.kernel", write_kernel, 1000, "run FILE --gpu t4"},
    {"PTX instructions", "a.ptx", write_ptx, 2000, "run FILE --gpu mi210 --grid 1 --block 64"},
    {"AMD instructions", "a.s", write_amd_instructions, 2000,
     "run FILE --gpu mi210 --grid 1 --block 64"},
    {"AMD branches", "a.s", write_amd_branches, 200, "run FILE --gpu mi210 --grid 1 --block 64"},
    {"AMD variables", "a.s", write_amd_variables, 500, "run FILE --gpu mi210 --grid 1 --block 64"},
    {"launches of a recording", "recording.json", write_recorded_launches, 2000,
     "run FILE --gpu t4"},
    {"steps of a launch file", "a.workload", write_launches, 100, "run FILE --system hgx-a100"},
    {"rows of a matrix", "a.mtx", write_matrix, 100000, "run spmv-csr -p matrix=FILE --gpu t4"},
    {"kernels of a profile", "a.csv", write_profile, 50000, "port FILE --from mi210 --to t4"},
    {"kernels of a PyTorch trace", "a.json", write_pytorch_trace, 5000,
     "port FILE --from l4 --to t4"},
    {"kernels in rocprof's JSON", "a.json", write_rocprof_json, 2000,
     "port FILE --from mi210 --to t4"},
    {"kernels of a database", "a.db", write_nsight_sql, 5000, "port FILE --from mi210 --to t4"},
    {"layers of a model", "config.json", write_model, 100, "run FILE --gpu h100-sxm5"},
    {"options of cc", "options", write_cc_options, 500, "cc --version @FILE"},
    {"measurements", "b.csv", write_measurements, 100, "validate --data FILE"},
    {"points of a sweep", "none", write_nothing, 50,
     "sweep triad -p n=256 --gpu t4 --vary dispatch.turnaround_ns=1..SIZE"},
    /* The first run fills the file, and the cheapest is one that finds it full. */
    {"resumed points", "c.csv", write_nothing, 200,
     "sweep triad --gpu t4 --vary n=1..SIZE --csv FILE"}};

/* The text of a database is its SQL. */
static bool write_input(const char *path, const char *text, GError **error) {
    if (!g_str_has_suffix(path, ".db"))
        return g_file_set_contents(path, text, -1, error);
    sqlite3 *database = NULL;
    bool is_written = (sqlite3_open(path, &database) == SQLITE_OK &&
                       sqlite3_exec(database, text, NULL, NULL, NULL) == SQLITE_OK) ||
                      fail(error, "%s: %s", path, sqlite3_errmsg(database));
    sqlite3_close(database);
    return is_written;
}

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
    bool ran = write_input(path, text->str, error) &&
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

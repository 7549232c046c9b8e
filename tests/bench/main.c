/* usage: bench WARPSIM [SECTION...]. Measures speed and memory; by default in every section. */
#include "tests/bench/bench.h"

typedef struct {
    const char *name, *title;
    bool (*run)(const Bench *bench, Item *report, GError **error);
} Section;

static const Section SECTIONS[] = {
    {"exact", "exact replay of traces; BASE is a build to compare with", bench_exact},
    {"replay", "the same of kernels, on both vendors", bench_replay},
    {"full", "full-size kernels", bench_full},
    {"operators", "library operators, with their choice of tiles", bench_operators},
    {"source", "full-size kernels from CUDA and HIP source", bench_source},
    {"programs", "whole programs under exec", bench_programs},
    {"studies", "compare and port on full-size kernels", bench_studies},
    {"applications", "profiles, a language model and a collective; BASE is a build to compare with",
     bench_applications},
    {"memory", "peak memory as a trace grows tenfold", bench_memory},
    {"growth", "other inputs as they grow tenfold", bench_growth},
    {"startup", "a one-block kernel", bench_startup},
    {"lab", "a class of 80 on one warpsim serve", bench_lab},
    {"rows", "the rows of the validation", bench_rows},
    /* Last, as they run in this process, whose size a later child would count as its own. */
    {"library", "10,000 calls of libwarpsim, each with texts of its own", bench_library},
    {"values", "computing a kernel's results, beside plain C", bench_values},
    {"sampling", "sampled against --exact", bench_sampling},
    {"steps", "the same along fine sweeps of size and SM count", bench_steps},
    {"drawn", "the same on drawn kernels; SEED is the first, and DRAWS how many", bench_drawn}};

static bool is_section(const char *name) {
    for (size_t i = 0; i < G_N_ELEMENTS(SECTIONS); i++)
        if (g_str_equal(name, SECTIONS[i].name))
            return true;
    return false;
}

static int refuse_usage(void) {
    g_printerr("usage: bench WARPSIM [SECTION...]\n");
    for (size_t i = 0; i < G_N_ELEMENTS(SECTIONS); i++)
        g_printerr("  %-13s %s\n", SECTIONS[i].name, SECTIONS[i].title);
    return 2;
}

static bool run_section(const Bench *bench, const Section *section) {
    g_print("\n== %s: %s\n", section->name, section->title);
    g_autoptr(Item) report = document_new();
    g_autoptr(GError) error = NULL;
    if (!section->run(bench, report, &error)) {
        g_printerr("bench: %s\n", error->message);
        return false;
    }
    g_autofree char *text = render_text(report);
    g_print("%s", text);
    return true;
}

int main(int count, char **arguments) {
    if (count < 2)
        return refuse_usage();
    const char *const *chosen = (const char *const *)arguments + 2;
    for (size_t i = 0; chosen[i]; i++)
        if (!is_section(chosen[i]))
            return refuse_usage();
    g_autofree char *build = g_path_get_dirname(arguments[1]);
    g_autofree char *folder = g_build_filename(build, "bench-traces", NULL);
    Bench bench = {arguments[1], folder, g_getenv("BASE")};
    g_mkdir_with_parents(folder, 0777); /* a failure shows when the first trace is written */
    bool all_ran = true;
    for (size_t i = 0; i < G_N_ELEMENTS(SECTIONS); i++)
        if (!*chosen || g_strv_contains(chosen, SECTIONS[i].name))
            all_ran &= run_section(&bench, &SECTIONS[i]);
    return all_ran ? 0 : 1;
}

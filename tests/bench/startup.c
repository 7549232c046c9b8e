/* The wait for the smallest answer, which is mostly the cost of starting the process. */
#include "tests/bench/bench.h"

enum { REPEATS = 9, MOST_WALL_MS = 10 };

static const char *const GPUS[] = {"h100-sxm5", "mi300x"};

bool bench_startup(const Bench *bench, Item *report, GError **error) {
    add_text(report, NULL, "", "Wall time of triad n=256; the median of %d runs after a warm-up.",
             REPEATS);
    Item *targets = add_table(report);
    for (size_t i = 0; i < G_N_ELEMENTS(GPUS); i++) {
        const char *command[] = {bench->warpsim, "run", "triad", "--gpu",
                                 GPUS[i],        "-p",  "n=256", NULL};
        g_autoptr(GArray) seconds = g_array_new(false, false, sizeof(double));
        for (unsigned run = 0; run <= REPEATS; run++) {
            Cost cost;
            if (!measure(command, &cost, error))
                return false;
            if (run > 0)
                g_array_append_val(seconds, cost.wall_s);
        }
        g_autofree char *what = g_strconcat("ms on ", GPUS[i], NULL);
        add_target(targets, what, median_of(seconds) * 1e3, AT_MOST, MOST_WALL_MS);
    }
    return true;
}

/* What the sections of the benchmark share. Each runs warpsim as a user would, and adds its tables
 * to a report. A missed target is shown, and is no error: timings depend on the machine. */
#pragma once

#include "model/support/error.h"
#include "sim/report/document.h"

typedef struct {
    const char *warpsim; /* the program's path */
    const char *folder;  /* for generated traces */
    const char *base;    /* an earlier build to compare with, or null */
} Bench;

enum { MOST_PEAK_MB = 150 };

bool bench_exact(const Bench *bench, Item *report, GError **error);
bool bench_replay(const Bench *bench, Item *report, GError **error);
bool bench_full(const Bench *bench, Item *report, GError **error);
bool bench_operators(const Bench *bench, Item *report, GError **error);
bool bench_source(const Bench *bench, Item *report, GError **error);
bool bench_programs(const Bench *bench, Item *report, GError **error);
bool bench_sampling(const Bench *bench, Item *report, GError **error);
bool bench_steps(const Bench *bench, Item *report, GError **error);
bool bench_drawn(const Bench *bench, Item *report, GError **error);
bool bench_memory(const Bench *bench, Item *report, GError **error);
bool bench_rows(const Bench *bench, Item *report, GError **error);
bool bench_studies(const Bench *bench, Item *report, GError **error);
bool bench_applications(const Bench *bench, Item *report, GError **error);
bool bench_growth(const Bench *bench, Item *report, GError **error);
bool bench_lab(const Bench *bench, Item *report, GError **error);
bool bench_library(const Bench *bench, Item *report, GError **error);
bool bench_values(const Bench *bench, Item *report, GError **error);
bool bench_startup(const Bench *bench, Item *report, GError **error);

/* Of a whole process, with the children that it waited for. */
typedef struct {
    double cpu_s, wall_s, peak_mb;
} Cost;

/* Runs a command, discarding its output. Fails, quoting its errors, unless it exits with 0. */
bool measure(const char *const *command, Cost *cost, GError **error);

/* The cheapest of several runs, since a busy host only ever adds time. */
enum { BEST_OF = 3 };
bool measure_best(const char *const *command, Cost *best, GError **error);

/* Sorts the values. */
double median_of(GArray *doubles);

typedef enum { AT_LEAST, AT_MOST } Bound;

Item *add_table(Item *report);
void add_figure(Item *row, const char *label, double figure);
void add_target(Item *table, const char *what, double measured, Bound bound, double target);

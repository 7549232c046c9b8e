#include "sim/report/scale.h"

#include <math.h>

/* Within these, no step or range overflows. */
static const double LARGEST = 1e100, SMALLEST = 1e-100;

/* The share of a log axis that is given to zero. */
static const double ROOM_FOR_ZERO = 0.1;

bool axis_can_show(Axis axis, double value) {
    return fabs(value) <= LARGEST && (!axis.is_log || value == 0 || value >= SMALLEST);
}

Extent extent_empty(void) {
    return (Extent){INFINITY, -INFINITY, false};
}

void extent_include(Extent *extent, Axis axis, double value) {
    if (axis.is_log && value == 0) {
        extent->has_zero = true;
    } else if (axis_can_show(axis, value)) {
        extent->least = fmin(extent->least, value);
        extent->most = fmax(extent->most, value);
    }
}

/* Round values are numbered, with 1 as number 0: powers of two, or else 1, 2, 5, 10, 20... */
static double round_value(int number, bool is_binary) {
    if (is_binary)
        return ldexp(1, number);
    int decade = (int)floor(number / 3.0);
    double digit = (const double[]){1, 2, 5}[number - 3 * decade];
    return decade < 0 ? digit / pow(10, -decade) : digit * pow(10, decade);
}

static int round_up(double value, bool is_binary) {
    int number = (int)floor(is_binary ? log2(value) : 3 * log10(value)) - 1;
    while (round_value(number, is_binary) < value)
        number++;
    return number;
}

/* Labels with a unit are wider. */
static int most_intervals(Unit unit) {
    return unit == UNIT_COUNT || unit == UNIT_NUMBER ? 6 : 5;
}

static void add_tick(Scale *scale, double value) {
    if (scale->tick_count < MAX_TICKS)
        scale->ticks[scale->tick_count++] = value;
}

static void divide_linearly(Scale *scale, double least, double most) {
    if (most - least <= fmax(1e-4 * fabs(most), SMALLEST)) { /* as good as one value */
        double margin = fabs(most) > SMALLEST ? fabs(most) / 2 : 1;
        least -= least == 0 ? 0 : margin;
        most += margin;
    }
    bool is_binary = scale->axis.unit == UNIT_BINARY_BYTES;
    double least_step = (most - least) / most_intervals(scale->axis.unit);
    double step = round_value(round_up(least_step, is_binary), is_binary);
    if (is_binary || scale->axis.unit == UNIT_COUNT)
        step = fmax(step, 1);
    long first = lround(floor(least / step)), last = lround(ceil(most / step));
    for (long i = first; i <= last; i++)
        add_tick(scale, (double)i * step);
    scale->from = (double)first * step;
    scale->to = (double)last * step;
}

static void divide_logarithmically(Scale *scale, double least, double most) {
    /* Small counts, such as threads in a block, come in powers of two. */
    bool is_binary =
        scale->axis.unit == UNIT_BINARY_BYTES || (scale->axis.unit == UNIT_COUNT && most <= 4096);
    int first = round_up(least, is_binary), last = round_up(most, is_binary);
    first -= round_value(first, is_binary) > least;
    last += first == last;
    int stride = 1 + (last - first - 1) / most_intervals(scale->axis.unit);
    if (!is_binary && stride > 1)
        stride = (stride + 2) / 3 * 3; /* whole decades */
    if (scale->has_zero)
        add_tick(scale, 0);
    for (int number = first; number <= last; number++)
        if (number % stride == 0)
            add_tick(scale, round_value(number, is_binary));
    scale->from = round_value(first, is_binary);
    scale->to = round_value(last, is_binary);
}

Scale scale_for(Axis axis, Extent extent) {
    Scale scale = {.axis = axis, .has_zero = extent.has_zero};
    if (extent.least > extent.most)
        extent.least = extent.most = axis.is_log ? 1 : 0;
    if (axis.is_log)
        divide_logarithmically(&scale, extent.least, extent.most);
    else
        divide_linearly(&scale, extent.least, extent.most);
    return scale;
}

double scale_position(const Scale *scale, double value) {
    if (!scale->axis.is_log)
        return (value - scale->from) / (scale->to - scale->from);
    if (value == 0)
        return 0;
    double start = scale->has_zero ? ROOM_FOR_ZERO : 0;
    return start + (1 - start) * log(value / scale->from) / log(scale->to / scale->from);
}

/* 20k and 5M: plain digits would run into each other. */
static Formatted abbreviated(double value) {
    const char *const *suffix = (const char *const[]){"", "k", "M", "G", "T", NULL};
    for (; fabs(value) >= 1000 && fabs(value) < 1e15 && suffix[1]; suffix++)
        value /= 1000;
    Formatted result;
    g_snprintf(result.text, sizeof result.text, "%g%s", value, *suffix);
    return result;
}

Formatted scale_tick_label(const Scale *scale, double value) {
    Unit unit = scale->axis.unit;
    if (unit != UNIT_COUNT && unit != UNIT_NUMBER)
        return format_number(value, unit == UNIT_LOAD ? UNIT_SHARE : unit);
    bool is_large = fmax(scale->to, -scale->from) >= 1e4;
    return is_large ? abbreviated(value) : format_number(value, UNIT_NUMBER);
}

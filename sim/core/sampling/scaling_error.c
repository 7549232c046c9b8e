/* How far a scale model may be from the whole GPU. Each figure is the typical distance, as a share
 * of the time, that `make bench` shows where its cause is at its worst. */
#include "sim/core/sampling/scale_model.h"

static const double LEAST_ERROR = 0.01, SHARING_ERROR = 0.1, REREADING_ERROR = 0.4,
                    CAPACITY_ERROR = 0.08, QUEUEING_ERROR = 0.035;

/* Shares of the time. */
typedef struct {
    double sm_idle; /* in which the busiest unit of an SM is not */
    double dram;
    double memory; /* the busiest of DRAM, the L3 and the L2 */
} Utilisation;

/* When absent blocks would have brought a line in is a guess, which matters where warps wait for
 * it. Shared lines that came from DRAM more than once may have stayed cached on the whole GPU. */
static double sharing_error(const ScaleModel *model, const Tally *all, Utilisation use) {
    double waiting = use.sm_idle *
                     fmax(use.sm_idle * fmin(4 * use.memory, 1), 2 * tally_memory_stall_share(all));
    double reads = TALLY_OF(all, dram_read_bytes);
    double again =
        fmax(reads - model->read_bytes, 0) / fmax(reads + TALLY_OF(all, dram_write_bytes), 1);
    return model->shared_share *
           (SHARING_ERROR * fmin(waiting, 1) + REREADING_ERROR * again * use.dram);
}

/* Where a wave's data is about as large as the L2, a little more or less room changes the hits. */
static double capacity_error(const ScaleModel *model, const Tally *all, Utilisation use) {
    bool is_near = model->l2_fullness > 0.5 && model->l2_fullness < 4;
    double hit_rate = TALLY_OF(all, l2_hit_bytes) / fmax(TALLY_OF(all, l2_read_bytes), 1);
    return CAPACITY_ERROR * use.sm_idle *
           (is_near * hit_rate * hit_rate + 1.5 * model->has_uncertain_leftovers);
}

/* In memory that is neither idle nor saturated, the bursts of a few SMs queue where those of many
 * would even out. */
static double queueing_error(const Replay *replay, Utilisation use) {
    double busy = fmin(3 * use.memory, 1), unsaturated = fmin(5 * (1 - use.memory), 1);
    double fewness = fmax((double)USUAL_SMS / replay->sm_count - 1, 0);
    return QUEUEING_ERROR * (fmin(busy, unsaturated) * fmin(3 * use.sm_idle, 1) +
                             busy * use.sm_idle * fewness / 1.5);
}

double scale_model_error(const ScaleModel *model, const Replay *replay, const Tally *all) {
#define BUSY(first, last)                                                                          \
    fmin(tally_busy_cycles(all, replay, RESOURCE_##first, RESOURCE_##last) / all->cycles, 1)
    Utilisation use = {1 - BUSY(L1, ISSUE), BUSY(DRAM, DRAM), BUSY(DRAM, L2_LINK)};
#undef BUSY
    return hypot(hypot(LEAST_ERROR, queueing_error(replay, use)),
                 hypot(sharing_error(model, all, use), capacity_error(model, all, use)));
}

/* A quick look over the whole grid before the replay: some blocks are executed without timing, with
 * most trips of their long loops left out, to learn how much work lies where. */
#pragma once

#include "sim/core/state.h"

/* Work is what costs the simulator time: an instruction is 1, and a cache line this much. */
enum { LINE_WORK = 5 };

/* A block that asks for more lines than this is long. */
enum { LONG_BLOCK_LINES = 2048 };

/* Blocks that cover their arrays this many times go round them; fewer times is overlap. */
enum { LEAST_LAPS = 7 };

typedef struct {
    uint64_t index;
    double work;
    double longest_warp; /* the work of its slowest warp, with each access taken as one line */
} Probe;

typedef struct {
    GArray *probes;               /* by index */
    double mean_work, mean_lines; /* of a block */
    double block_bytes;           /* distinct bytes that a block touches */
    double atomic_share;          /* of the lines */
    double outlier_share; /* of the instructions: those of blocks far longer than the rest */
    GArray *stragglers;   /* Probe, by index: blocks so long that one of them may end last */
    double laps;          /* how many times over the blocks together cover the arrays */
    double store_share;   /* of the lines */
    bool is_regular;      /* all blocks do the same work, on addresses that follow a formula */
    bool is_tiled;        /* they are regular, and multiply matrices or compute on tiles */
    bool multiplies;
    unsigned loading_warp; /* the one that reads most */
    bool makes_passes;     /* a block reads its own data again after a barrier */
} Survey;

/* Returns the estimated work of the launch. It looks no further once that is under `enough`. */
double survey_launch(Survey *survey, const Replay *replay, double enough);
void survey_destroy(Survey *survey);

/* Visits the lines that a block's loading warp reads. `weight` is the trips that each stands for.
 */
typedef void (*ReadVisitor)(void *context, uint64_t address, double weight);
void survey_reads(const Survey *survey, const Replay *replay, uint64_t block, ReadVisitor visit,
                  void *context);

/* The mean work of the blocks first .. end - 1, and how far off that may be. */
double survey_work_between(const Survey *survey, uint64_t first, uint64_t end, double *doubt);

/* The first index after `first` from which blocks are lastingly unlike `work`, or `end`. */
uint64_t survey_next_change(const Survey *survey, uint64_t first, uint64_t end, double work);

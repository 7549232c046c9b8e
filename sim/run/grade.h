/* The evidence behind a GPU's predictions, from arch_configs/fitted/grades.csv, which `make grades`
 * writes. Every figure there comes from rows that no fit has used. */
#pragma once

#include "sim/run/predict.h"
#include "sim/run/work_kind.h"

/* The device of the rows that sum up predictions of GPUs which were left out of the fit. */
extern const char LEFT_OUT_DEVICE[];

typedef struct {
    const char *name;      /* validated, inherited or datasheet */
    double mean_error;     /* NaN without evidence, as are the next two */
    double low, high;      /* the real time over the predicted, in the middle 80% of the rows */
    double expected_error; /* `mean_error`, or without evidence the worst of GPUs left out of the
                              fit */
    char evidence[160];    /* in words */
} Grade;

Grade grade_of(const GpuConfig *config, WorkKind kind);

/* That of its main kernel, unless several GPUs mostly wait for each other. */
WorkKind main_work_of(const Prediction *prediction);

/* That of its main work, unless that is the network, or a kernel emulates a matrix format or is a
 * stand-in. With a least error of its own, it is never better than inherited. A large sampling
 * error widens it. */
Grade grade_of_prediction(const GpuConfig *config, const Prediction *prediction);

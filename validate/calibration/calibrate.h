/* Fits the parameters that vendors do not publish to one GPU's measurements. */
#pragma once

#include "validate/measurement.h"

typedef struct {
    const Param *param;
    const char *stage;
    unsigned rows;
    double before, after;
    double doubt;   /* its standard error, as a share */
    bool is_pinned; /* by these rows; one that is not stays near where it was */
} FittedValue;

typedef struct {
    GpuConfig config;
    GArray *values;    /* FittedValue; none for a parameter whose stage had no rows */
    GArray *used_rows; /* Measurement */
} Calibration;

typedef struct {
    unsigned jobs;
    void (*on_progress)(void *context, double share); /* may be null */
    void *context;
} CalibrationOptions;

/* `rows` are all of this GPU. Those that are held out are not looked at. */
Calibration *calibrate(const GpuConfig *config, const GArray *rows, const CalibrationOptions *options);
void calibration_free(Calibration *calibration);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Calibration, calibration_free)

/* The values as the `fitted` group of a config. The caller frees it. */
char *calibration_text(const Calibration *calibration);

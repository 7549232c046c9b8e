/* The evidence behind a GPU's predictions, from validate/grades.csv, which `make grades` writes. */
#pragma once

#include "model/config.h"

typedef struct {
    const char *name;   /* validated, inherited or datasheet */
    double mean_error;  /* on this GPU's measurements, or those of its generation; else NaN */
    char evidence[160]; /* the same in words */
} Grade;

Grade grade_of(const GpuConfig *config);

/* Which bundled config is fitted to which GPU's measurements. */
#pragma once

typedef struct {
    const char *config, *device;
} FitStep;

/* Each comes after those that it inherits. Ends with a null config. */
extern const FitStep FIT_PLAN[];

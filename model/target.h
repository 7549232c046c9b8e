/* What a compiler target offers, from arch_configs/targets.cfg. The core reads none of it. */
#pragma once

#include "model/gpu.h"

#include <glib.h>
#include <stdbool.h>

enum { MAX_FEATURES = 32 };

typedef struct {
    const char *key, *meaning;
    bool is_present;
} Feature;

/* What a target's compiler makes of PTX, where targets differ. The file explains each. */
typedef enum {
    IDIOM_WARP_ATOMICS,
    IDIOM_REDUX,
    IDIOM_POPC_INC,
    IDIOM_F2FP,
    IDIOM_I2FP,
    IDIOM_INT64,
    IDIOM_COUNT
} Idiom;

/* How source is compiled for a target. The file explains each. */
typedef struct {
    bool runs_amdgcn;
    const char *clang_ptx, *nvcc_ptx, *stand_in, *older_clang, *native, *warp_widths, *swap_loops;
    unsigned ptx_version, unrolls_by;
    unsigned idioms; /* a bit for each Idiom */
} Toolchain;

/* Strings are interned, and empty where they do not apply. */
typedef struct {
    const char *name, *architecture, *compute_capability;
    const char *first_cuda, *last_cuda; /* no last one while the newest toolkit builds for it */
    const char *first_rocm;             /* see target_first_rocm */
    const char *later_rocm;             /* as words PRODUCT=RELEASE */
    const char *aliases, *qualifiers;   /* see typed_name.h */
    const char *products;               /* with spaces between them, the most usual first */
    Toolchain toolchain;
    unsigned feature_count;
    Feature features[MAX_FEATURES]; /* those of its family, which it may have or lack */
} Target;

/* Every Target, each family's from old to new. The caller frees the array. */
GArray *targets_read(void);

/* Null where there is none. */
const Target *target_named(const GArray *targets, const char *name);

/* The first release of ROCm that supports this product of the target, which may be null. It is
 * interned, and empty where none is known. */
const char *target_first_rocm(const Target *target, const char *product);

/* Whether its compiler makes code for warps of this many lanes. */
bool target_has_width(const Target *target, unsigned warp_width);

/* Whether a GPU of the feature's target has it: some products come without matrix units. */
bool feature_is_on(const Feature *feature, const Gpu *gpu);

/* The target's family in the table, or null. These two cost far less than reading all targets. */
const struct config_setting_t *family_of_target(const char *name);
bool target_runs_amdgcn(const char *name);

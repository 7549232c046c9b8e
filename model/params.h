/* The parameter table: reading and writing a Gpu by key. */
#pragma once

#include "model/gpu.h"
#include "model/support/digest.h"
#include "model/support/error.h"

typedef enum { PARAM_INT, PARAM_POW2, PARAM_REAL, PARAM_BOOL, PARAM_LIST } ParamType;

/* Keys that `port` changes together. Those of the host link leave a kernel's time alone. */
typedef enum {
    GROUP_WARP_WIDTH,
    GROUP_GRANULARITY,
    GROUP_L1_SPLIT,
    GROUP_L2_L3,
    GROUP_DRAM,
    GROUP_COMPUTE,
    GROUP_OCCUPANCY,
    GROUP_LATENCY,
    GROUP_HOST_LINK,
    GROUP_COUNT
} ParamGroup;

extern const char *const GROUP_NAMES[GROUP_COUNT];

typedef struct {
    const char *key;
    ParamType type;
    ParamGroup group;
    size_t offset;
    double least, most;
    const char *description;
} Param;

enum {
#define SECTION(section)
#define PARAM(section, name, ...) PARAM_INDEX_##section##_##name,
#define END(section)
#include "model/params.def"
#undef SECTION
#undef PARAM
#undef END
    PARAM_COUNT
};

extern const Param PARAMS[PARAM_COUNT];

/* A value of any type: one number (0 or 1 for a switch), or several for a list. */
typedef struct {
    unsigned count;
    double numbers[MAX_LIST_LENGTH];
} ParamValue;

const Param *param_find(const char *key, GError **error);

/* What the key accepts, such as "a power of two from 32 to 256". The caller frees it. */
char *param_describe_range(const Param *param);
bool param_refuse(const Param *param, const char *given, GError **error);

ParamValue param_get(const Param *param, const Gpu *gpu);
bool param_set(const Param *param, Gpu *gpu, const ParamValue *value, GError **error);

/* Sets a value as typed on a command line; 64MiB suits a key in KiB or in bytes. */
bool param_set_text(const Param *param, Gpu *gpu, const char *text, GError **error);

bool gpus_differ_in(const Param *param, const Gpu *one, const Gpu *other);

/* Adds every key and its value. */
void gpu_digest(const Gpu *gpu, Digest *digest);

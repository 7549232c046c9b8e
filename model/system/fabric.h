/* The links of a system, and the routes over them. A link carries data one way. GPUs are numbered
 * node by node, and each has a host of its own, as each has a process. */
#pragma once

#include "model/gpu.h"
#include "model/support/error.h"

enum { MAX_SYSTEM_GPUS = 4096, LONGEST_ROUTE = 3, THE_HOST = -1 };

typedef enum {
    LINK_FROM_HOST,
    LINK_TO_HOST,
    LINK_TO_SWITCH,
    LINK_FROM_SWITCH,
    LINK_DIRECT,
    LINK_TO_NETWORK,
    LINK_FROM_NETWORK,
    LINK_SPINE
} LinkKind;

typedef struct {
    LinkKind kind;
    unsigned gpu;   /* the first that it serves */
    unsigned other; /* where a direct link leads */
} Link;

typedef struct {
    Link links[LONGEST_ROUTE];
    unsigned length;
} Route;

static inline unsigned system_gpus(const Gpu *gpu) {
    return gpu->node.gpus * gpu->network.nodes;
}

/* Fails as a misfit where the system has fewer. */
bool system_check_size(const Gpu *gpu, uint64_t gpus, GError **error);

/* One end may be THE_HOST. It is empty where the two share their memory. */
Route route_between(const Gpu *gpu, int from, int to);

double link_gbs(const Gpu *gpu, Link link);

/* The caller frees it. */
char *link_name(Link link);
const char *link_kind_name(LinkKind kind);

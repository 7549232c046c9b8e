/* Global code motion (Click, 1995). A node goes as late as its users allow, so that paths which do
 * not need it do not compute it, and then out of any loops that do not change it. */
#include "traces/isa/amdgcn/graph/graph.h"

static bool is_phi(const Node *node) {
    return node->kind >= NODE_PHI;
}

static void use_in(GPtrArray *found, Node *node, const Block *block) {
    if (!node->place && found)
        g_ptr_array_add(found, node);
    node->place = common_dominator(node->place, block);
}

static void use_inputs(GPtrArray *found, const Effect *effect, const Block *block) {
    for (unsigned i = 0; effect && i < effect->input_count; i++)
        use_in(found, effect->inputs[i], block);
}

/* Leaves in `place` the block that dominates a node's uses by effects and phis. A node that only
 * other nodes use is in the list all the same. */
static GPtrArray *find_needed(Graph *graph) {
    GPtrArray *needed = g_ptr_array_new();
    g_autoptr(GHashTable) seen = g_hash_table_new(NULL, NULL);
    g_autoptr(GPtrArray) found = g_ptr_array_new();
    for (unsigned b = 0; b < graph->blocks->len; b++) {
        const Block *block = graph->blocks->pdata[b];
        for (unsigned i = 0; i < block->effects->len; i++)
            use_inputs(found, block->effects->pdata[i], block);
        use_inputs(found, block->branch, block);
    }
    while (found->len > 0) {
        Node *node = g_ptr_array_steal_index(found, found->len - 1);
        if (!g_hash_table_add(seen, node))
            continue;
        g_ptr_array_add(needed, node);
        for (unsigned i = 0; !is_phi(node) && i < node->input_count; i++)
            g_ptr_array_add(found, node->inputs[i]);
        for (unsigned edge = 0; is_phi(node) && edge < node->latest->edges->len; edge++)
            use_in(found, phi_argument(graph, node, edge),
                   g_array_index(node->latest->edges, Edge, edge).from);
    }
    return needed;
}

static const Block *outside_loops(const Node *node) {
    const Block *best = node->place;
    for (const Block *block = best;
         best->loop_depth > 0 && block != node->latest && block->dominator;) {
        block = block->dominator;
        if (block->loop_depth < best->loop_depth)
            best = block;
    }
    return best;
}

static int newest_first(gconstpointer a, gconstpointer b) {
    return (int)(*(Node *const *)b)->id - (int)(*(Node *const *)a)->id;
}

bool place_nodes(Graph *graph) {
    g_autoptr(GPtrArray) needed = find_needed(graph);
    g_ptr_array_sort(needed, newest_first);
    for (unsigned i = 0; i < needed->len; i++) {
        Node *node = needed->pdata[i];
        if (node->kind == NODE_ACROSS && node->latest->lacks_lanes)
            return false;
        node->place = node->kind >= NODE_ACROSS ? node->latest : outside_loops(node);
        for (unsigned k = 0; !is_phi(node) && k < node->input_count; k++)
            use_in(NULL, node->inputs[k], node->place);
    }
    return true;
}

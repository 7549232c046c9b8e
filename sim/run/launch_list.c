#include "sim/run/launch_list.h"

#include <inttypes.h>
#include <math.h>

/* The first two of a kind are replayed anyway: one finds the caches cold, and one warm. */
enum { FEWEST_WORTH_COMPARING = 3 };

static char *outline_of(const KernelSource *source) {
    return g_strdup_printf("%" PRIu64 " %u %s", dim3_volume(source->grid), source->needs.threads,
                           source->name);
}

/* Files are only read for this where enough launches share a name and a shape. */
static void find_repeats(const Workload *workload, const GArray *alike, LaunchInfo *launches) {
    g_autoptr(GHashTable) by_key = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    for (unsigned i = 0; i < alike->len; i++) {
        unsigned index = g_array_index(alike, unsigned, i);
        const Command *command = workload_command(workload, index);
        const Kernel *kernel = command->call->kernel;
        g_autofree char *key =
            command->first_alike == index ? kernel->methods->contents_key(kernel) : NULL;
        const LaunchInfo *first =
            key ? g_hash_table_lookup(by_key, key) : &launches[command->first_alike];
        if (first)
            launches[index].identity = first->identity;
        else
            g_hash_table_insert(by_key, g_steal_pointer(&key), &launches[index]);
    }
}

static GArray *group_of(GHashTable *groups, const KernelSource *source) {
    g_autofree char *outline = outline_of(source);
    if (!g_hash_table_contains(groups, outline))
        g_hash_table_insert(groups, g_strdup(outline), g_array_new(false, false, sizeof(unsigned)));
    return g_hash_table_lookup(groups, outline);
}

typedef struct {
    double threads, bytes;
} Size;

/* By threads or by data, whichever gives it more. */
static void guess_shares(const Workload *workload, const Size *sizes, LaunchInfo *launches) {
    unsigned count = workload->commands->len;
    g_autofree double *repeats = g_new0(double, count);
    Size all = {0};
    for (unsigned i = 0; i < count; i++) {
        if (workload_command(workload, i)->kind != COMMAND_LAUNCH)
            continue;
        const Size *size = &sizes[launches[i].identity];
        all = (Size){all.threads + size->threads, all.bytes + size->bytes};
        repeats[launches[i].identity]++;
    }
    for (unsigned i = 0; i < count; i++)
        launches[i].share = count == 1 ? 1
                                       : repeats[i] * fmax(sizes[i].threads / all.threads,
                                                           sizes[i].bytes / all.bytes);
}

LaunchInfo *list_launches(const Workload *workload, ValuePlan *values, bool finds_repeats,
                          GError **error) {
    unsigned count = workload->commands->len;
    g_autofree LaunchInfo *launches = g_new0(LaunchInfo, count);
    g_autoptr(GHashTable) groups =
        g_hash_table_new_full(g_str_hash, g_str_equal, g_free, (GDestroyNotify)g_array_unref);
    g_autofree GArray **alike =
        g_new0(GArray *, count); /* the group of each first launch, if any */
    g_autofree uint64_t *own_streams = g_new0(uint64_t, count); /* which a kernel itself names */
    g_autofree Size *sizes = g_new0(Size, count);
    for (unsigned i = 0; count > 1 && i < count; i++) {
        const Command *command = workload_command(workload, i);
        if (command->kind != COMMAND_LAUNCH)
            continue;
        unsigned first = command->first_alike;
        const KernelSource *source = first == i ? value_plan_look_at(values, i, error) : NULL;
        if (first == i && !source)
            return NULL;
        if (source) {
            own_streams[i] = source->stream;
            sizes[i] = (Size){(double)dim3_volume(source->grid) * source->needs.threads,
                              (double)source->global_bytes};
        }
        launches[i] = (LaunchInfo){own_streams[first] ? own_streams[first] : command->stream,
                                   .identity = first};
        if (source && finds_repeats && command->call->kernel->methods->contents_key)
            alike[i] = group_of(groups, source);
        if (alike[first])
            g_array_append_val(alike[first], i);
    }
    GHashTableIter each;
    g_hash_table_iter_init(&each, groups);
    for (GArray *group = NULL; g_hash_table_iter_next(&each, NULL, (void **)&group);)
        if (group->len >= FEWEST_WORTH_COMPARING)
            find_repeats(workload, group, launches);
    guess_shares(workload, sizes, launches);
    return g_steal_pointer(&launches);
}

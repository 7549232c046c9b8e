/* Many kernels only store on a condition that never holds, to keep their work alive. Executing all
 * of such a launch would defeat sampling. So it ends where this many instructions of warps have
 * stored nothing, until a block that is replayed does. */
#include "traces/simt/catch_up.h"

#include "traces/simt/exec/run_blocks.h"
#include "traces/workload/block_walk.h"

enum { PATIENCE = 1 << 25, CLUSTERS_AT_A_TIME = 64 };

/* Sampling leaves a running minimum for a CAS only roughly right, and so may this. */
enum { MOST_ROUGH_TRIPS = 16 };

struct CatchUp {
    Program *program;
    Launch *launch;
    bool has_given_up;
};

static bool runs_costly_stores(const Program *program) {
    FOR_EACH_STEP (step, program)
        if (step->is_costly && (step->moves_values || (step_writes_memory(step) && step->computed)))
            return true;
    return false;
}

CatchUp *catch_up_new(const Launch *timed, const ProgramValues *values) {
    const Program *program = timed->program;
    g_autofree bool *is_wanted = g_new0(bool, program->arrays->len + 1);
    bool is_needed = false;
    for (unsigned i = 0; i < program->arrays->len; i++)
        is_needed |= is_wanted[i] = is_shared_between_blocks(program_array(program, i));
    if (!is_needed)
        return NULL;
    CatchUp *catch_up = g_new0(CatchUp, 1);
    catch_up->program = program_values_slice(values, is_wanted, !runs_costly_stores(program));
    catch_up->launch = values_launch_new(catch_up->program, timed->memory, timed->pool.width);
    catch_up->launch->source.copies_values = timed->source.copies_values;
    catch_up->launch->most_rough_trips = MOST_ROUGH_TRIPS;
    catch_up_restart(catch_up);
    return catch_up;
}

void catch_up_free(CatchUp *catch_up) {
    kernel_source_free(&catch_up->launch->source);
    program_free(catch_up->program);
    g_free(catch_up);
}

void catch_up_restart(CatchUp *catch_up) {
    catch_up->launch->patience = catch_up->has_given_up ? 0 : PATIENCE;
}

bool catch_up_run(CatchUp *catch_up, uint64_t first, uint64_t end, GError **error) {
    Launch *launch = catch_up->launch;
    const Program *program = catch_up->program;
    uint64_t chunk = (uint64_t)CLUSTERS_AT_A_TIME * MAX(program->cluster_blocks, 1);
    uint64_t together = blocks_walked_together(&launch->source);
    end -= end % together;
    for (first -= first % together; first < end && !launch->source.error; first += chunk) {
        uint64_t blocks = MIN(chunk, end - first);
        if (!spend_patience(launch, blocks * launch->warps_per_block * program->steps->len))
            break;
        run_blocks(launch, first, first + blocks, 1);
    }
    if (launch->patience < 0) { /* warps that stopped half-way may have left others waiting */
        catch_up->has_given_up = true;
        g_clear_error(&launch->source.error);
    }
    if (!launch->source.error)
        return true;
    g_propagate_error(error, g_steal_pointer(&launch->source.error));
    return false;
}

void catch_up_add_warnings(const CatchUp *catch_up, Warnings *warnings) {
    if (catch_up->has_given_up)
        add_warning(warnings, 0,
                    "%s steers by memory that it may also write. Many of its blocks wrote nothing "
                    "there, so those that were left out are taken not to; --exact runs them all",
                    catch_up->program->name);
}

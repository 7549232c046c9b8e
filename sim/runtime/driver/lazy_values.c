#include "sim/runtime/driver/lazy_values.h"

#include "model/support/bits.h"

enum { MOST_WAITING = 256, SMALL_READ_BYTES = 4096 };

struct LazyValues {
    GPtrArray *waiting; /* PreparedLaunch */
    uint64_t skipped, library_calls;
};

LazyValues *lazy_values_new(void) {
    LazyValues *lazy = g_new0(LazyValues, 1);
    lazy->waiting = g_ptr_array_new_with_free_func(prepared_launch_unref);
    return lazy;
}

void lazy_values_free(LazyValues *lazy) {
    g_ptr_array_unref(lazy->waiting);
    g_free(lazy);
}

uint64_t lazy_skipped_launches(const LazyValues *lazy) {
    return lazy->skipped + lazy->waiting->len;
}

void note_writes(Driver *driver, const PreparedLaunch *launch) {
    FOR_EACH_USE (use, launch)
        if (use->is_written)
            device_memory_note_write(driver->memory.values, use->allocation->values);
}

/* The same for as long as nothing writes any of its allocations. It is 0 where executing the launch
 * on that memory once more may change it: it reads what it writes, or the host may write unseen. */
static uint64_t memory_state(const LazyValues *lazy, const PreparedLaunch *launch) {
    uint64_t state = lazy->library_calls;
    FOR_EACH_USE (use, launch) {
        if ((use->is_loaded && use->is_written) || use->allocation->kind != MEMORY_DEVICE)
            return 0;
        state = scramble(state + 1) + use->allocation->values->version;
    }
    return state;
}

/* Benchmarks repeat a launch on the same input, and memory then holds its results already. What a
 * library's kernel gives, the program itself computes, in memory that the call may not name. */
static bool execute(Driver *driver, PreparedLaunch *launch, uint64_t *steps, GError **error) {
    if (!launch->kernel->module) {
        note_writes(driver, launch);
        driver->lazy->library_calls++;
        return true;
    }
    if (!launch->state_left || launch->state_left != memory_state(driver->lazy, launch)) {
        const GString *printed = device_memory_printed(driver->memory.values);
        size_t before = printed->len;
        KernelValues *values = launch->source->values;
        launch->state_left = 0;
        if (!values->execute(values, driver->options->jobs, &launch->steps, error))
            return false;
        launch->state_left = printed->len == before ? memory_state(driver->lazy, launch) : 0;
    }
    *steps = launch->steps;
    return true;
}

/* The host reads pinned and managed memory without a call. */
static bool gives_needed_values(const PreparedLaunch *launch) {
    FOR_EACH_USE (use, launch) {
        const ProgramAllocation *written = use->is_written ? use->allocation : NULL;
        if (written && (written->is_needed || (written->kind != MEMORY_DEVICE &&
                                               written->buffer.bytes <= SMALL_READ_BYTES)))
            return true;
    }
    return false;
}

static void need_inputs(const PreparedLaunch *launch) {
    FOR_EACH_USE (use, launch)
        use->allocation->is_needed |= use->is_loaded;
}

static void mark_outputs(const PreparedLaunch *launch, bool is_stale, bool are_lost) {
    FOR_EACH_USE (use, launch) {
        if (use->is_written) {
            use->allocation->is_stale = is_stale;
            use->allocation->values->has_lost_values |= are_lost;
        }
    }
}

/* Executes the waiting launches that needed values depend on, and drops the rest. An allocation
 * that was needed once stays so, since programs do the same again. */
static bool settle(Driver *driver, GError **error) {
    GPtrArray *waiting = driver->lazy->waiting;
    g_autofree bool *is_needed = g_new0(bool, waiting->len + 1);
    for (unsigned i = waiting->len; i-- > 0;)
        if ((is_needed[i] = gives_needed_values(waiting->pdata[i])))
            need_inputs(waiting->pdata[i]);
    bool is_fine = true;
    for (unsigned i = 0; i < waiting->len; i++) {
        is_fine =
            is_fine && (!is_needed[i] || execute(driver, waiting->pdata[i], &(uint64_t){0}, error));
        driver->lazy->skipped += !is_needed[i];
        mark_outputs(waiting->pdata[i], false, !is_needed[i]);
    }
    g_ptr_array_set_size(waiting, 0);
    return is_fine;
}

/* Whether a waiting launch would see what this one writes, or has yet to write what it uses. */
static bool meets_waiting(const LazyValues *lazy, const PreparedLaunch *launch) {
    FOR_EACH_USE (use, launch) {
        if (use->allocation->is_stale)
            return true;
        for (unsigned i = 0; use->is_written && i < lazy->waiting->len; i++)
            if (use_of(lazy->waiting->pdata[i], use->allocation))
                return true;
    }
    return false;
}

bool execute_now(Driver *driver, PreparedLaunch *launch, uint64_t *steps, GError **error) {
    if (gives_needed_values(launch))
        need_inputs(launch);
    return (!meets_waiting(driver->lazy, launch) || settle(driver, error)) &&
           execute(driver, launch, steps, error);
}

bool execute_in_time(Driver *driver, PreparedLaunch *launch, uint64_t *steps, GError **error) {
    if (!driver->options->skips_values || !launch->kernel->module || gives_needed_values(launch))
        return execute_now(driver, launch, steps, error);
    if (driver->lazy->waiting->len == MOST_WAITING && !settle(driver, error))
        return false;
    mark_outputs(launch, true, false);
    g_ptr_array_add(driver->lazy->waiting, prepared_launch_ref(launch));
    return true;
}

bool lazy_before_launch(Driver *driver, const PreparedLaunch *launch, GError **error) {
    bool must_settle = false;
    FOR_EACH_USE (use, launch) {
        use->allocation->is_needed |= use->steers;
        must_settle |= use->steers && use->allocation->is_stale;
    }
    return !must_settle || settle(driver, error);
}

bool lazy_before_copy(Driver *driver, const ProgramAllocation *to, ProgramAllocation *from,
                      uint64_t bytes, GError **error) {
    bool is_small = bytes <= SMALL_READ_BYTES;
    from->is_needed |= is_small || (to && to->is_needed);
    if (from->is_needed && from->is_stale && !settle(driver, error))
        return false;
    if (is_small && (!to || to->kind != MEMORY_DEVICE) && from->values->has_lost_values)
        add_warning(&driver->run->prediction->warnings, 0,
                    "the host reads a small result that rests on skipped values; if it steers by "
                    "that, as by a residual, the times are wrong too");
    return true;
}

bool lazy_before_host_write(Driver *driver, const ProgramAllocation *allocation, GError **error) {
    for (unsigned i = 0; i < driver->lazy->waiting->len; i++)
        if (is_outdated_by(driver->lazy->waiting->pdata[i], allocation))
            return settle(driver, error);
    return true;
}

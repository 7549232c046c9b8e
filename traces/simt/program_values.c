#include "traces/simt/program_values.h"

#include "traces/simt/exec/run_blocks.h"
#include "traces/simt/finish.h"

#include <unistd.h>

Program *program_values_slice(const ProgramValues *values, const bool *is_wanted,
                              bool spares_costly_steps) {
    Program *program = program_copy(values->unfinished);
    program->spares_costly_steps = spares_costly_steps;
    finish_for_values(program, is_wanted);
    return program;
}

static Program *slice_for(const ProgramValues *values, GHashTable *wanted) {
    const Program *whole = values->unfinished;
    g_autofree bool *is_wanted = g_new0(bool, whole->arrays->len + 1);
    for (unsigned i = 0; i < whole->arrays->len; i++)
        is_wanted[i] =
            g_hash_table_contains(wanted, allocation_of(values->device, program_array(whole, i)));
    return program_values_slice(values, is_wanted, false);
}

static void list_inputs(KernelValues *methods, GHashTable *wanted, GHashTable *inputs) {
    const ProgramValues *values = (ProgramValues *)methods;
    g_autoptr(Program) program = slice_for(values, wanted);
    for (unsigned i = 0; i < program->arrays->len; i++) {
        const Array *array = program_array(program, i);
        if (array->is_read && allocation_of(values->device, array))
            g_hash_table_add(inputs, allocation_of(values->device, array));
    }
}

static bool check_room(const Program *program, GError **error) {
    double needed = 0, room = (double)sysconf(_SC_PHYS_PAGES) * (double)sysconf(_SC_PAGESIZE);
    for (unsigned i = 0; i < program->arrays->len; i++) {
        const Array *array = program_array(program, i);
        if (array->keeps_stores && array->space == SPACE_GLOBAL && array->family == i)
            needed += (double)array_bytes(array);
    }
    return needed <= room ||
           fail(error,
                "%s: what %s writes is needed later, and takes %.4g GiB; this computer has %.4g, "
                "so use smaller buffers",
                program->path, program->name, needed / 0x1p30, room / 0x1p30);
}

static bool uses_lost_values(const Program *program, const LaunchMemory *memory) {
    for (unsigned i = 0; i < program->arrays->len; i++) {
        const Array *array = program_array(program, i);
        const Allocation *allocation = memory->homes[i].allocation;
        if (array->loses_stores || (array->is_read && allocation && allocation->has_lost_values))
            return true;
    }
    FOR_EACH_STEP (step, program)
        if (step->is_uncomputed && step->computed && step->result_count)
            return true;
    return false;
}

static bool run(const ProgramValues *values, const Program *program, LaunchMemory *memory,
                unsigned jobs, bool *has_lost_values, GError **error) {
    for (unsigned i = 0; i < program->arrays->len; i++) /* each block writes a piece of its own */
        if (program_array(program, i)->is_block_private)
            memory->homes[i].region->is_dense = true;
    *has_lost_values = uses_lost_values(program, memory);
    return check_room(program, error) &&
           run_grid(program, memory, values->gpu, jobs, has_lost_values, error);
}

static bool run_on_device(const ProgramValues *values, const Program *program, unsigned jobs,
                          uint64_t *steps, GError **error) {
    g_autoptr(LaunchMemory) memory =
        launch_memory_new(program, STORES_LAST, values->gpu->sm.warp_width);
    launch_memory_attach(memory, values->device);
    if (program->is_run_in_full)
        memory->printed = device_memory_printed(values->device);
    bool has_lost_values = false;
    if (!run(values, program, memory, jobs, &has_lost_values, error))
        return false;
    *steps = memory->steps;
    for (unsigned i = 0; i < program->arrays->len; i++) {
        const Array *array = program_array(program, i);
        Allocation *allocation = memory->homes[i].allocation;
        if (allocation && (array->keeps_stores || array->loses_stores)) {
            device_memory_note_write(values->device, allocation);
            allocation->has_lost_values |= has_lost_values;
        }
    }
    return true;
}

static bool compute(KernelValues *methods, GHashTable *wanted, unsigned jobs, GError **error) {
    const ProgramValues *values = (ProgramValues *)methods;
    g_autoptr(Program) program = slice_for(values, wanted);
    return run_on_device(values, program, jobs, &(uint64_t){0}, error);
}

static bool execute(KernelValues *methods, unsigned jobs, uint64_t *steps, GError **error) {
    ProgramValues *values = (ProgramValues *)methods;
    if (!values->whole) {
        g_autofree bool *is_wanted = g_new0(bool, values->unfinished->arrays->len + 1);
        for (unsigned i = 0; i < values->unfinished->arrays->len; i++)
            is_wanted[i] = program_array(values->unfinished, i)->space == SPACE_GLOBAL;
        values->whole = program_copy(values->unfinished);
        values->whole->is_run_in_full = values->whole->has_no_trip_limit = true;
        finish_for_values(values->whole, is_wanted);
    }
    return run_on_device(values, values->whole, jobs, steps, error);
}

static void forget_own(ProgramValues *values) {
    if (values->memory)
        region_destroy(&values->own.region);
    g_clear_pointer(&values->memory, launch_memory_free);
    g_clear_pointer(&values->program, program_free);
}

static const Allocation *compute_own(KernelValues *methods, unsigned array, unsigned jobs,
                                     GError **error) {
    ProgramValues *values = (ProgramValues *)methods;
    forget_own(values);
    g_autofree bool *is_wanted = g_new0(bool, values->unfinished->arrays->len);
    is_wanted[array] = true;
    Program *program = values->program = program_values_slice(values, is_wanted, false);
    values->memory = launch_memory_new(program, STORES_LAST, values->gpu->sm.warp_width);
    Allocation *own = &values->own;
    bool has_run = run(values, program, values->memory, jobs, &own->has_lost_values, error);
    const Region *region = values->memory->homes[array].region;
    region_init(&own->region, region->size, region_as_contents(region));
    return has_run ? own : NULL;
}

void program_values_init(ProgramValues *values, const Program *program, const Gpu *gpu) {
    *values = (ProgramValues){
        {NULL, list_inputs, compute, execute, compute_own}, program_copy(program), .gpu = gpu};
}

void program_values_destroy(ProgramValues *values) {
    forget_own(values);
    g_clear_pointer(&values->whole, program_free);
    program_free(values->unfinished);
}

#include "traces/simt/simt_source.h"

#include "model/support/scope.h"
#include "traces/simt/catch_up.h"
#include "traces/simt/exec/skipping.h"
#include "traces/simt/finish.h"
#include "traces/simt/program_values.h"

typedef struct {
    Launch launch;
    Program *program;
    Gpu gpu;
    ProgramValues values;
    ArrayExtent *extents;
    CatchUp *catch_up; /* may be null */
} TimedLaunch;

static SiteName name_site(const KernelSource *source, uint32_t site) {
    return program_name_site(((const Launch *)source)->program, site);
}

static void add_warnings(const KernelSource *source, Warnings *warnings) {
    const Launch *launch = (const Launch *)source;
    const Program *program = launch->program;
    warnings_merge(warnings, &program->warnings);
    warnings_merge(warnings, &launch->warnings);
    if (((const TimedLaunch *)source)->catch_up)
        catch_up_add_warnings(((const TimedLaunch *)source)->catch_up, warnings);
    for (const ArrayExtent *array = source->arrays; array < source->arrays + source->array_count;
         array++)
        if (array->steers && array->allocation && array->allocation->has_lost_values)
            add_warning(warnings, 0,
                        "addresses or branches of %s depend on %s, some of whose values an earlier "
                        "launch or transfer did not compute",
                        source->name, array->name);
}

static void free_launch(KernelSource *source) {
    TimedLaunch *timed = (TimedLaunch *)source;
    g_clear_pointer(&timed->catch_up, catch_up_free);
    launch_destroy(&timed->launch);
    launch_memory_free(timed->launch.memory);
    program_values_destroy(&timed->values);
    program_free(timed->program);
    g_free(timed);
}

static const SourceMethods METHODS = {
    launch_open_block, launch_close_block, executor_next, name_site,
    add_warnings,      free_launch,        NULL};

static void seek_block(KernelSource *source, uint64_t index) {
    TimedLaunch *timed = (TimedLaunch *)source;
    Launch *launch = &timed->launch;
    if (index < launch->next_block) { /* no block may find what it stored when it was last run */
        launch_memory_forget_stores(launch->memory);
        launch->next_block = 0;
        if (timed->catch_up)
            catch_up_restart(timed->catch_up);
    }
    if (timed->catch_up && !source->error)
        catch_up_run(timed->catch_up, launch->next_block, index, &source->error);
    launch->next_block = index;
}

static const SkipMethods SKIPPING = {seek_block, executor_trips_left, executor_skip_trips,
                                     executor_run_trip};

/* Like a compiler that is told the block's size, it keeps to the registers that let the block
 * launch. Each further one that it would need is stored and loaded once. */
static unsigned finish_within_limit(Program *program, const Gpu *gpu) {
    unsigned limit = MAX(occupancy_register_limit(gpu, (unsigned)dim3_volume(program->block)), 1);
    if (program->most_registers)
        limit = MIN(limit, program->most_registers);
    unsigned needed = finish_for_timing(program, program->stated_registers ? UINT_MAX : limit);
    if (program->stated_registers)
        return program->stated_registers;
    if (needed > limit)
        add_warning(&program->warnings, 0,
                    "%s needs about %u registers per thread and only %u fit, so the rest are "
                    "spilled to local memory",
                    program->name, needed, limit);
    return MIN(needed, limit);
}

static void warn_of_stand_ins(const Program *program, const Gpu *gpu, Warnings *warnings) {
    for (unsigned i = 0; i < program->steps->len; i++) {
        const Instruction *instruction = &program_step(program, i)->instruction;
        if (instruction->op_class == OP_FP64 && gpu->fp64.lanes == 0)
            add_warning(warnings, 0, "this GPU has no FP64 unit, so %s computes in FP32",
                        program->name);
        if (instruction->op_class == OP_MATRIX)
            warn_of_mma(gpu, &instruction->mma, 0, warnings);
    }
    warn_of_substitutes(gpu, program->capabilities, warnings);
}

/* Blocks that wait for each other must all run. */
static void allow_skipping(TimedLaunch *timed) {
    const Program *program = timed->program;
    KernelSource *source = &timed->launch.source;
    if (program->polls_memory)
        return;
    source->has_uneven_loops = program->has_uneven_loops;
    source->skipping = &SKIPPING;
    source->loop_count = program->loop_count;
    for (unsigned loop = 1; loop <= program->loop_count; loop++)
        source->loops[loop] = program->loops[loop].info;
    timed->catch_up = catch_up_new(&timed->launch, &timed->values);
}

static void list_arrays(TimedLaunch *timed) {
    const Program *program = timed->program;
    timed->extents = ARENA_NEW(&timed->launch.arena, ArrayExtent, program->arrays->len);
    for (unsigned i = 0; i < program->arrays->len; i++) {
        const Array *array = program_array(program, i);
        timed->extents[i] = (ArrayExtent){intern(array->name),
                                          array->space,
                                          array->base,
                                          array_bytes(array),
                                          .type = array->type,
                                          .buffer = array->buffer,
                                          .steers = array->is_read,
                                          .is_written = array->is_written};
    }
    FOR_EACH_STEP (step, timed->values.unfinished) {
        if (step->pointer_bytes && step->code != CODE_STORE)
            timed->extents[step->array].is_loaded = true;
        FOR_EACH_ARRAY_IN (array, program,
                           step->from.arrays | (step->reads_target ? step->to.arrays : 0))
            timed->extents[array->family].is_loaded = true;
    }
    for (unsigned i = 0; i < program->arrays->len; i++)
        timed->extents[i].is_loaded = timed->extents[program_array(program, i)->family].is_loaded;
    timed->launch.source.arrays = timed->extents;
    timed->launch.source.array_count = program->arrays->len;
}

static void use_memory(KernelValues *values, DeviceMemory *memory) {
    TimedLaunch *timed = (TimedLaunch *)((char *)values - offsetof(TimedLaunch, values));
    timed->values.device = memory;
    launch_memory_attach(timed->launch.memory, memory);
    for (unsigned i = 0; i < timed->program->arrays->len; i++)
        timed->extents[i].allocation = timed->launch.memory->homes[i].allocation;
}

static void describe(KernelSource *source, Program *program, const Gpu *gpu) {
    source->methods = &METHODS;
    source->name = g_strdup(program->name);
    source->origin = g_strdup(program->path);
    warn_of_stand_ins(program, gpu, &program->warnings);
    source->needs.scalar_registers = program->scalar_registers;
    source->needs.shared_bytes = program->space_bytes[SPACE_SHARED];
    source->needs.max_resident = program->max_resident;
    source->is_machine_code = program->is_machine_code;
    source->needs.spans_paired_sms = program->spans_paired_sms;
    FOR_EACH_STEP (step, program) {
        source->reads_clock |= step->reads_clock;
        step->instruction.number = source->instruction_count;
        source->instruction_count += step->timed;
    }
    source->follows_pointers = program->follows_pointers;
    source->useful_flops = program->useful_flops;
    source->capabilities = program->capabilities;
    source->capability_sites = program->capability_sites;
    source->global_bytes = program->space_bytes[SPACE_GLOBAL];
    source->host_bytes = 3 * sizeof(Step) * program->steps->len; /* with its copies for values */
    source->operator_name = program->operator_name;
    source->choices = program->choices;
    source->register_count = program->scoreboard_slots;
    source->site_count = program->line_count + program->other_sites->len + 1;
}

KernelSource *simt_source_new(Program *program, const Gpu *gpu) {
    TimedLaunch *timed = g_new0(TimedLaunch, 1);
    timed->program = program;
    timed->gpu = *gpu;
    program_values_init(&timed->values, program, &timed->gpu);
    timed->values.methods.use_memory = use_memory;
    unsigned registers = finish_within_limit(program, gpu);
    unsigned width = gpu->sm.warp_width;
    launch_init(&timed->launch, program, launch_memory_new(program, STORES_ARE_SCRATCH, width),
                width);
    timed->launch.source.needs.registers = registers;
    describe(&timed->launch.source, program, gpu);
    timed->launch.source.values = &timed->values.methods;
    allow_skipping(timed);
    list_arrays(timed);
    return &timed->launch.source;
}

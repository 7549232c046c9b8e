/* Brings a launch together with the kernel that was compiled for a GPU. */
#include "model/support/scope.h"
#include "traces/isa/amdgcn/lower.h"
#include "traces/isa/kernel_names.h"
#include "traces/isa/ptx/lower.h"
#include "traces/toolchain/binding/module.h"
#include "traces/toolchain/binding/parameters.h"

#include <inttypes.h>

static void binding_free(Binding *binding) {
    g_clear_pointer(&binding->bound.parameters, g_bytes_unref);
    g_clear_pointer(&binding->bound.symbols, g_hash_table_unref);
    g_free(binding);
}
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Binding, binding_free)

static bool settle_shape(const Command *command, const ExportedKernel *kernel, BoundLaunch *launch,
                         GError **error) {
    const KernelCall *call = command->call;
    Dim3 required = kernel->required_block;
    Dim3 block = launch->block = call->block.x ? call->block : required;
    uint64_t most = kernel->most_threads, cluster = kernel->cluster_blocks;
    launch->cluster_blocks = (unsigned)(cluster ? cluster : call->cluster_blocks);
    if (command->line && !block.x)
        return fail(error, "give the block's size after the grid's, as in <<<1024, 256>>>");
    if (!call->grid.x || !block.x)
        return fail(error, "give %s for %s, as in --grid 1024 --block 256",
                    call->grid.x ? "--block" : "--grid", launch->name);
    if (required.x && (block.x != required.x || block.y != required.y || block.z != required.z))
        return fail(error,
                    "%s requires blocks of %" PRIu64 ",%" PRIu64 ",%" PRIu64 " threads; "
                    "give that, or no size",
                    launch->name, required.x, required.y, required.z);
    if (most && dim3_volume(block) > most)
        return fail(error,
                    "the launch bounds of %s allow %" PRIu64 " threads in a block, not "
                    "%" PRIu64 "; give fewer",
                    launch->name, most, dim3_volume(block));
    if (dim3_volume(block) > MAX_BLOCK_THREADS || cluster > MAX_BLOCK_THREADS)
        return fail(error, "%s requires a block or cluster that no GPU has", launch->name);
    return !cluster || !call->cluster_blocks || cluster == call->cluster_blocks ||
           fail(error, "%s requires clusters of %" PRIu64 " blocks; give that, or no size",
                launch->name, cluster);
}

static bool bind_arguments(const LaunchOnGpu *launch, Binding *binding, GError **error) {
    const KernelCall *call = launch->command->call;
    const SourceModule *source = call->kernel->module;
    const ExportedKernel *kernel = binding->choice.kernel;
    g_autofree char *name = kernel_plain_name(kernel->name);
    g_autoptr(GArray) arguments = call->arguments ? g_array_ref(call->arguments) : arguments_new();
    binding->bound = (BoundLaunch){
        .name = intern(name),
        .source_path = compilation_given(source->compilation) ? NULL : source->path,
        .source_text = source->text,
        .grid = call->grid,
        .dynamic_shared_bytes = call->shared_bytes,
        .parameters = call->buffers
                          ? pack_programs_arguments(kernel, arguments, error)
                          : pack_arguments(source->compilation, &binding->choice, arguments, error),
        .buffers = call->buffers ? call->buffers : launch->workload->buffers,
        .homes = call->homes,
        .registers = (unsigned)call->registers};
    return binding->bound.parameters &&
           settle_shape(launch->command, kernel, &binding->bound, error);
}

static Binding *binding_new(const LaunchOnGpu *launch, const Wanted *wanted, GError **error) {
    g_autoptr(Binding) binding = g_new0(Binding, 1);
    binding->compilation = wanted->compilation;
    const ChosenCode *choice = &binding->choice;
    if (!choose_code(wanted, &binding->choice, error) || !bind_arguments(launch, binding, error)) {
        if (choice->code) /* a compiler's messages have lines of their own */
            workload_blame_line(launch->workload, launch->command->line, error);
        return NULL;
    }
    binding->bound.symbols = fill_variables(launch, choice->code->exports, error);
    if (!binding->bound.symbols)
        return NULL;
    if (choice->code->ptx)
        binding->facts = compilation_facts(wanted->compilation, choice->code, choice->target,
                                           choice->kernel->name);
    return g_steal_pointer(&binding);
}

/* The toolkit's headers may give instructions that are not simulated, where warpsim's own do not.
 */
static void *make_binding(const void *data, GError **error) {
    const LaunchOnGpu *launch = data;
    const Kernel *kernel = launch->command->call->kernel;
    Wanted wanted = {source_module_compilation(kernel->module, launch->workload->added_flag, error),
                     launch->config, .kernel = kernel->name};
    if (!wanted.compilation)
        return NULL;
    g_autoptr(Binding) binding = binding_new(launch, &wanted, error);
    if (!binding || !could_choose_clang(&wanted, &binding->choice))
        return g_steal_pointer(&binding);
    g_autoptr(GError) refusal = NULL;
    g_autoptr(Program) trial = lower_binding(binding, &launch->config->gpu, false, &refusal);
    wanted.against_nvcc = trial ? NULL : refusal->message;
    Binding *clangs = trial ? NULL : binding_new(launch, &wanted, NULL);
    return clangs ? clangs : g_steal_pointer(&binding);
}

const Binding *bind_launch(const LaunchOnGpu *launch, GError **error) {
    const SourceModule *module = launch->command->call->kernel->module;
    g_autofree char *key = g_strdup_printf(
        "%u %p %s %u %p", launch->command->first_alike, (const void *)module->compilation,
        launch->config->target, config_code_width(launch->config),
        (const void *)launch->workload->added_flag);
    return memo_get(launch->workload->bindings, key, make_binding, launch,
                    (GDestroyNotify)binding_free, error);
}

Program *lower_binding(const Binding *binding, const Gpu *gpu, bool ignores_spills,
                       GError **error) {
    const Code *code = binding->choice.code;
    const char *name = binding->choice.kernel->name;
    BoundLaunch bound = binding->bound;
    bound.ignores_spills = ignores_spills;
    if (code->amd)
        return amd_lower(code->amd, amd_function_named(code->amd, name), &bound, gpu, error);
    PtxLaunch launch = {code->ptx, ptx_function_named(code->ptx, name), bound, binding->facts};
    if (ignores_spills)
        launch.facts.spill_stores = launch.facts.spill_loads = 0;
    return ptx_lower(&launch, gpu, error);
}

const Exports *source_module_exports(const SourceModule *module, const char *kernel,
                                     const GpuConfig *config, GError **error) {
    Wanted wanted = {module->compilation, config, .kernel = kernel};
    ChosenCode choice;
    g_autoptr(GError) cause = NULL;
    /* Any build has the variables, so it does not matter if no one kernel can be picked from it. */
    if (choose_code(&wanted, &choice, &cause) || (!kernel && choice.code))
        return choice.code->exports;
    g_propagate_error(error, g_steal_pointer(&cause));
    return NULL;
}

/* The inputs that become workloads. Their first launches are compiled and executed for a moment.
 * Nothing is timed, since a valid input may take any time. */
#include "tests/fuzz/fuzz.h"

#include "sim/run/measured/retime.h"
#include "sim/serve/job/hardware.h"
#include "traces/readers/inference/memory.h"
#include "traces/readers/inference/steps.h"
#include "traces/readers/open.h"
#include "traces/readers/recording/recording.h"
#include "traces/toolchain/unit/unit.h"
#include "traces/toolchain/unit_header.h"
#include "traces/workload/values.h"

enum { MOST_OPENED = 4, MOST_PULLED = 2000 };

static void pull_operations(KernelSource *source) {
    BlockStream *block = source->methods->open_block(source);
    WarpOp op;
    for (unsigned pulled = 0; block && pulled < MOST_PULLED && !source->error &&
                              source->methods->next(block->warps[0], &op);)
        pulled++;
    if (block)
        source->methods->close_block(source, block);
}

static void execute(KernelValues *values, DeviceMemory *memory) {
    g_autoptr(GError) error = NULL;
    values->use_memory(values, memory);
    start_time_limit();
    values->execute(values, 1, &(uint64_t){0}, &error);
    end_time_limit();
}

static bool try_launch(const Workload *workload, const Command *launch, const GpuConfig *gpu) {
    g_autoptr(GError) error = NULL;
    g_autoptr(DeviceMemory) memory = device_memory_new();
    g_autoptr(KernelSource) source = workload_open_launch(workload, launch, gpu, &error);
    if (!source)
        return false;
    workload_compiled(workload, launch, gpu);
    if (command_has_trait(launch, KERNEL_IS_STREAMED))
        pull_operations(source);
    else if (source->values)
        execute(source->values, memory);
    return true;
}

static void try_workload(const Workload *workload, const GpuConfig *gpu) {
    g_autoptr(GError) error = NULL, misfit = NULL;
    if (workload->profile) {
        dependences_free(dependences_new(workload->profile));
        return;
    }
    if (!workload_check(workload, gpu, &error))
        return;
    workload_check_fit(workload, &gpu->gpu, &misfit);
    for (unsigned i = 0, opened = 0; i < workload->commands->len && opened < MOST_OPENED; i++) {
        if (!workload_is_new_launch(workload, i))
            continue;
        if (!try_launch(workload, workload_command(workload, i), gpu))
            return;
        opened++;
    }
}

static void open_and_try(Inputs *inputs, const char *path, const OpenOptions *options,
                         GStrv parameters, const GpuConfig *gpu) {
    g_autoptr(GError) error = NULL;
    g_autoptr(Workload) workload =
        workload_open_with(inputs, path, options, (const char *const *)parameters, &error);
    if (workload)
        try_workload(workload, gpu);
}

/* An input's file `parameters` has NAME=VALUE on each line. */
static GStrv read_parameters(void) {
    g_autofree char *text = NULL;
    g_file_get_contents(INPUT_FOLDER "parameters", &text, NULL, NULL);
    return g_strsplit(text ? g_strstrip(text) : "", "\n", -1);
}

static void open_file(const char *path, const OpenOptions *options, const GpuConfig *gpu) {
    g_autoptr(Inputs) inputs = inputs_new();
    g_auto(GStrv) parameters = read_parameters();
    open_and_try(inputs, path, options, parameters, gpu);
}

void fuzz_workload(const FuzzInput *input) {
    open_file(input->path, NULL, input->gpu);
}

/* The seeds' kernels take two pointers and a number. */
void fuzz_assembly(const FuzzInput *input) {
    char *arguments[] = {"f32[4096]", "f32[4096]", "64", NULL};
    open_file(input->path, &(OpenOptions){{.grid = "2", .block = "128", .arguments = arguments}},
              input->gpu);
}

/* Only the body of a kernel is changed, so that no mutation is spent on the rest. */
void fuzz_amd_instructions(const FuzzInput *input) {
    g_autofree char *text = g_strdup_printf(
        ".amdgcn_target \"amdgcn-amd-amdhsa--%s\"\n.type k,@function\nk:\n"
        "s_load_dwordx4 s[4:7], s[0:1], 0\n%s\ns_endpgm\n"
        ".amdhsa_kernel k\n.amdhsa_user_sgpr_kernarg_segment_ptr 1\n.end_amdhsa_kernel\n"
        ".amdgpu_metadata\namdhsa.kernels:\n  - .args:\n"
        "      - .offset: 0\n        .size: 8\n        .value_kind: global_buffer\n"
        "      - .offset: 8\n        .size: 8\n        .value_kind: global_buffer\n"
        "      - .offset: 16\n        .size: 4\n"
        "    .group_segment_fixed_size: 4096\n    .kernarg_segment_size: 20\n    .name: k\n"
        "    .private_segment_fixed_size: 256\n    .vgpr_count: 64\n    .wavefront_size: %u\n"
        ".end_amdgpu_metadata\n",
        input->gpu->target, input->text, input->gpu->gpu.sm.warp_width);
    write_input_file("a.s", text, strlen(text));
    fuzz_assembly(&(FuzzInput){INPUT_FOLDER "a.s", text, input->gpu});
}

/* As far as its steps. Making launches of them would take nearly all of the time. */
void fuzz_model(const FuzzInput *input) {
    g_autoptr(GError) error = NULL;
    g_auto(GStrv) parameters = read_parameters();
    g_autoptr(GStringChunk) texts = g_string_chunk_new(64);
    g_autofree Setting *settings = settings_of((const char *const *)parameters, texts, NULL);
    Inference inference = {0};
    if (!settings || !language_model_read(input->path, NULL, &inference.model, &error) ||
        !inference_set_up(&inference, settings, &error))
        return;
    inference_check_fit(&inference, &input->gpu->gpu, &error);
    g_array_unref((inference.training ? training_steps : prefill_steps)(&inference));
    if (!inference.training && inference.output > 1)
        g_array_unref(decoding_steps(&inference));
}

/* Looking a GPU up is slow, so only the profiles that name a vendor are left to say theirs. */
void fuzz_profile(const FuzzInput *input) {
    bool names_gpu = strstr(input->text, "NVIDIA") || strstr(input->text, "AMD");
    open_file(input->path, &(OpenOptions){.measured_on = names_gpu ? NULL : input->gpu},
              input->gpu);
}

/* Its one unit never changes, so clang runs only once for each GPU. */
void fuzz_recording(const FuzzInput *input) {
    static const char CODE[] = "__device__ int step;\n"
                               "__global__ void k(int *y, int n) { y[threadIdx.x] += n * step; }\n";
    write_input_file(RECORDING_CODE "/sources/k.cu", CODE, strlen(CODE));
    Source source;
    source_init_for_program(&source, "/k.cu", &(CompileOptions){0}, NULL);
    g_autoptr(DeviceUnit) unit = device_unit_new(&source, input->gpu, false);
    source_clear(&source);
    g_autoptr(GBytes) bytes = device_unit_write(unit);
    write_input_file(RECORDING_CODE "/unit-0", g_bytes_get_data(bytes, NULL),
                     g_bytes_get_size(bytes));
    fuzz_workload(input);
}

static GBytes *with_unit_header(GVariant *body) {
    UnitHeader header = {.bytes = sizeof header + g_variant_get_size(body)};
    memcpy(header.magic, UNIT_MAGIC, sizeof header.magic);
    GString *bytes = g_string_new_len((const char *)&header, sizeof header);
    g_string_append_len(bytes, g_variant_get_data(body), (gssize)g_variant_get_size(body));
    return g_string_free_to_bytes(bytes);
}

/* What `warpsim cc` puts into an object file. GLib reads its bytes, so the input is the same
 * GVariant as text. */
void fuzz_device_unit(const FuzzInput *input) {
    g_autoptr(GError) error = NULL;
    g_autofree char *text = g_utf8_make_valid(input->text, -1);
    g_autoptr(GVariant) body = g_variant_parse(NULL, text, NULL, NULL, NULL);
    g_autoptr(GBytes) bytes =
        body ? with_unit_header(body) : g_bytes_new(input->text, strlen(input->text));
    DeviceUnit *unit = device_unit_read(bytes, &error);
    if (!unit)
        return;
    g_autoptr(GPtrArray) units = g_ptr_array_new_with_free_func(device_unit_unref);
    g_ptr_array_add(units, unit);
    g_autoptr(Inputs) inputs = inputs_new();
    SourceModule *module = device_unit_suits(unit, input->gpu, &error)
                               ? source_module_of_units(inputs, units, &error)
                               : NULL;
    if (module)
        source_module_exports(module, NULL, input->gpu, &error);
    g_clear_pointer(&module, source_module_free);
}

static bool load_request(const char *json, LabRequest *request, StudyRequest *given,
                         GpuConfig *gpu) {
    g_autoptr(GError) error = NULL;
    if (!lab_request_parse(json, request, &error))
        return false;
    for (unsigned i = 0; i < request->gpu_count; i++)
        if (!load_lab_gpu(&request->gpus[i], gpu, NULL, &error))
            return false;
    return lab_request_options(request, given, &error) &&
           read_sampling_options(given->exact, given->tolerance, &(ReplayOptions){0}, &error);
}

/* What the lab's page sends, as far as its job would begin to time it. */
void fuzz_request(const FuzzInput *input) {
    g_auto(LabRequest) request = {0};
    g_auto(StudyRequest) given = {0};
    GpuConfig gpu = *input->gpu;
    if (!load_request(input->text, &request, &given, &gpu))
        return;
    g_autoptr(Inputs) inputs = inputs_new();
    inputs->is_sealed = !request.needs_compiler;
    HostProgram program = host_program_new();
    program.text = g_strdup(request.source);
    open_and_try(inputs, request.file_name, &(OpenOptions){given.launch, .program = &program},
                 given.parameters, &gpu);
    host_program_clear(&program);
}

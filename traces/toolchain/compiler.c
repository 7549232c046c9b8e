#include "traces/toolchain/compiler.h"

#include "traces/toolchain/headers.h"
#include "traces/toolchain/wrapper.h"

typedef struct {
    bool is_nvcc;
    const char *architecture_option; /* which the architecture is joined to */
    const char *flags, *host_flags;  /* with spaces between them */
} Mode;

/* No warnings, because some are errors to clang that are none to nvcc. */
#define CLANG_FLAGS "-nogpuinc -nogpulib -std=c++17 -Wno-everything -fno-crash-diagnostics "
#define DEVICE_FLAGS CLANG_FLAGS "--cuda-device-only -O3 -S -gline-tables-only "

/* As under gcc, a multiply and an add are only fused where the host's processor is named. */
#define HOST_FLAGS CLANG_FLAGS "--cuda-host-only -fno-strict-aliasing -ffp-contract=fast -fPIC "

enum { USUAL_PTX_VERSION = 85 };

static const Mode MODES[] = {
    /* Like nvcc, it lets pointers of any types alias, and keeps addresses of shared memory in 32
     * bits. It unrolls as far as nvcc and ptxas do together, also where the iterations take work to
     * count. It does not sink arithmetic into the branch that uses the result: the loads stay
     * behind, and all of an unrolled loop's would be live at once. The path hides any toolkit. */
    [CLANG_TO_PTX] = {false, "--cuda-gpu-arch=",
                      DEVICE_FLAGS
                      "-x cuda --cuda-path=/nonexistent -fno-strict-aliasing -fcuda-short-ptr "
                      "-mllvm -nvptx-short-ptr -mllvm -unroll-threshold=2000 "
                      "-mllvm -scev-cheap-expansion-budget=24 "
                      "-mllvm -instcombine-code-sinking=false -mllvm -disable-machine-sink",
                      HOST_FLAGS
                      "-x cuda --cuda-path=/nonexistent -Xclang -target-sdk-version=12.4"},
    [NVCC_TO_PTX] = {true, "-arch=",
                     "-x cu -ptx -lineinfo -w --expt-relaxed-constexpr --extended-lambda", NULL},
    /* As hipcc does. Without an id of its own, a file's symbols would be named after its path. */
    [CLANG_TO_AMDGCN] = {false, "--offload-arch=", DEVICE_FLAGS "-x hip -cuid=warpsim",
                         HOST_FLAGS "-x hip -fhip-new-launch-api"}};

const char *compiler_of(const CompileJob *job) {
    return job->maker == NVCC_TO_PTX ? job->source->nvcc : job->source->clang;
}

static char *find_compiler(const CompileJob *job, const Mode *mode, GError **error) {
    const char *name = compiler_of(job);
    char *program = g_find_program_in_path(name);
    if (!program)
        fail(error, "cannot find the compiler '%s'; %s, or give its path with --compiler", name,
             mode->is_nvcc ? "it comes with the CUDA toolkit: put it on the PATH"
                           : "install it (on Debian or Ubuntu: apt install " USUAL_CLANG ")");
    return program;
}

static void add_target_options(GStrvBuilder *command, const CompileJob *job, const Mode *mode) {
    command_add(command, "%s%s", mode->architecture_option, job->architecture);
    command_add(command, "-DWARPSIM_WARP_SIZE=%u", job->warp_size);
    if (job->maker == CLANG_TO_PTX)
        command_add(command, "--cuda-feature=+ptx%u", MAX(job->ptx_version, USUAL_PTX_VERSION));
    if (job->maker != CLANG_TO_AMDGCN)
        return;
    command_add(command, "-DWARPSIM_WAVE_SIZE=%u", job->wave_width);
    if (job->wave_width == 64 && !job->is_for_host)
        g_strv_builder_add(command, "-mwavefrontsize64");
    if (job->device_library)
        g_strv_builder_add(command, "-DWARPSIM_HAS_OCML");
    for (GStrv file = job->device_library; file && *file; file++)
        g_strv_builder_addv(
            command, (const char *[]){"-Xclang", "-mlink-builtin-bitcode", "-Xclang", *file, NULL});
}

/* Programs get what they may count on under nvcc and gcc. Clang takes the end of a function that
 * lacks its return statement to be out of reach. */
static void add_program_options(GStrvBuilder *command) {
    g_strv_builder_add_many(command, "-DWARPSIM_WHOLE_PROGRAM", "-fno-strict-return",
                            "-fgnu-keywords", NULL);
    g_autofree char *openmp = installed_openmp_header();
    if (openmp)
        command_add(command, "-DWARPSIM_OMP_H=\"%s\"", openmp);
}

/* Where the user wrote them for nvcc, clang only gets those that both understand. */
static void add_users_flags(GStrvBuilder *command, const Source *source, const Mode *mode) {
    bool takes_all = mode->is_nvcc || source->nvcc_use != NVCC_DEMANDED;
    for (GStrv flag = source->flags; *flag; flag++)
        if (takes_all || g_regex_match_simple("\\A(-[DUI].|--?std=)", *flag, G_REGEX_RAW, 0))
            g_strv_builder_add(command, *flag);
}

static void add_users_options(GStrvBuilder *command, const CompileJob *job, const Mode *mode) {
    const Source *source = job->source;
    for (GStrv folder = source->include_folders; *folder; folder++) {
        g_autofree char *path = as_path(*folder);
        /* Unquoted, a comma makes a list for nvcc. */
        if (mode->is_nvcc)
            command_add(command, "-I\"%s\"", path);
        else
            command_add(command, "%s%s", include_option_for(path), path);
    }
    for (GStrv definition = source->definitions; *definition; definition++) {
        /* That one is meant for AMD's side of a comparison. NVIDIA's has its own value. */
        bool is_predefined =
            job->maker != CLANG_TO_AMDGCN && g_str_has_prefix(*definition, "__CUDA_ARCH__");
        if (suits_command_line(*definition, mode->is_nvcc) && !is_predefined)
            command_add(command, "-D%s", *definition);
    }
    add_users_flags(command, source, mode);
}

static void add_own_headers(GStrvBuilder *command, const char *headers, const Mode *mode) {
    /* With -isystem, a toolkit in CPATH would come first. */
    command_add(command, "-I%s/%s", headers, mode->is_nvcc ? "for_nvcc" : "include");
    /* Reports then quote no line of them, and the code is the same wherever the cache lies. */
    if (!mode->is_nvcc)
        command_add(command, "-ffile-prefix-map=%s=/warpsim", headers);
}

static GStrv command_for(const char *program, const CompileJob *job, const Mode *mode,
                         const char *headers, const Workspace *workspace) {
    g_autoptr(GStrvBuilder) command = g_strv_builder_new();
    g_auto(GStrv) flags = g_strsplit(job->is_for_host ? mode->host_flags : mode->flags, " ", 0);
    g_strv_builder_add(command, program);
    g_strv_builder_addv(command, (const char **)flags);
    add_target_options(command, job, mode);
    if (job->source->is_of_program)
        add_program_options(command);
    if (!mode->is_nvcc)
        command_add(command, "--include=%s/include/warpsim.h", headers);
    g_strv_builder_add(command, "-include");
    command_add(command, "%s/definitions.h", workspace);
    if (!mode->is_nvcc)
        command_add(command, "-ffile-prefix-map=%s=/warpsim", workspace);
    add_users_options(command, job, mode);
    if (job->own_flags)
        g_strv_builder_addv(command, (const char **)job->own_flags);
    add_own_headers(command, headers, mode);
    g_autofree char *input = needs_wrapper(job) ? g_build_filename(workspace, "wrapper.cu", NULL)
                                                : as_path(job->source->path);
    g_strv_builder_add(command, input);
    return g_strv_builder_end(command);
}

static const char *advice_on(const char *messages, const CompileJob *job) {
    bool is_for_amd = job->maker == CLANG_TO_AMDGCN;
    if (g_regex_match_simple("'(thrust|cub|cuda|nv)/\\S+' file not found", messages, G_REGEX_RAW,
                             0))
        return "\nThrust, CUB and libcu++ need their real headers. On Debian or Ubuntu: apt "
               "install libthrust-dev libcub-dev libcu++-dev. Or give a CCCL's folder with -I.";
    if (strstr(messages, "' file not found") && job->source->is_of_program)
        return "\nGive the folder of a header of yours with -I.";
    if (strstr(messages, "' file not found"))
        return "\nGive the folder of a header of yours with -I. One of the CUDA toolkit's that "
               "warpsim lacks needs --compiler nvcc.";
    if (strstr(messages, "__builtin_amdgcn_") && !is_for_amd)
        return "\nThat function is built in for AMD's GPUs alone. Guard it with #ifdef "
               "__HIP_PLATFORM_AMD__, and write the other side in portable HIP.";
    if (strstr(messages, "needs target feature") && is_for_amd)
        return "\nThis GPU lacks an instruction that the file uses. Guard that code with a macro "
               "such as __gfx942__, or pick another GPU.";
    if (strstr(messages, "needs target feature"))
        return "\nThis GPU lacks an instruction that the file uses. Guard that code with #if "
               "__CUDA_ARCH__, or pick a newer GPU.";
    return "";
}

static ToolLimit limit_of(const CompileJob *job) {
    return job->source->is_of_program ? TOOL_UNLIMITED : TOOL_LIMITED;
}

/* CUB needs nvcc's rules of aliasing. Only a flag gives those, so cub_on_amd.h stops the compiler
 * at once where that is missing. */
static void run_as_headers_ask(GStrv command, const CompileJob *job, const Workspace *workspace,
                               CompilerRun *run) {
    ToolLimit limit = limit_of(job);
    run_compiler(command, workspace, limit, run, NULL);
    if (run->output || !strstr(run->messages, "'needs-no-strict-aliasing' file not found"))
        return;
    g_autoptr(GStrvBuilder) builder = g_strv_builder_new();
    g_strv_builder_addv(builder, (const char **)command);
    g_strv_builder_add_many(builder, "-fno-strict-aliasing", "-DWARPSIM_TYPES_MAY_ALIAS", NULL);
    g_auto(GStrv) again = g_strv_builder_end(builder);
    compiler_run_clear(run);
    run_compiler(again, workspace, limit, run, NULL);
}

/* With short pointers, clang 22 crashes on some functions that take a struct by value. */
static void retry_with_long_pointers(GStrv command, const CompileJob *job,
                                     const Workspace *workspace, CompilerRun *run) {
    if (run->output || !strstr(run->messages, "into another with a different width"))
        return;
    g_autoptr(GStrvBuilder) builder = g_strv_builder_new();
    for (GStrv word = command; *word; word++)
        if (g_str_equal(*word, "-nvptx-short-ptr"))
            g_strv_builder_add(builder, "-nvptx-short-ptr=false");
        else if (!g_str_equal(*word, "-fcuda-short-ptr"))
            g_strv_builder_add(builder, *word);
    g_auto(GStrv) again = g_strv_builder_end(builder);
    compiler_run_clear(run);
    run_compiler(again, workspace, limit_of(job), run, NULL);
}

bool compile(const CompileJob *job, CompilerRun *run, GError **error) {
    const Mode *mode = &MODES[job->maker];
    g_autofree char *program = find_compiler(job, mode, error);
    g_autoptr(Workspace) workspace = program ? workspace_new(error) : NULL;
    g_autofree char *headers = workspace ? cached_headers(error) : NULL;
    if (!headers || !write_inputs(job, mode->is_nvcc, workspace, error))
        return false;
    g_auto(GStrv) command = command_for(program, job, mode, headers, workspace);
    run_as_headers_ask(command, job, workspace, run);
    retry_with_long_pointers(command, job, workspace, run);
    for (GStrv input = run->inputs; *input; input++)
        if (!is_own_header(*input)) {
            input_files_add(job->source->files, *input);
            input_files_add(job->included, *input);
        }
    g_autofree char *name = g_path_get_basename(program);
    return run->output || fail(error, "%s cannot compile %s for %s:\n%s%s", name, job->source->path,
                               job->is_for_host ? "the host" : job->architecture, run->messages,
                               advice_on(run->messages, job));
}

/* Plain C and C++, which go to the host's compiler with warpsim's headers on the path. */
#include "sim/runtime/cc/objects.h"
#include "traces/toolchain/headers.h"
#include "traces/toolchain/unit/unit.h"

/* -ccbin names a compiler, or the folder of g++. Without gcc, clang serves. */
static char *find_host_compiler(const BuildRequest *request) {
    const char *chosen = request->host_compiler;
    if (chosen && g_file_test(chosen, G_FILE_TEST_IS_DIR)) {
        g_autofree char *inside = g_build_filename(chosen, "g++", NULL);
        return g_find_program_in_path(inside);
    }
    if (chosen)
        return g_find_program_in_path(chosen);
    char *gcc = g_find_program_in_path("g++");
    return gcc ? gcc : g_find_program_in_path(installed_clang());
}

bool start_host_command(GStrvBuilder *command, const BuildRequest *request, GError **error) {
    g_autofree char *compiler = find_host_compiler(request);
    if (compiler)
        g_strv_builder_add(command, compiler);
    return compiler || fail(error, "cannot find the host's compiler '%s'",
                            request->host_compiler ? request->host_compiler : "g++");
}

static void add_preprocessor_options(GStrvBuilder *command, const BuildRequest *request,
                                     const char *headers) {
    if (is_amds(request->config))
        g_strv_builder_add(command, "-D__HIP_PLATFORM_AMD__");
    command_add(command, "-DWARPSIM_WARP_SIZE=%u", warp_size_on(request->config));
    add_all(command, request->shared_flags);
    for (unsigned i = 0; i < request->definitions->len; i++)
        command_add(command, "-D%s", (const char *)request->definitions->pdata[i]);
    for (unsigned i = 0; i < request->folders->len; i++) {
        const char *folder = request->folders->pdata[i];
        command_add(command, "%s%s", include_option_for(folder), folder);
    }
    command_add(command, "-I%s/include", headers);
}

static GStrv command_for(const BuildRequest *request, const Input *input, Stage stage,
                         const GPtrArray *flags, GError **error) {
    g_autoptr(GStrvBuilder) command = g_strv_builder_new();
    g_autofree char *headers = cached_headers(error), *path = as_path(input->text);
    if (!headers || !start_host_command(command, request, error))
        return NULL;
    bool is_c = input->kind == INPUT_C;
    g_strv_builder_add_many(command, "-x", is_c ? "c" : "c++", "-fPIC",
                            stage == STAGE_OBJECT ? "-c" : "-E",
                            is_c ? request->c_standard : request->standard, NULL);
    add_preprocessor_options(command, request, headers);
    add_all(command, flags);
    g_strv_builder_add(command, path);
    return g_strv_builder_end(command);
}

bool compile_host_source(const BuildRequest *request, const Input *input, Stage stage,
                         Product *product, GError **error) {
    g_autoptr(Workspace) workspace = workspace_new(error);
    g_autoptr(GPtrArray) flags = g_ptr_array_copy(request->host_flags, NULL, NULL);
    g_autoptr(GString) warnings = g_string_new(NULL);
    CompilerRun *run = &product->run;
    do {
        compiler_run_clear(run);
        g_auto(GStrv) command = workspace ? command_for(request, input, stage, flags, error) : NULL;
        if (!command)
            return false;
        run_compiler(command, workspace, TOOL_UNLIMITED, run, NULL);
    } while (!run->output && drop_unknown_flag(flags, run->messages, warnings));
    if (!run->output)
        return fail(error, "the host's compiler cannot compile %s:\n%s", input->text,
                    run->messages);
    g_autofree char *own = run->messages;
    run->messages = g_strconcat(warnings->str, own, *own ? "\n" : "", NULL);
    return true;
}

#include "sim/runtime/cc/build_program.h"

#include "model/support/pattern.h"
#include "sim/runtime/cc/link.h"
#include "traces/toolchain/cache.h"

bool is_program_source(const char *path) {
    return kind_of_file(path) != INPUT_OBJECT || matches("\\.(o|a|so)\\z", path);
}

static bool read_options(BuildRequest *request, const char *const *sources,
                         const CompileOptions *options, GError **error) {
    request->clang = options->compiler;
    g_ptr_array_add(request->host_flags, "-O2");
    for (const char *const *folder = options->include_folders; folder && *folder; folder++) {
        g_autofree char *whole = absolute_path(*folder);
        g_ptr_array_add(request->folders, request_keep(request, "%s", whole));
    }
    for (const char *const *macro = options->definitions; macro && *macro; macro++)
        g_ptr_array_add(request->definitions, (char *)*macro);
    for (; *sources; sources++)
        add_file(request, *sources);
    return (!options->flags || read_arguments(request, options->flags, error)) &&
           (request->goal == GOAL_PROGRAM ||
            fail(error, "a flag asks for something other than a program; use 'warpsim cc'"));
}

static bool needs_device_link(const GArray *products) {
    for (unsigned i = 0; i < products->len; i++)
        if (g_array_index(products, Product, i).undefined)
            return true;
    return false;
}

/* Files are only linked on the device where they have to be, since that changes their code. */
static GArray *compile_all(BuildRequest *request, GError **error) {
    GArray *products = compile_inputs(request, STAGE_OBJECT, 0, error);
    if (!products || !needs_device_link(products))
        return products;
    g_array_unref(products);
    request->is_relocatable = true;
    return compile_inputs(request, STAGE_OBJECT, 0, error);
}

/* Returns whether that is all that the program depends on, which it is not where the linker looks
 * for libraries by itself. */
static bool digest_inputs(const BuildRequest *request, const GArray *products, InputFiles *files,
                          Digest *digest) {
    g_autoptr(GBytes) runtime = runtime_archive();
    digest_bytes(digest, g_bytes_get_data(runtime, NULL), g_bytes_get_size(runtime));
    bool is_all = true;
    for (unsigned i = 0; i < products->len; i++) {
        const Input *input = &g_array_index(request->inputs, Input, i);
        const CompilerRun *run = &g_array_index(products, Product, i).run;
        is_all &= input->kind != INPUT_LINK_OPTION;
        digest_text(digest, input->text);
        digest_file(digest, input->text);
        input_files_add(files, input->text);
        if (run->output)
            digest_bytes(digest, g_bytes_get_data(run->output, NULL),
                         g_bytes_get_size(run->output));
        for (GStrv path = run->inputs; path && *path; path++)
            if (!is_installed_file(*path))
                input_files_add(files, *path);
    }
    digest_number(digest, request->uses_openmp);
    return is_all;
}

static bool link_into_cache(BuildRequest *request, const GArray *products, const char *path,
                            GError **error) {
    g_autoptr(Workspace) workspace = workspace_new(error);
    g_autofree char *draft = workspace ? g_build_filename(workspace, "program", NULL) : NULL;
    g_autoptr(GBytes) program =
        draft && link_program(request, products, draft, error) ? read_bytes(draft, error) : NULL;
    return program && cache_store(path, program, 0700, error);
}

char *build_program(const char *const *sources, const CompileOptions *options,
                    const GpuConfig *config, GError **error) {
    g_autoptr(BuildRequest) request = build_request_new();
    request->config = config;
    g_autoptr(GArray) products =
        read_options(request, sources, options, error) ? compile_all(request, error) : NULL;
    if (!products)
        return NULL;
    g_auto(Digest) key = digest_new();
    bool is_known = digest_inputs(request, products, options->files, &key);
    g_autofree char *path = cache_path("program", &key, error);
    return path && ((is_known && cache_has(path)) ||
                    link_into_cache(request, products, path, error))
               ? g_steal_pointer(&path)
               : NULL;
}

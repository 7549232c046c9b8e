#include "sim/runtime/cc/link.h"

#include "model/support/parallel.h"
#include "model/support/pattern.h"
#include "sim/runtime/cc/refusals.h"
#include "traces/toolchain/cache.h"

extern const char RUNTIME_ARCHIVE[], RUNTIME_ARCHIVE_END[];

GBytes *runtime_archive(void) {
    return g_bytes_new_static(RUNTIME_ARCHIVE,
                              (uintptr_t)RUNTIME_ARCHIVE_END - (uintptr_t)RUNTIME_ARCHIVE);
}

typedef struct {
    const BuildRequest *request;
    Stage stage;
    GArray *products;
    GError **errors;
} Batch;

static void compile_one(void *data, size_t index) {
    Batch *batch = data;
    const Input *input = &g_array_index(batch->request->inputs, Input, index);
    if (input->kind < INPUT_OBJECT)
        compile_input(batch->request, input, batch->stage,
                      &g_array_index(batch->products, Product, index), &batch->errors[index]);
}

GArray *compile_inputs(BuildRequest *request, Stage stage, unsigned jobs, GError **error) {
    /* It holds Ctrl-C back from all threads, until each has removed its own files. */
    g_autoptr(Workspace) workspace = workspace_new(error);
    if (!workspace)
        return NULL;
    unsigned count = request->inputs->len;
    g_autoptr(GArray) products = g_array_set_size(g_array_new(false, true, sizeof(Product)), count);
    g_array_set_clear_func(products, (GDestroyNotify)product_clear);
    g_autofree GError **errors = g_new0(GError *, count);
    parallel_for(count, jobs, compile_one, &(Batch){request, stage, products, errors});
    bool is_compiled = true;
    for (unsigned i = 0; i < count; i++) {
        const char *messages = g_array_index(products, Product, i).run.messages;
        if (errors[i])
            is_compiled = fail(error, "%s", errors[i]->message);
        else if (messages)
            g_string_append(request->messages, messages);
        g_clear_error(&errors[i]);
    }
    return is_compiled ? g_steal_pointer(&products) : NULL;
}

/* It is named after its source, for the linker's messages. */
static bool add_object(GStrvBuilder *command, const Input *input, const Product *product,
                       unsigned number, const Workspace *workspace, GError **error) {
    g_autofree char *name = g_path_get_basename(input->text);
    g_autofree char *path = input->kind == INPUT_OBJECT
                                ? as_path(input->text)
                                : g_strdup_printf("%s/%u-%s.o", workspace, number, name);
    g_strv_builder_add(command, path);
    return input->kind == INPUT_OBJECT || write_bytes(path, product->run.output, 0600, error);
}

/* Its library serves gcc's code too, but not the other way round. Null where it is not installed.
 */
static char *llvms_openmp(void) {
    return first_file_like("/usr/lib/*-linux-gnu/libomp.so.5");
}

static bool is_replaced_openmp(const char *library) {
    g_autofree char *llvms =
        library && matches("\\A(gomp|i?omp5?)\\z", library) ? llvms_openmp() : NULL;
    return llvms != NULL;
}

/* Of -lNAME, or of a file libNAME.so or libNAME.a; or null. */
static char *library_name(const Input *input) {
    return first_match(input->kind == INPUT_OBJECT ? "(?:\\A|/)lib([\\w-]+)\\.(?:a|so[.\\d]*)\\z"
                                                   : "\\A-l(.+)",
                       input->text);
}

static bool add_inputs(GStrvBuilder *command, const BuildRequest *request, const GArray *products,
                       const Workspace *workspace, GError **error) {
    for (unsigned i = 0; i < request->inputs->len; i++) {
        const Input *input = &g_array_index(request->inputs, Input, i);
        g_autofree char *library = library_name(input);
        bool is_ours = false;
        if (library && !check_library(library, &is_ours, error))
            return false;
        if (is_ours || is_replaced_openmp(library))
            continue;
        if (input->kind == INPUT_LINK_OPTION)
            g_strv_builder_add(command, input->text);
        else if (!add_object(command, input, &g_array_index(products, Product, i), i, workspace,
                             error))
            return false;
    }
    return true;
}

/* A shared library gets all of it. A program that loads the library then has one runtime, not two
 * halves of one. */
static bool add_runtime(GStrvBuilder *command, const BuildRequest *request, GError **error) {
    g_autoptr(GBytes) archive = runtime_archive();
    g_auto(Digest) key = digest_new();
    digest_bytes(&key, g_bytes_get_data(archive, NULL), g_bytes_get_size(archive));
    g_autofree char *path = cache_path("runtime", &key, error);
    if (!path || !(cache_has(path) || cache_store(path, archive, 0600, error)))
        return false;
    if (request->is_shared)
        g_strv_builder_add_many(command, "-shared", "-Wl,--whole-archive", NULL);
    g_strv_builder_add_many(command, path, "-Wl,--no-whole-archive", NULL);
    return true;
}

static void add_system_libraries(GStrvBuilder *command, const BuildRequest *request) {
    g_autofree char *openmp = llvms_openmp();
    if (openmp)
        g_strv_builder_add_many(command, "-Wl,--as-needed", openmp, NULL);
    else if (request->uses_openmp)
        g_strv_builder_add(command, "-fopenmp");
    g_strv_builder_add_many(command, "-lstdc++", "-lm", "-ldl", "-pthread", NULL);
    for (unsigned i = 0; i < request->host_flags->len; i++)
        if (g_regex_match_simple("\\A(-fsanitize=|--coverage|-pg|-fprofile-arcs)",
                                 request->host_flags->pdata[i], G_REGEX_RAW, 0))
            g_strv_builder_add(command, request->host_flags->pdata[i]);
}

bool link_program(BuildRequest *request, const GArray *products, const char *output,
                  GError **error) {
    g_autoptr(Workspace) workspace = workspace_new(error);
    g_autoptr(GStrvBuilder) command = g_strv_builder_new();
    if (!workspace || !start_host_command(command, request, error))
        return false;
    /* To a linker of device code, the order of objects and libraries does not matter. */
    g_strv_builder_add(command, "-Wl,--start-group");
    if (!add_inputs(command, request, products, workspace, error))
        return false;
    g_strv_builder_add(command, "-Wl,--end-group");
    if (!add_runtime(command, request, error))
        return false;
    add_system_libraries(command, request);
    g_strv_builder_add_many(command, "-o", output, request->is_verbose ? "-v" : NULL, NULL);
    g_auto(GStrv) arguments = g_strv_builder_end(command);
    g_autoptr(GError) refusal = NULL;
    g_autofree char *messages = tool_run_within(arguments, TOOL_UNLIMITED, &refusal);
    if (messages && *messages)
        g_string_append_printf(request->messages, "%s\n", messages);
    if (messages)
        return true;
    return check_linkers_messages(refusal->message, error) &&
           fail(error, "the program does not link:\n%s%s", refusal->message,
                strstr(refusal->message, "__kmpc_")
                    ? "\nInstall LLVM's OpenMP (on Debian or Ubuntu: apt install libomp-dev)."
                    : "");
}

bool make_archive(const BuildRequest *request, const GArray *products, const char *output,
                  GError **error) {
    g_autoptr(Workspace) workspace = workspace_new(error);
    if (!workspace)
        return false;
    g_autofree char *archive = g_build_filename(workspace, "archive.a", NULL);
    g_autoptr(GStrvBuilder) command = g_strv_builder_new();
    g_strv_builder_add_many(command, "ar", "qcs", archive, NULL);
    for (unsigned i = 0; i < request->inputs->len; i++) {
        const Input *input = &g_array_index(request->inputs, Input, i);
        if (input->kind != INPUT_LINK_OPTION &&
            !add_object(command, input, &g_array_index(products, Product, i), i, workspace, error))
            return false;
    }
    g_autoptr(GBytes) bytes = run_command(command, error) ? read_bytes(archive, error) : NULL;
    return bytes && write_bytes(output, bytes, 0666, error);
}

/* Decides which compiler a file is for, and names what it needs that is not simulated. */
#include "sim/runtime/cc/objects.h"

#include "model/support/line_reader.h"
#include "sim/runtime/cc/refusals.h"

#include <errno.h>
#include <glib/gstdio.h>

void product_clear(Product *product) {
    compiler_run_clear(&product->run);
    g_clear_pointer(&product->undefined, g_free);
}

bool drop_unknown_flag(GPtrArray *flags, const char *messages, GString *warnings) {
    g_autofree char *flag = first_match("error: (?:unknown argument:?|unsupported option|"
                                        "unrecognized command.line option) \\W*?(-[\\w=+,./-]+)",
                                        messages);
    unsigned index = 0;
    if (!flag || !g_ptr_array_find_with_equal_func(flags, flag, g_str_equal, &index))
        return false;
    g_string_append_printf(warnings, "warning: %s is ignored, as the compiler does not know it\n",
                           flag);
    g_ptr_array_remove_index(flags, index);
    return true;
}

static bool file_has(const char *path, const char *pattern) {
    g_autofree char *text = read_text_file(path, NULL);
    return text && g_regex_match_simple(pattern, text, G_REGEX_RAW | G_REGEX_MULTILINE, 0);
}

static bool any_users_file_has(GStrv inputs, const char *pattern) {
    for (; inputs && *inputs; inputs++)
        if (!is_installed_file(*inputs) && file_has(*inputs, pattern))
            return true;
    return false;
}

static bool includes_hip(GStrv inputs) {
    for (; inputs && *inputs; inputs++)
        if (g_str_has_suffix(*inputs, "/hip/hip_runtime.h"))
            return true;
    return false;
}

/* To libraries, __NVCC__ means that the compiler is not clang. But a program may use it to mean any
 * compiler of CUDA, and then only compiles with it. */
static bool compile_for_gpu(const BuildRequest *request, const char *path, Stage stage,
                            Product *product, GError **error) {
    g_autoptr(GError) refusal = NULL;
    if (compile_gpu_source(request, path, stage, product, &refusal))
        return true;
    if (!any_users_file_has(product->run.inputs, "\\b__NVCC__\\b"))
        return fail(error, "%s", refusal->message);
    g_autoptr(GPtrArray) definitions = g_ptr_array_copy(request->definitions, NULL, NULL);
    g_ptr_array_add(definitions, "__NVCC__");
    BuildRequest as_nvcc = *request;
    as_nvcc.definitions = definitions;
    product_clear(product);
    return compile_gpu_source(&as_nvcc, path, stage, product, NULL) ||
           fail(error, "%s", refusal->message);
}

/* Hipcc declares less unasked than warpsim does, so a file for the host alone may have a float4 of
 * its own. */
static bool compile_like_hipcc(const BuildRequest *request, const Input *input, Stage stage,
                               Product *product, GError **error) {
    g_autoptr(GError) refusal = NULL;
    if (compile_for_gpu(request, input->text, stage, product, &refusal))
        return true;
    GStrv inputs = product->run.inputs;
    if (includes_hip(inputs) || any_users_file_has(inputs, "__global__|__device__"))
        return fail(error, "%s", refusal->message);
    product_clear(product);
    return compile_host_source(request, input, stage, product, NULL) ||
           fail(error, "%s", refusal->message);
}

/* It is HIP where it includes HIP's header, or has code for a GPU and is no plain C++. The headers
 * of a CUDA program's .cpp files often have such code too, but under #ifdef __CUDACC__. */
static bool compile_cxx_or_hip(const BuildRequest *request, const Input *input, Stage stage,
                               Product *product, GError **error) {
    if (request->manner == LIKE_NVCC)
        return compile_host_source(request, input, stage, product, error);
    if (request->manner == LIKE_HIPCC && stage != STAGE_DEVICE_CODE)
        return compile_like_hipcc(request, input, stage, product, error);
    if (stage == STAGE_DEVICE_CODE ||
        file_has(input->text, "^#include *[<\"](hip/hip_runtime.h|Kokkos_Core.hpp)|^__global__"))
        return compile_for_gpu(request, input->text, stage, product, error);
    g_autoptr(GError) refusal = NULL;
    bool is_cxx = compile_host_source(request, input, stage, product, &refusal);
    GStrv inputs = product->run.inputs;
    if (!includes_hip(inputs) && (is_cxx || !any_users_file_has(inputs, "__global__|__device__")))
        return is_cxx || fail(error, "%s", refusal->message);
    product_clear(product);
    return compile_for_gpu(request, input->text, stage, product, error);
}

static bool compile_by_kind(const BuildRequest *request, const Input *input, Stage stage,
                            Product *product, GError **error) {
    if (input->kind == INPUT_GPU)
        return compile_for_gpu(request, input->text, stage, product, error);
    if (input->kind == INPUT_CXX_OR_HIP)
        return compile_cxx_or_hip(request, input, stage, product, error);
    if (stage == STAGE_DEVICE_CODE)
        return fail(error, "%s has no code for the GPU; give -x cu if it is CUDA or HIP",
                    input->text);
    return compile_host_source(request, input, stage, product, error);
}

/* Compilers would run such a loop on the host without a word. It may be under an #if, though. */
static bool check_pragmas(const BuildRequest *request, const Input *input, GStrv inputs,
                          GError **error) {
    if (!any_users_file_has(inputs, OPENMP_OFFLOAD_PATTERN))
        return true;
    g_auto(Product) preprocessed = {0};
    if (!compile_by_kind(request, input, STAGE_PREPROCESSED, &preprocessed, error))
        return false;
    g_autofree char *text = text_of_bytes(preprocessed.run.output);
    return !g_regex_match_simple(OPENMP_OFFLOAD_PATTERN, text, G_REGEX_MULTILINE | G_REGEX_RAW,
                                 0) ||
           refuse_feature("OpenMP offload", "#pragma omp target", error);
}

bool compile_input(const BuildRequest *request, const Input *input, Stage stage, Product *product,
                   GError **error) {
    if (g_access(input->text, R_OK) != 0)
        return fail(error, "%s: cannot be read: %s", input->text, g_strerror(errno));
    if (!g_file_test(input->text, G_FILE_TEST_IS_REGULAR))
        return fail(error, "%s: is not an ordinary file", input->text);
    g_autoptr(GError) refusal = NULL;
    bool is_compiled = compile_by_kind(request, input, stage, product, &refusal);
    if ((is_compiled || check_compilers_messages(refusal->message, error)) &&
        (stage != STAGE_OBJECT || !is_compiled ||
         check_pragmas(request, input, product->run.inputs, error)))
        return is_compiled || fail(error, "%s", refusal->message);
    g_prefix_error(error, "%s: ", input->text);
    return false;
}

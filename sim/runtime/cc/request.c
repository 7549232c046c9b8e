#include "sim/runtime/cc/request.h"

#include "model/support/pattern.h"

BuildRequest *build_request_new(void) {
    BuildRequest *request = g_new(BuildRequest, 1);
    *request = (BuildRequest){.inputs = g_array_new(false, false, sizeof(Input)),
                              .overrides = g_ptr_array_new(),
                              .folders = g_ptr_array_new(),
                              .definitions = g_ptr_array_new(),
                              .shared_flags = g_ptr_array_new(),
                              .device_flags = g_ptr_array_new(),
                              .host_flags = g_ptr_array_new(),
                              .strings = g_string_chunk_new(1024),
                              .messages = g_string_new(NULL)};
    return request;
}

void build_request_free(BuildRequest *request) {
    g_array_unref(request->inputs);
    g_ptr_array_unref(request->overrides);
    g_ptr_array_unref(request->folders);
    g_ptr_array_unref(request->definitions);
    g_ptr_array_unref(request->shared_flags);
    g_ptr_array_unref(request->device_flags);
    g_ptr_array_unref(request->host_flags);
    g_string_chunk_free(request->strings);
    g_string_free(request->messages, true);
    g_free(request);
}

char *request_keep(BuildRequest *request, const char *format, ...) {
    va_list values;
    va_start(values, format);
    g_autofree char *text = g_strdup_vprintf(format, values);
    va_end(values);
    return g_string_chunk_insert(request->strings, text);
}

void add_all(GStrvBuilder *command, const GPtrArray *list) {
    for (unsigned i = 0; i < list->len; i++)
        g_strv_builder_add(command, list->pdata[i]);
}

InputKind kind_of_file(const char *path) {
    if (matches("\\.(cu|hip)\\z", path))
        return INPUT_GPU;
    if (g_str_has_suffix(path, ".c"))
        return INPUT_C;
    return matches("\\.(c|cc|cpp|cxx|c\\+\\+)\\z", path) ? INPUT_CXX_OR_HIP : INPUT_OBJECT;
}

void add_file(BuildRequest *request, const char *path) {
    const char *language = request->language;
    InputKind kind = kind_of_file(path);
    if (language && !matches("\\.(o|obj|a|so(\\.\\d+)*)\\z", path))
        kind = g_str_equal(language, "c")     ? INPUT_C
               : g_str_equal(language, "c++") ? INPUT_CXX
                                              : INPUT_GPU;
    g_array_append_vals(request->inputs, &(Input){kind, request_keep(request, "%s", path)}, 1);
}

#include "traces/isa/exports.h"

static void free_kernel(void *kernel) {
    g_array_unref(((ExportedKernel *)kernel)->parameters);
    g_free(kernel);
}

static void free_variable(void *variable) {
    g_array_unref(((ExportedVariable *)variable)->pointers);
    g_free(variable);
}

Exports *exports_new(const char *path) {
    Exports *exports = g_new(Exports, 1);
    *exports = (Exports){path, g_ptr_array_new_with_free_func(free_kernel),
                         g_ptr_array_new_with_free_func(free_variable)};
    return exports;
}

void exports_free(Exports *exports) {
    if (!exports)
        return;
    g_ptr_array_unref(exports->variables);
    g_ptr_array_unref(exports->kernels);
    g_free(exports);
}

ExportedKernel *exports_add_kernel(Exports *exports, const char *name) {
    ExportedKernel *kernel = g_new(ExportedKernel, 1);
    *kernel = (ExportedKernel){.name = name,
                               .parameters = g_array_new(false, false, sizeof(ExportedParameter))};
    g_ptr_array_add(exports->kernels, kernel);
    return kernel;
}

ExportedVariable *exports_add_variable(Exports *exports, ExportedVariable variable) {
    variable.pointers = g_array_new(false, false, sizeof(ExportedPointer));
    ExportedVariable *copy = g_memdup2(&variable, sizeof variable);
    g_ptr_array_add(exports->variables, copy);
    return copy;
}

const ExportedVariable *exported_variable(const Exports *exports, const char *name) {
    for (unsigned i = 0; i < exports->variables->len; i++)
        if (g_str_equal(((const ExportedVariable *)exports->variables->pdata[i])->name, name))
            return exports->variables->pdata[i];
    return NULL;
}

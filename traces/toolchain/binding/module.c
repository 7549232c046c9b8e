#include "traces/toolchain/binding/module.h"

#include "model/support/scope.h"
#include "traces/toolchain/unit/unit.h"

SourceModule *source_module_new(Inputs *inputs, const char *path, const CompileOptions *options) {
    SourceModule *module = g_new(SourceModule, 1);
    *module = (SourceModule){inputs_ref(inputs),
                             intern(path),
                             g_strdup(options->text),
                             g_strdup(options->compiler),
                             g_strdupv((GStrv)options->include_folders),
                             g_strdupv((GStrv)options->definitions),
                             g_strdupv((GStrv)options->flags),
                             .kernels = g_ptr_array_new_with_free_func(kernel_free)};
    return module;
}

void source_module_free(void *data) {
    SourceModule *module = data;
    g_ptr_array_unref(module->kernels);
    g_clear_pointer(&module->units, g_ptr_array_unref);
    g_strfreev(module->flags);
    g_strfreev(module->definitions);
    g_strfreev(module->include_folders);
    g_free(module->compiler);
    g_free(module->text);
    inputs_unref(module->inputs);
    g_free(module);
}

const Kernel *source_module_kernel(SourceModule *module, const char *name) {
    for (unsigned i = 0; i < module->kernels->len; i++)
        if (g_strcmp0(((const Kernel *)module->kernels->pdata[i])->name, name) == 0)
            return module->kernels->pdata[i];
    Kernel *kernel = g_new(Kernel, 1);
    *kernel =
        (Kernel){&SOURCE_KERNEL_METHODS, g_strdup(name), .module = module,
                 .traits = KERNEL_COMPUTES_VALUES | KERNEL_FOLLOWS_TARGET | KERNEL_TAKES_SHAPE,
                 .register_hint = "The second argument of __launch_bounds__ asks the compiler to."};
    g_ptr_array_add(module->kernels, kernel);
    return kernel;
}

typedef struct {
    const char *path;
    CompileOptions options;
} Request;

static void *make_compilation(const void *data, GError **error) {
    const Request *request = data;
    return compilation_new(request->path, &request->options, error);
}

static void digest_list(Digest *digest, const char *const *list) {
    for (; list && *list; list++)
        digest_text(digest, *list);
    digest_number(digest, 0);
}

static Compilation *find_compilation(const SourceModule *module, GStrv flags, GError **error) {
    g_autofree const char **names = g_new0(const char *, module->kernels->len + 1);
    for (unsigned i = 0, count = 0; i < module->kernels->len; i++) {
        const char *name = ((const Kernel *)module->kernels->pdata[i])->name;
        if (name && names_a_template_instance(name))
            names[count++] = name;
    }
    Request request = {module->path,
                       {module->compiler, (const char **)module->include_folders,
                        (const char **)module->definitions, (const char **)flags, names,
                        module->inputs->files, module->text}};
    g_autofree char *stamp = module->text ? g_strdup(module->text) : file_stamp(module->path);
    g_auto(Digest) key = digest_new();
    digest_list(&key, (const char *[]){module->path, stamp, module->compiler, NULL});
    digest_list(&key, request.options.include_folders);
    digest_list(&key, request.options.definitions);
    digest_list(&key, request.options.flags);
    digest_list(&key, names);
    return memo_get(module->inputs->compilations, digest_finish(&key), make_compilation, &request,
                    (GDestroyNotify)compilation_free, error);
}

typedef struct {
    const SourceModule *module;
    const char *added_flag;
} UnitsRequest;

static void *make_units_compilation(const void *data, G_GNUC_UNUSED GError **error) {
    const UnitsRequest *request = data;
    return compilation_of_units(request->module->units, request->added_flag,
                                request->module->inputs->files);
}

/* The compilation keeps the array, so no other gets its address. */
static Compilation *find_units_compilation(const SourceModule *module, const char *added_flag) {
    g_autofree char *key =
        g_strdup_printf("%p %s", (const void *)module->units, added_flag ? added_flag : "");
    return memo_get(module->inputs->compilations, key, make_units_compilation,
                    &(UnitsRequest){module, added_flag}, (GDestroyNotify)compilation_free, NULL);
}

SourceModule *source_module_of_units(Inputs *inputs, const GPtrArray *units, GError **error) {
    if (units->len == 0) {
        fail(error, "the program has no code for the GPU");
        return NULL;
    }
    const DeviceUnit *first = units->pdata[0];
    SourceModule *module = source_module_new(inputs, first->source.path, &(CompileOptions){0});
    module->units = g_ptr_array_new_with_free_func(device_unit_unref);
    for (unsigned i = 0; i < units->len; i++) {
        g_ptr_array_add(module->units, g_atomic_rc_box_acquire(units->pdata[i]));
        list_unit_files(units->pdata[i], inputs->files);
    }
    module->compilation = find_units_compilation(module, NULL);
    return module;
}

bool source_module_open(SourceModule *module, GError **error) {
    if (!module->units)
        module->compilation = find_compilation(module, module->flags, error);
    return module->compilation != NULL;
}

Compilation *source_module_compilation(const SourceModule *module, const char *added_flag,
                                       GError **error) {
    if (!added_flag)
        return module->compilation;
    if (module->units)
        return find_units_compilation(module, added_flag);
    g_autoptr(GStrvBuilder) builder = g_strv_builder_new();
    if (module->flags)
        g_strv_builder_addv(builder, (const char **)module->flags);
    g_strv_builder_add(builder, added_flag);
    g_auto(GStrv) flags = g_strv_builder_end(builder);
    return find_compilation(module, flags, error);
}

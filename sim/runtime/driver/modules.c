/* The program's device code: its modules, and the kernels and variables that it looks up in them.
 */
#include "model/support/scope.h"
#include "sim/runtime/driver/variables.h"
#include "traces/isa/kernel_names.h"
#include "traces/workload/builder.h"

static void module_free(void *data) {
    Module *module = data;
    g_ptr_array_unref(module->units);
    g_ptr_array_unref(module->homes);
    g_free(module);
}

static Module *module_new(Driver *driver) {
    Module module = {g_ptr_array_new_with_free_func(device_unit_unref),
                     .homes = g_ptr_array_new_with_free_func((GDestroyNotify)g_hash_table_unref)};
    for (unsigned gpu = 0; gpu < driver->options->gpus; gpu++)
        g_ptr_array_add(module.homes, g_hash_table_new(g_str_hash, g_str_equal));
    return workload_keep(driver->run->workload, g_memdup2(&module, sizeof module), module_free);
}

bool handle_module(Driver *driver, Exchange *exchange, GError **error) {
    DeviceUnit *unit = device_unit_read(exchange->payload, error);
    if (!unit)
        return false;
    bool is_linked = device_unit_is_relocatable(unit);
    Module *module = is_linked && driver->linked && !driver->linked->source ? driver->linked
                                                                            : module_new(driver);
    driver->linked = is_linked ? module : driver->linked;
    g_ptr_array_add(module->units, unit);
    exchange->reply.value = driver->modules->len;
    g_ptr_array_add(driver->modules, module);
    g_ptr_array_add(driver->units, unit);
    return device_unit_suits(unit, driver->options->config, error);
}

void forget_modules(Driver *driver) {
    g_ptr_array_set_size(driver->modules, 0);
    g_ptr_array_set_size(driver->units, 0);
    driver->linked = NULL;
    driver->heap = NULL;
}

static Module *open_module(Driver *driver, uint32_t number, GError **error) {
    if (number >= driver->modules->len) {
        fail(error, "the program names device code that it has not registered");
        return NULL;
    }
    Module *module = driver->modules->pdata[number];
    if (module->source)
        return module;
    module->source = source_module_of_units(driver->options->sim->inputs, module->units, error);
    if (!module->source)
        return NULL;
    workload_keep(driver->run->workload, module->source, source_module_free);
    g_hash_table_insert(driver->run->units, module->source, module->units);
    return module;
}

ProgramKernel *add_kernel(Driver *driver, ProgramKernel kernel) {
    ProgramKernel *copy = g_memdup2(&kernel, sizeof kernel);
    g_ptr_array_add(driver->kernels, copy);
    return copy;
}

ProgramKernel *kernel_numbered(const Driver *driver, uint32_t number, GError **error) {
    ProgramKernel *kernel = number < driver->kernels->len ? driver->kernels->pdata[number] : NULL;
    if (kernel && kernel->module)
        return kernel;
    fail(error, "the program launches a kernel that it has not registered");
    return NULL;
}

static void answer_with_layout(Exchange *exchange, const ExportedKernel *kernel) {
    KernelLayout layout = {kernel->parameters->len, (uint32_t)kernel->parameter_bytes};
    g_byte_array_append(exchange->answer, (const uint8_t *)&layout, sizeof layout);
    for (unsigned i = 0; i < kernel->parameters->len; i++) {
        const ExportedParameter *each = &g_array_index(kernel->parameters, ExportedParameter, i);
        ParameterPlace place = {(uint32_t)each->offset, (uint32_t)each->bytes};
        g_byte_array_append(exchange->answer, (const uint8_t *)&place, sizeof place);
    }
}

static char *symbol_of(const Driver *driver, const Exchange *exchange) {
    return device_unit_symbol(driver->units->pdata[exchange->request.lookup.module],
                              payload_text(exchange));
}

bool handle_kernel(Driver *driver, Exchange *exchange, GError **error) {
    Module *module = open_module(driver, exchange->request.lookup.module, error);
    if (!module)
        return false;
    g_autofree char *mangled = symbol_of(driver, exchange);
    const Exports *exports =
        source_module_exports(module->source, mangled, driver->options->config, error);
    const ExportedKernel *exported = exports ? pick_kernel(exports, mangled, error) : NULL;
    if (!exported)
        return false;
    g_autofree char *name = kernel_plain_name(payload_text(exchange));
    exchange->reply.value = driver->kernels->len;
    add_kernel(driver, (ProgramKernel){source_module_kernel(module->source, mangled), intern(name),
                                       module, exported, .exports = exports});
    answer_with_layout(exchange, exported);
    return true;
}

bool handle_variable(Driver *driver, Exchange *exchange, GError **error) {
    Module *module = open_module(driver, exchange->request.lookup.module, error);
    const Exports *exports =
        module ? source_module_exports(module->source, NULL, driver->options->config, error) : NULL;
    if (!exports)
        return false;
    g_autofree char *mangled = symbol_of(driver, exchange);
    const ExportedVariable *variable = exported_variable(exports, mangled);
    if (!variable)
        return refuse_request(driver, exchange, STATUS_INVALID_SYMBOL,
                              "the device's code has no variable %s", payload_text(exchange));
    const Request *request = &exchange->request;
    Estate estate = {driver, module, exports, request->gpu};
    Buffer *home = give_home(&estate, variable, error);
    if (home && request->lookup.is_managed)
        share_home(module, variable, home);
    exchange->reply.value = home ? home->address : 0;
    exchange->reply.bytes = variable->bytes;
    return home != NULL;
}

/* The program's device code: its modules, their kernels, and homes for their variables. */
#include "model/support/bits.h"
#include "model/support/scope.h"
#include "sim/runtime/driver/prepared_launch.h"
#include "traces/isa/arrays.h"
#include "traces/isa/kernel_names.h"
#include "traces/workload/builder.h"

/* The headers' malloc finds its heap here. The heap starts with its own size. */
#define HEAP_VARIABLE "__warpsim_heap"
#define HEAP_BYTES (UINT64_C(1) << 30U)

static void module_free(void *data) {
    Module *module = data;
    g_ptr_array_unref(module->units);
    g_hash_table_unref(module->homes);
    g_free(module);
}

static Module *module_new(Driver *driver) {
    Module module = {g_ptr_array_new_with_free_func(device_unit_unref),
                     .homes = g_hash_table_new(g_str_hash, g_str_equal)};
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

static bool point_to_heap(Driver *driver, const Buffer *pointer, GError **error) {
    if (!driver->heap) {
        driver->heap = allocate(&driver->memory, MEMORY_DEVICE, 0, HEAP_BYTES, "the device's heap");
        if (!driver->heap)
            return fail(error, "the GPU has no room left for the heap of its kernels' malloc");
        driver->heap->is_variable = true;
        memcpy(driver->heap->buffer.shared, &(uint64_t){HEAP_BYTES}, sizeof(uint64_t));
    }
    memcpy(pointer->shared, &driver->heap->buffer.address, sizeof(uint64_t));
    return true;
}

static const Buffer *give_home(Driver *driver, Module *module, const Exports *exports,
                               const ExportedVariable *variable, GError **error);

static bool set_pointers(Driver *driver, Module *module, const Exports *exports,
                         const ExportedVariable *variable, const Buffer *home, GError **error) {
    for (unsigned i = 0; i < variable->pointers->len; i++) {
        const ExportedPointer *pointer = &g_array_index(variable->pointers, ExportedPointer, i);
        const ExportedVariable *target =
            pointer->variable ? exported_variable(exports, pointer->variable) : NULL;
        const Buffer *targets = target ? give_home(driver, module, exports, target, error) : NULL;
        if (target && !targets)
            return false;
        uint64_t address = pointer->value + (targets ? targets->address : 0);
        memcpy(home->shared + pointer->offset, &address,
               MIN(sizeof address, variable->bytes - pointer->offset));
    }
    return !g_str_equal(variable->name, HEAP_VARIABLE) || point_to_heap(driver, home, error);
}

/* AMD's scalar loads read whole words, so a home has them. */
static const Buffer *give_home(Driver *driver, Module *module, const Exports *exports,
                               const ExportedVariable *variable, GError **error) {
    const Buffer *known = g_hash_table_lookup(module->homes, variable->name);
    if (known)
        return known;
    g_autofree char *name = variable_name_in_messages(variable->name);
    ProgramAllocation *home =
        allocate(&driver->memory, MEMORY_DEVICE, 0, round_up(MAX(variable->bytes, 1), 4), name);
    if (!home) {
        fail_as(error, ERROR_OUT_OF_MEMORY, "the variable %s does not fit into the GPU", name);
        return NULL;
    }
    home->is_variable = true;
    home->is_constant = variable->is_constant;
    g_hash_table_insert(module->homes, (gpointer)variable->name, &home->buffer);
    if (variable->initial && variable->bytes > 0)
        memcpy(home->buffer.shared, g_bytes_get_data(variable->initial, NULL),
               MIN(variable->bytes, g_bytes_get_size(variable->initial)));
    return set_pointers(driver, module, exports, variable, &home->buffer, error) ? &home->buffer
                                                                                 : NULL;
}

/* The compiler's own constants, such as strings, are named anew in each build of a file, and no
 * host code can name them. They stay in their code. */
static bool is_compilers_own(const ExportedVariable *variable) {
    return strpbrk(variable->name, ".$") && !g_str_has_prefix(variable->name, "_Z");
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
    for (unsigned i = 0; i < exports->variables->len; i++)
        if (!is_compilers_own(exports->variables->pdata[i]) &&
            !give_home(driver, module, exports, exports->variables->pdata[i], error))
            return false;
    g_autofree char *name = kernel_plain_name(payload_text(exchange));
    exchange->reply.value = driver->kernels->len;
    add_kernel(driver, (ProgramKernel){source_module_kernel(module->source, mangled), intern(name),
                                       module, .exported = exported});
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
    const Buffer *home = give_home(driver, module, exports, variable, error);
    exchange->reply.value = home ? home->address : 0;
    exchange->reply.bytes = variable->bytes;
    return home != NULL;
}

#include "sim/runtime/driver/variables.h"

#include "model/support/bits.h"
#include "traces/isa/arrays.h"

/* The headers' malloc finds its heap here. The heap starts with its own size. */
#define HEAP_VARIABLE "__warpsim_heap"
#define HEAP_BYTES (UINT64_C(1) << 30U)

static ProgramAllocation *allocate_variable(Driver *driver, unsigned gpu, uint64_t bytes,
                                            const char *name, GError **error) {
    ProgramAllocation *variable = allocate(&driver->memory, MEMORY_DEVICE, gpu, bytes, name);
    if (variable)
        variable->is_variable = true;
    else
        fail_as(error, ERROR_OUT_OF_MEMORY, "the GPU has no room left for %s", name);
    return variable;
}

/* All modules and GPUs have the same one. */
static bool point_to_heap(Driver *driver, uint8_t *pointer, GError **error) {
    if (!driver->heap) {
        driver->heap = allocate_variable(driver, 0, HEAP_BYTES, "the heap of malloc", error);
        if (!driver->heap)
            return false;
        driver->heap->buffer.owner = 0;
        driver->heap->initial = g_bytes_new(&(uint64_t){HEAP_BYTES}, sizeof(uint64_t));
        restore_variable(&driver->memory, driver->heap);
    }
    memcpy(pointer, &driver->heap->buffer.address, sizeof(uint64_t));
    return true;
}

static bool set_pointers(const Estate *estate, const ExportedVariable *variable, uint8_t *bytes,
                         GError **error) {
    for (unsigned i = 0; i < variable->pointers->len; i++) {
        const ExportedPointer *pointer = &g_array_index(variable->pointers, ExportedPointer, i);
        const ExportedVariable *target =
            pointer->variable ? exported_variable(estate->exports, pointer->variable) : NULL;
        const Buffer *home = target ? give_home(estate, target, error) : NULL;
        if (target && !home)
            return false;
        uint64_t address = pointer->value + (home ? home->address : 0);
        memcpy(bytes + pointer->offset, &address,
               MIN(sizeof address, variable->bytes - pointer->offset));
    }
    return true;
}

static bool initialise(const Estate *estate, const ExportedVariable *variable,
                       ProgramAllocation *home, GError **error) {
    bool is_heap =
        g_str_equal(variable->name, HEAP_VARIABLE) && variable->bytes == sizeof(uint64_t);
    if (!variable->bytes || !(variable->initial || variable->pointers->len || is_heap))
        return true;
    uint8_t *bytes = g_malloc0(variable->bytes);
    home->initial = g_bytes_new_take(bytes, variable->bytes);
    if (variable->initial && g_bytes_get_size(variable->initial) > 0)
        memcpy(bytes, g_bytes_get_data(variable->initial, NULL),
               MIN(variable->bytes, g_bytes_get_size(variable->initial)));
    if (!set_pointers(estate, variable, bytes, error) ||
        (is_heap && !point_to_heap(estate->driver, bytes, error)))
        return false;
    restore_variable(&estate->driver->memory, home);
    return true;
}

/* AMD's scalar loads read whole words, so a home has them. */
Buffer *give_home(const Estate *estate, const ExportedVariable *variable, GError **error) {
    GHashTable *homes = estate->module->homes->pdata[estate->gpu];
    Buffer *known = g_hash_table_lookup(homes, variable->name);
    if (known)
        return known;
    g_autofree char *name = variable_name_in_messages(variable->name);
    ProgramAllocation *home = allocate_variable(estate->driver, estate->gpu,
                                                round_up(MAX(variable->bytes, 1), 4), name, error);
    if (!home)
        return NULL;
    home->is_constant = variable->is_constant;
    g_hash_table_insert(homes, (gpointer)variable->name, &home->buffer);
    return initialise(estate, variable, home, error) ? &home->buffer : NULL;
}

void share_home(Module *module, const ExportedVariable *variable, Buffer *home) {
    home->owner = 0;
    for (unsigned gpu = 0; gpu < module->homes->len; gpu++)
        g_hash_table_insert(module->homes->pdata[gpu], (gpointer)variable->name, home);
}

/* The compiler's own constants, such as strings, are named anew in each build of a file, and no
 * host code can name them. They stay in their code. */
static bool is_compilers_own(const ExportedVariable *variable) {
    return strpbrk(variable->name, ".$") && !g_str_has_prefix(variable->name, "_Z");
}

bool house_variables(Driver *driver, ProgramKernel *kernel, unsigned gpu, GError **error) {
    if (kernel->housed_on >> gpu & 1U)
        return true;
    kernel->housed_on |= UINT64_C(1) << gpu;
    Estate estate = {driver, kernel->module, kernel->exports, gpu};
    const GPtrArray *variables = kernel->exports->variables;
    for (unsigned i = 0; i < variables->len; i++)
        if (!is_compilers_own(variables->pdata[i]) &&
            !give_home(&estate, variables->pdata[i], error))
            return false;
    return true;
}

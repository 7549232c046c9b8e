/* Gives buffers and variables their arrays and addresses. */
#include "traces/isa/ptx/lower/lowering.h"

#include "traces/isa/arrays.h"

#include <inttypes.h>

enum { GLOBAL_ALIGNMENT = 256, LEAST_ALIGNMENT = 16 };

static Array *add_in_window(Lowering *lowering, Space space, const char *name, uint64_t bytes,
                            unsigned alignment) {
    uint64_t *used = &lowering->program->space_bytes[space],
             base = round_up(*used, MAX(alignment, 1));
    *used = base + bytes;
    if (space != SPACE_SHARED && *used > WINDOW_BYTES) /* shared memory has the GPU's own limit */
        lowering_fail(lowering, "brings local or constant memory past %d MiB", WINDOW_BYTES >> 20);
    return program_add_array(lowering->program,
                             (Array){.space = space,
                                     .base = base,
                                     .length = bytes,
                                     .element_bytes = 1,
                                     .address = window_of(space) + base},
                             name);
}

uint64_t add_local_array(Lowering *lowering, const char *name, uint64_t bytes) {
    return add_in_window(lowering, SPACE_LOCAL, name, bytes, LEAST_ALIGNMENT)->address;
}

uint64_t add_hidden_shared_array(Lowering *lowering, const char *name, uint64_t bytes) {
    Array array = {.space = SPACE_SHARED,
                   .length = bytes,
                   .element_bytes = 1,
                   .address =
                       SHARED_WINDOW - GLOBAL_ALIGNMENT * (1 + lowering->program->arrays->len)};
    return program_add_array(lowering->program, array, name)->address;
}

/* It depends on the module alone, so that each launch finds what the last one left. */
static uint64_t global_address(const PtxModule *module, const PtxVariable *variable) {
    uint64_t address = BUFFER_ADDRESS_END;
    for (unsigned i = 0; i < module->variables->len && module->variables->pdata[i] != variable;
         i++) {
        const PtxVariable *before = module->variables->pdata[i];
        if (before->space == PTX_GLOBAL)
            address += round_up(before->bytes + 1, GLOBAL_ALIGNMENT);
    }
    return address;
}

static const SymbolFill *fill_of(const Lowering *lowering, const PtxVariable *variable) {
    GHashTable *symbols = lowering->launch->bound.symbols;
    return symbols ? g_hash_table_lookup(symbols, variable->name) : NULL;
}

static const uint8_t *initial_bytes(Lowering *lowering, const PtxVariable *variable) {
    const SymbolFill *given = fill_of(lowering, variable);
    GBytes *bytes = given ? given->bytes : variable->initial;
    if (!bytes || variable->bytes == 0)
        return NULL;
    uint8_t *copy = program_take(lowering->program, variable->bytes);
    if (g_bytes_get_size(bytes) > 0)
        memcpy(copy, g_bytes_get_data(bytes, NULL), MIN(variable->bytes, g_bytes_get_size(bytes)));
    for (unsigned i = 0; !given && variable->relocations && i < variable->relocations->len; i++) {
        const PtxRelocation *pointer = &g_array_index(variable->relocations, PtxRelocation, i);
        uint64_t address =
            pointer->target
                ? address_of_variable(lowering, pointer->target) + (uint64_t)pointer->addend
                : address_of_function(lowering->launch->module, pointer->function);
        memcpy(copy + pointer->offset, &address,
               MIN(sizeof address, variable->bytes - pointer->offset));
    }
    return copy;
}

/* Constant memory has addresses of its own, and is read as it was when the launch began. */
static uint64_t place_at_home(Lowering *lowering, const PtxVariable *variable, const Buffer *home) {
    if (variable->space == PTX_GLOBAL)
        return array_of_buffer(lowering->program, home)->address;
    Array *array =
        add_in_window(lowering, SPACE_CONSTANT, home->name, variable->bytes, variable->alignment);
    array->buffer = home;
    array->initial = buffer_contents(home).bytes;
    return array->address;
}

static uint64_t place_variable(Lowering *lowering, const PtxVariable *variable, GHashTable *table) {
    static const Space SPACES[] = {
        [PTX_SHARED] = SPACE_SHARED, [PTX_LOCAL] = SPACE_LOCAL, [PTX_CONST] = SPACE_CONSTANT};
    const Buffer *home = home_of(&lowering->launch->bound, variable->name);
    if (home && (variable->space == PTX_GLOBAL || variable->space == PTX_CONST)) {
        uint64_t address = place_at_home(lowering, variable, home);
        g_hash_table_insert(table, (gpointer)variable, GSIZE_TO_POINTER(address));
        return address;
    }
    g_autofree char *name = variable->space == PTX_LOCAL
                                ? g_strdup("its local arrays")
                                : variable_name_in_messages(variable->name);
    unsigned index = lowering->program->arrays->len;
    if (variable->space == PTX_GLOBAL) {
        const SymbolFill *given = fill_of(lowering, variable);
        uint64_t address = global_address(lowering->launch->module, variable);
        program_add_array(lowering->program,
                          (Array){.base = address,
                                  .length = variable->bytes,
                                  .element_bytes = 1,
                                  .address = address,
                                  .variable = given ? given->fill : variable},
                          name);
        lowering->program->space_bytes[SPACE_GLOBAL] += variable->bytes;
    } else {
        add_in_window(lowering, SPACES[variable->space], name, variable->bytes,
                      variable->alignment);
    }
    uint64_t address = program_array(lowering->program, index)->address;
    g_hash_table_insert(table, (gpointer)variable, GSIZE_TO_POINTER(address));
    const uint8_t *initial = initial_bytes(lowering, variable);
    program_array(lowering->program, index)->initial = initial;
    return address;
}

uint64_t address_of_variable(Lowering *lowering, const PtxVariable *variable) {
    const Frame *frame = lowering->frame;
    if (variable->space == PTX_PARAM)
        return !frame->caller && g_ptr_array_find(frame->function->parameters, variable, NULL)
                   ? lowering->parameters_address + variable->offset
                   : address_of_passed(lowering, variable);
    if (variable->space == PTX_SHARED && variable->bytes == 0)
        return lowering->dynamic_shared_address;
    if (variable->space == PTX_GENERIC) {
        refuse_instruction(lowering);
        return 0;
    }
    GHashTable *table = variable->space == PTX_LOCAL ? frame->locals : lowering->addresses;
    uint64_t address = GPOINTER_TO_SIZE(g_hash_table_lookup(table, variable));
    return address ? address : place_variable(lowering, variable, table);
}

static void note_variables(GHashTable *used, const PtxOperand *operands, unsigned count) {
    for (const PtxOperand *operand = operands; operand < operands + count; operand++) {
        if (operand->kind == OPERAND_VARIABLE)
            g_hash_table_add(used, (gpointer)operand->variable);
        if (operand->kind >= OPERAND_ADDRESS && operand->count)
            note_variables(used, operand->items, operand->count);
    }
}

static void note_instruction(void *used, const PtxInstruction *instruction) {
    if (instruction->operand_count)
        note_variables(used, instruction->operands, instruction->operand_count);
}

/* Static variables lie in the order of their declarations, and dynamic memory after them. */
static void place_shared(Lowering *lowering) {
    const PtxLaunch *launch = lowering->launch;
    g_autoptr(GHashTable) used = g_hash_table_new(NULL, NULL);
    visit_reached(launch->module, launch->kernel, note_instruction, used);
    unsigned alignment = 1;
    for (unsigned i = 0; i < launch->module->variables->len; i++) {
        const PtxVariable *variable = launch->module->variables->pdata[i];
        if (variable->space != PTX_SHARED || !g_hash_table_contains(used, variable))
            continue;
        if (variable->bytes)
            address_of_variable(lowering, variable);
        else
            alignment = MAX(alignment, MAX(variable->alignment, LEAST_ALIGNMENT));
    }
    uint64_t bytes = launch->bound.dynamic_shared_bytes;
    if (alignment > 1 && bytes == 0 && !launch->bound.homes) /* a program may mean that */
        lowering_fail(lowering, "%s uses dynamic shared memory; give its bytes with --shared",
                      launch->bound.name);
    lowering->dynamic_shared_address =
        add_in_window(lowering, SPACE_SHARED, "dynamic shared memory", bytes, alignment)->address;
}

void place_arrays(Lowering *lowering) {
    const PtxLaunch *launch = lowering->launch;
    size_t size = 0;
    const uint8_t *given =
        launch->bound.parameters ? g_bytes_get_data(launch->bound.parameters, &size) : NULL;
    Array *parameters = add_in_window(lowering, SPACE_CONSTANT, "its parameters", size, 1);
    parameters->initial = given;
    lowering->parameters_address = parameters->address;
    add_buffer_arrays(lowering->program, &launch->bound);
    place_shared(lowering);
}

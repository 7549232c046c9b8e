/* Gives variables their arrays, and symbols their addresses. */
#include "traces/isa/amdgcn/lower/lowering.h"

#include "traces/isa/arrays.h"

enum { CACHE_LINE_BYTES = 64 };

/* Scalar loads are widened, and may read past the last argument. */
Node *add_constant_array(Lowering *lowering, const char *name, const void *bytes, size_t size) {
    Program *program = lowering->program;
    uint64_t base = program->space_bytes[SPACE_CONSTANT];
    uint64_t length = round_up(size, CACHE_LINE_BYTES) + CACHE_LINE_BYTES;
    program->space_bytes[SPACE_CONSTANT] += length;
    program_add_array(program,
                      (Array){.space = SPACE_CONSTANT,
                              .address = CONSTANT_WINDOW + base,
                              .base = base,
                              .length = length,
                              .element_bytes = 1,
                              .initial = memcpy(program_take(program, length), bytes, size)},
                      name);
    g_hash_table_add(lowering->unchanging, GSIZE_TO_POINTER(CONSTANT_WINDOW + base));
    return address_node(lowering->graph, CONSTANT_WINDOW + base);
}

uint64_t amd_function_address(const AmdModule *module, const AmdFunction *function) {
    unsigned index = 0;
    g_ptr_array_find(module->functions, function, &index);
    return FIRST_FUNCTION + (uint64_t)index * FUNCTION_SPACING;
}

static uint64_t address_of(Lowering *lowering, const char *name);

static const uint8_t *initial_bytes(Lowering *lowering, const AmdVariable *variable,
                                    const SymbolFill *given, uint64_t length) {
    GBytes *bytes = given ? given->bytes : variable->initial;
    if (!bytes || variable->bytes == 0)
        return NULL;
    uint8_t *copy = program_take(lowering->program, length);
    memcpy(copy, g_bytes_get_data(bytes, NULL), MIN(variable->bytes, g_bytes_get_size(bytes)));
    for (unsigned i = 0; !given && i < variable->relocations->len; i++) {
        const AmdRelocation *pointer = &g_array_index(variable->relocations, AmdRelocation, i);
        uint64_t address = address_of(lowering, pointer->target) + (uint64_t)pointer->addend;
        memcpy(copy + pointer->offset, &address, sizeof address);
    }
    return copy;
}

/* __constant__ memory is global memory too. Scalar loads read whole words of it. */
static uint64_t place_variable(Lowering *lowering, const AmdVariable *variable) {
    Program *program = lowering->program;
    GHashTable *symbols = lowering->launch->symbols;
    const SymbolFill *given = symbols ? g_hash_table_lookup(symbols, variable->name) : NULL;
    uint64_t address = BUFFER_ADDRESS_END + variable->offset;
    uint64_t length = round_up(variable->bytes, WORD_BYTES);
    g_autofree char *name = variable_name_in_messages(variable->name);
    unsigned index = program->arrays->len;
    program_add_array(program,
                      (Array){.address = address,
                              .base = address,
                              .length = length,
                              .element_bytes = 1,
                              .variable = given ? given->fill : variable},
                      name);
    program->space_bytes[SPACE_GLOBAL] += variable->bytes;
    g_hash_table_insert(lowering->addresses, (gpointer)variable->name, GSIZE_TO_POINTER(address));
    if (variable->is_constant)
        g_hash_table_add(lowering->unchanging, GSIZE_TO_POINTER(address));
    const uint8_t *initial = initial_bytes(lowering, variable, given, length);
    program_array(program, index)->initial = initial;
    return address;
}

static uint64_t place_at_home(Lowering *lowering, const AmdVariable *variable, const Buffer *home) {
    Array *array = array_of_buffer(lowering->program, home);
    g_hash_table_insert(lowering->addresses, (gpointer)variable->name,
                        GSIZE_TO_POINTER(home->address));
    if (variable->is_constant) {
        array->initial = buffer_contents(home).bytes;
        g_hash_table_add(lowering->unchanging, GSIZE_TO_POINTER(home->address));
    }
    return home->address;
}

/* 0 where the file does not define it. */
static uint64_t address_of(Lowering *lowering, const char *name) {
    uint64_t address = GPOINTER_TO_SIZE(g_hash_table_lookup(lowering->addresses, name));
    if (address)
        return address;
    const AmdFunction *function = amd_function_named(lowering->module, name);
    if (function)
        return amd_function_address(lowering->module, function);
    const AmdVariable *variable = amd_variable_named(lowering->module, name);
    if (!variable)
        return 0;
    const Buffer *home = home_of(lowering->launch, name);
    return home ? place_at_home(lowering, variable, home) : place_variable(lowering, variable);
}

static Node *table_entry(Lowering *lowering, uint64_t address) {
    const Program *program = lowering->program;
    for (const Array *array = program_array(program, 0);
         array < program_array(program, program->arrays->len); array++)
        if (array->space == SPACE_CONSTANT && memcmp(array->initial, &address, sizeof address) == 0)
            return address_node(lowering->graph, array->address);
    return add_constant_array(lowering, "its table of addresses", &address, sizeof address);
}

Node *symbol_address(Lowering *lowering, const AmdOperand *symbol) {
    Graph *graph = lowering->graph;
    uint64_t address = address_of(lowering, symbol->name);
    if (!address) {
        g_autofree char *name = variable_name_in_messages(symbol->name);
        lowering_fail(lowering,
                      "needs %s, which the file does not define; define it there, or give the "
                      "whole program's files to 'warpsim exec'",
                      name);
    }
    if (symbol->is_in_table)
        return table_entry(lowering, address);
    if (address < FIRST_BUFFER_ADDRESS)
        return number(graph, (int64_t)address);
    return sum(graph, address_node(graph, address), number(graph, symbol->value));
}

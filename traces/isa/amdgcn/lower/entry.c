/* What the runtime and the hardware give a wave before its first instruction. See "Initial Kernel
 * Execution State" in LLVM's AMDGPUUsage. */
#include "traces/isa/amdgcn/lower/accesses.h"

#include "traces/isa/arrays.h"

enum { AXES = 3, THREAD_INDEX_BITS = 10, DYNAMIC_STACK_BYTES = 32 << 10 };

static uint64_t hidden_value(const Lowering *lowering, const char *kind) {
    const BoundLaunch *launch = lowering->launch;
    unsigned axis = (unsigned)(kind[strlen(kind) - 1] - 'x');
    if (g_str_has_prefix(kind, "hidden_block_count_"))
        return dim3_along(launch->grid, axis);
    if (g_str_has_prefix(kind, "hidden_group_size_"))
        return dim3_along(launch->block, axis);
    if (g_str_equal(kind, "hidden_grid_dims"))
        return AXES;
    return g_str_equal(kind, "hidden_dynamic_lds_size") ? launch->dynamic_shared_bytes : 0;
}

static Node *add_arguments(Lowering *lowering) {
    const AmdFunction *kernel = lowering->kernel;
    const BoundLaunch *launch = lowering->launch;
    g_autofree uint8_t *bytes = g_malloc0(kernel->argument_bytes + 1);
    size_t size = launch->parameters ? g_bytes_get_size(launch->parameters) : 0;
    if (size)
        memcpy(bytes, g_bytes_get_data(launch->parameters, NULL),
               MIN(size, kernel->argument_bytes));
    for (unsigned i = 0; i < kernel->arguments->len; i++) {
        const AmdArgument *argument = &g_array_index(kernel->arguments, AmdArgument, i);
        if (!g_str_has_prefix(argument->kind, "hidden_"))
            continue;
        uint64_t value = hidden_value(lowering, argument->kind);
        memcpy(bytes + argument->offset, &value, MIN(argument->bytes, sizeof value));
        /* A program may mean a size of 0. */
        if (!value && !launch->homes && g_str_equal(argument->kind, "hidden_dynamic_lds_size"))
            lowering_fail(lowering, "%s uses dynamic shared memory; give its bytes with --shared",
                          launch->name);
    }
    return add_constant_array(lowering, "its parameters", bytes, kernel->argument_bytes);
}

/* The start of HSA's dispatch packet, whose grid counts threads. */
static Node *add_dispatch_packet(Lowering *lowering) {
    const BoundLaunch *launch = lowering->launch;
    struct {
        uint16_t header, axes, block[AXES], reserved;
        uint32_t threads[AXES], scratch_bytes, shared_bytes;
    } packet = {.axes = AXES,
                .scratch_bytes = (uint32_t)lowering->kernel->scratch_bytes,
                .shared_bytes = (uint32_t)lowering->program->space_bytes[SPACE_SHARED]};
    for (unsigned axis = 0; axis < AXES; axis++) {
        packet.block[axis] = (uint16_t)dim3_along(launch->block, axis);
        packet.threads[axis] = (uint32_t)(dim3_along(launch->grid, axis) * packet.block[axis]);
    }
    return add_constant_array(lowering, "its dispatch packet", &packet, sizeof packet);
}

static void add_own_memory(Lowering *lowering, Space space, uint64_t bytes) {
    bool is_shared = space == SPACE_SHARED;
    lowering->program->space_bytes[space] = bytes;
    program_add_array(lowering->program,
                      (Array){.space = space,
                              .address = is_shared ? SHARED_APERTURE : PRIVATE_APERTURE,
                              .length = bytes,
                              .element_bytes = 1},
                      is_shared ? "its shared memory" : "its local arrays");
}

static bool asks_for(const Lowering *lowering, const char *name) {
    return amd_descriptor(lowering->kernel, name, 0);
}

static void give_pair(Lowering *lowering, unsigned *next, Node *value) {
    lowering->cells[(*next)++] = low_word(lowering->graph, value);
    lowering->cells[(*next)++] = high_word(lowering->graph, value);
}

/* Returns how many they are. */
static unsigned give_user_registers(Lowering *lowering, Node *arguments) {
    enum { MOST_USER_REGISTERS = 32 };
    Graph *graph = lowering->graph;
    unsigned next = 0;
    if (asks_for(lowering, "user_sgpr_private_segment_buffer")) {
        give_pair(lowering, &next, address_node(graph, PRIVATE_APERTURE));
        give_pair(lowering, &next, number(graph, (int64_t)ADDS_LANE << 32U | UINT32_MAX));
    }
    if (asks_for(lowering, "user_sgpr_dispatch_ptr"))
        give_pair(lowering, &next, add_dispatch_packet(lowering));
    next += 2 * asks_for(lowering, "user_sgpr_queue_ptr");
    if (asks_for(lowering, "user_sgpr_kernarg_segment_ptr"))
        give_pair(lowering, &next, arguments);
    next += 2 * asks_for(lowering, "user_sgpr_dispatch_id");
    next += 2 * asks_for(lowering, "user_sgpr_flat_scratch_init");
    next += asks_for(lowering, "user_sgpr_private_segment_size");
    int64_t first = amd_descriptor(lowering->kernel, "user_sgpr_kernarg_preload_offset", 0);
    int64_t count = amd_descriptor(lowering->kernel, "user_sgpr_kernarg_preload_length", 0);
    for (int64_t i = 0; i < count && next < MOST_USER_REGISTERS; i++) {
        Node *word = unchanging_element(
            lowering, (uint64_t)multiply_add(first + i, WORD_BYTES, arguments->value), WORD_BYTES,
            true);
        lowering->cells[next++] = word ? word : number(graph, 0);
    }
    return (unsigned)MIN((uint64_t)amd_descriptor(lowering->kernel, "user_sgpr_count", next),
                         MOST_USER_REGISTERS);
}

static Node *packed(Graph *graph, Node *low, Node *high, unsigned low_bit_count) {
    return low_word(graph,
                    sum(graph, low, with_number(graph, CODE_SHIFT_LEFT, high, low_bit_count)));
}

/* RDNA 4 has the block's and the wave's number in registers of the trap handler. */
static void give_trap_registers(Lowering *lowering, Node *const *block, Node *const *thread) {
    enum { BLOCK_YZ = TTMP + 7, WAVE = TTMP + 8, BLOCK_X = TTMP + 9, WAVE_BIT = 25 };
    Graph *graph = lowering->graph;
    Node *index = number(graph, 0);
    for (unsigned axis = AXES; axis-- > 0;)
        index = simplified(graph, CODE_MULTIPLY_ADD, 0, index,
                           number(graph, (int64_t)dim3_along(lowering->launch->block, axis)),
                           thread[axis]);
    Node *wave = with_number(graph, CODE_SHIFT_RIGHT, index, lowest_bit(graph->wave_width));
    lowering->cells[BLOCK_X] = block[0];
    lowering->cells[BLOCK_YZ] = packed(graph, block[1], block[2], 16);
    lowering->cells[WAVE] = packed(graph, number(graph, 0), wave, WAVE_BIT);
}

static void give_indices(Lowering *lowering, unsigned next) {
    Graph *graph = lowering->graph;
    Node *block[AXES], *thread[AXES];
    for (unsigned axis = 0; axis < AXES; axis++) {
        block[axis] =
            index_node(graph, CODE_BLOCK_INDEX, axis, dim3_along(lowering->launch->grid, axis));
        thread[axis] =
            index_node(graph, CODE_THREAD_INDEX, axis, dim3_along(lowering->launch->block, axis));
        g_autofree char *key = g_strdup_printf("system_sgpr_workgroup_id_%c", 'x' + axis);
        if (amd_descriptor(lowering->kernel, key, axis == 0))
            lowering->cells[next++] = block[axis];
    }
    if (lowering->module->generation >= 12)
        give_trap_registers(lowering, block, thread);
    /* CDNA 2 and RDNA 3 began to pack a thread's indices into one register. */
    bool is_packed =
        lowering->module->generation >= 11 || amd_descriptor(lowering->kernel, "accum_offset", 0);
    int64_t last_axis = amd_descriptor(lowering->kernel, "system_vgpr_workitem_id", 0);
    for (unsigned axis = 0; axis < AXES && axis <= last_axis; axis++) {
        Node **cell = &lowering->cells[FIRST_VECTOR + (is_packed ? 0 : axis)];
        *cell = packed(graph, *cell, thread[axis], is_packed ? axis * THREAD_INDEX_BITS : 0);
    }
}

void enter_kernel(Lowering *lowering) {
    const AmdFunction *kernel = lowering->kernel;
    Graph *graph = lowering->graph;
    Node *arguments = add_arguments(lowering);
    add_buffer_arrays(lowering->program, lowering->launch);
    add_own_memory(lowering, SPACE_SHARED,
                   kernel->shared_bytes + lowering->launch->dynamic_shared_bytes);
    add_own_memory(lowering, SPACE_LOCAL,
                   kernel->scratch_bytes +
                       (amd_descriptor(kernel, "uses_dynamic_stack", 0) ? DYNAMIC_STACK_BYTES : 0));
    lowering->block = add_block(graph, NULL, 0, 0, false);
    for (unsigned cell = 0; cell < lowering->cell_count; cell++)
        lowering->cells[cell] = number(graph, cell == EXEC || cell == EXEC + 1 ? -1 : 0);
    give_indices(lowering, give_user_registers(lowering, arguments));
}

/* Special registers. The shape of the launch is known, so most are constants. */
#include "traces/isa/ptx/lower/lowering.h"

static Operand index_along(Lowering *lowering, Opcode code, unsigned axis) {
    Step step = make_pure_step(code, lowering->site, temporary(lowering, 32),
                               constant(lowering, axis), NEVER_HOLDS, NEVER_HOLDS);
    emit(lowering, timed_as(step, code == CODE_BLOCK_INDEX ? OP_UNIFORM : OP_INTEGER));
    return step.results[0];
}

static Operand with_constant(Lowering *lowering, Opcode code, Operand value, uint64_t other) {
    return emit_free(lowering, code, value, constant(lowering, (int64_t)other), NEVER_HOLDS);
}

static uint64_t along(Dim3 size, unsigned axis) {
    return (uint64_t[]){size.x, size.y, size.z}[axis];
}

static Operand linear_index(Lowering *lowering, Opcode code, Dim3 size) {
    Operand index = NEVER_HOLDS;
    for (unsigned axis = 3; axis-- > 0;)
        if (along(size, axis) > 1)
            index = emit_free(lowering, CODE_MULTIPLY_ADD, index,
                              constant(lowering, (int64_t)along(size, axis)),
                              index_along(lowering, code, axis));
    return index;
}

/* Like a parameter, it is only folded in once loops are unrolled: ptxas does not know the stride
 * of a grid-stride loop. */
static Operand launch_size(Lowering *lowering, uint64_t size, bool is_stated) {
    Operand value = constant(lowering, (int64_t)size);
    if (is_stated)
        return value;
    Step step = make_pure_step(CODE_CUSTOM, lowering->site, temporary(lowering, 32), value,
                               NEVER_HOLDS, NEVER_HOLDS);
    step.role = ROLE_LAUNCH_SIZE;
    emit(lowering, step);
    return step.results[0];
}

/* Clusters lie along x. False where the name is of none of these. */
static bool read_coordinate(Lowering *lowering, const char *name, unsigned axis, Operand *value) {
    const PtxLaunch *launch = lowering->launch;
    uint64_t cluster = axis == 0 ? MAX(launch->bound.cluster_blocks, 1) : 1;
    if (g_str_equal(name, "%tid"))
        *value = index_along(lowering, CODE_THREAD_INDEX, axis);
    else if (g_str_equal(name, "%ctaid"))
        *value = index_along(lowering, CODE_BLOCK_INDEX, axis);
    else if (g_str_equal(name, "%ntid"))
        *value = launch_size(lowering, along(launch->bound.block, axis),
                             lowering->launch->kernel->required_threads[0] > 0);
    else if (g_str_equal(name, "%nctaid"))
        *value = launch_size(lowering, along(launch->bound.grid, axis), false);
    else if (g_str_equal(name, "%clusterid"))
        *value = with_constant(lowering, CODE_DIVIDE, index_along(lowering, CODE_BLOCK_INDEX, axis),
                               cluster);
    else if (g_str_equal(name, "%nclusterid"))
        *value = constant(lowering, (int64_t)(along(launch->bound.grid, axis) / cluster));
    else if (g_str_equal(name, "%cluster_ctaid") || g_str_equal(name, "%cluster_ctarank"))
        *value = with_constant(lowering, CODE_REMAINDER,
                               index_along(lowering, CODE_BLOCK_INDEX, axis), cluster);
    else if (g_str_equal(name, "%cluster_nctaid") || g_str_equal(name, "%cluster_nctarank"))
        *value = constant(lowering, (int64_t)cluster);
    else
        return false;
    return true;
}

static bool read_size(Lowering *lowering, const char *name, Operand *value) {
    uint64_t reserved = lowering->gpu->shared.reserved_bytes;
    const struct {
        const char *name;
        uint64_t value;
    } sizes[] = {{"WARP_SZ", PTX_WARP},
                 {"%nsmid", lowering->gpu->sm.count},
                 {"%nwarpid", lowering->gpu->sm.max_threads / PTX_WARP},
                 {"%gridid", 0},
                 {"%current_graph_exec", 0},
                 {"%*_hi", 0}, /* of clocks */
                 {"%*.w", 0},
                 {"%*.a", 0},
                 {"%pm*", 0}, /* nothing has set these counters to count */
                 {"%envreg*", 0},
                 {"%reserved_smem_offset_end", reserved},
                 {"%reserved_smem_offset_cap", reserved},
                 {"%reserved_smem_offset_*", 0},
                 {"%aggr_smem_size", lowering->program->space_bytes[SPACE_SHARED] + reserved},
                 {"%is_explicit_cluster", lowering->launch->bound.cluster_blocks > 0},
                 {"%dynamic_smem_size", lowering->launch->bound.dynamic_shared_bytes},
                 {"%total_smem_size", lowering->program->space_bytes[SPACE_SHARED]}};
    for (size_t i = 0; i < G_N_ELEMENTS(sizes); i++) {
        if (g_pattern_match_simple(sizes[i].name, name)) {
            *value = constant(lowering, (int64_t)sizes[i].value);
            return true;
        }
    }
    return false;
}

/* Each mask is a multiple of the lane's own bit, plus a constant. */
static bool read_lane(Lowering *lowering, const char *name, Operand *value) {
    static const struct {
        const char *name;
        int64_t factor, addend;
    } MASKS[] = {{"%lanemask_eq", 1, 0},
                 {"%lanemask_lt", 1, -1},
                 {"%lanemask_le", 2, -1},
                 {"%lanemask_ge", -1, 0},
                 {"%lanemask_gt", -2, 0}};
    if (!g_str_has_prefix(name, "%lane") && !g_str_equal(name, "%wave_lane"))
        return false;
    *value = index_along(lowering, CODE_THREAD_INDEX, LANE_AXIS);
    if (g_str_equal(name, "%wave_lane"))
        return true;
    *value = with_constant(lowering, CODE_AND, *value, PTX_WARP - 1);
    for (size_t i = 0; i < G_N_ELEMENTS(MASKS); i++) {
        if (g_str_equal(name, MASKS[i].name)) {
            Operand bit = emit_free(lowering, CODE_SHIFT_LEFT, ALWAYS_HOLDS, *value, NEVER_HOLDS);
            *value = emit_wrapped(lowering,
                                  emit_free(lowering, CODE_MULTIPLY_ADD, bit,
                                            constant(lowering, MASKS[i].factor),
                                            constant(lowering, MASKS[i].addend)),
                                  32);
            return true;
        }
    }
    return g_str_equal(name, "%laneid");
}

static Operand read_clock(Lowering *lowering, bool counts_nanoseconds) {
    Step step = timed_step(lowering, CODE_SHUFFLE, OP_INTEGER);
    step.action = run_clock;
    step.reads_clock = true;
    double *ticks_per_cycle = program_take(lowering->program, sizeof(double));
    *ticks_per_cycle = counts_nanoseconds ? 1000 / lowering->gpu->sm.clock_mhz : 1;
    step.detail = ticks_per_cycle;
    add_result(&step, temporary(lowering, 64));
    emit(lowering, step);
    return step.results[0];
}

/* In a cooperative launch, NVIDIA's driver puts the address of two words in %envreg1 and %envreg2,
 * the high half first. Its grid.sync() counts in the second. */
static Operand read_grid_workspace(Lowering *lowering, bool is_high) {
    enum { ADDRESS = 0x28000000, BYTES = 8 };
    if (array_holding(lowering->program, ADDRESS) < 0)
        program_add_array(
            lowering->program,
            (Array){.address = ADDRESS, .base = ADDRESS, .length = BYTES, .element_bytes = 1},
            "the count of grid.sync()");
    return constant(lowering, is_high ? 0 : ADDRESS);
}

Operand special_register(Lowering *lowering, const char *name) {
    const PtxLaunch *launch = lowering->launch;
    const char *dot = strchr(name, '.');
    g_autofree char *stem = g_strndup(name, strcspn(name, "."));
    static const char AXES[] = "xyzwrgba";
    unsigned axis = dot ? (unsigned)strcspn(AXES, dot + 1) % 4 : 0;
    Operand value = NEVER_HOLDS;
    if (g_str_equal(name, "%envreg1") || g_str_equal(name, "%envreg2"))
        return read_grid_workspace(lowering, g_str_equal(name, "%envreg1"));
    if ((axis < 3 && read_coordinate(lowering, stem, axis, &value)) ||
        read_size(lowering, name, &value) || read_lane(lowering, name, &value))
        return value;
    if (g_str_equal(name, "%warpid"))
        return with_constant(lowering, CODE_DIVIDE,
                             linear_index(lowering, CODE_THREAD_INDEX, launch->bound.block),
                             PTX_WARP);
    if (g_str_equal(name, "%smid")) /* as if blocks were dealt out in turn */
        return with_constant(lowering, CODE_REMAINDER,
                             linear_index(lowering, CODE_BLOCK_INDEX, launch->bound.grid),
                             lowering->gpu->sm.count);
    if (g_str_has_prefix(name, "%clock") || g_str_has_prefix(name, "%globaltimer"))
        return read_clock(lowering, g_str_has_prefix(name, "%globaltimer"));
    lowering_fail(lowering, "reads %s, which is not supported", name);
    return value;
}

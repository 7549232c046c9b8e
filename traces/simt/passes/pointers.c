/* Knowing its array lets an access name it when out of bounds, and spares the executor the stores
 * that no load steers by. Arrays that one access may reach are treated as one. */
#include "traces/simt/passes/passes.h"

typedef struct {
    Program *program;
    ArraySet *origins; /* for each register, those whose addresses it is made from */
    bool *is_loaded;   /* it may be a pointer that was read from memory */
    ArraySet in_space[SPACE_CONSTANT + 1], anywhere; /* those that an access can reach */
} Tracing;

static ArraySet origins_of(const Tracing *tracing, Operand operand) {
    if (operand >= 0)
        return tracing->origins[operand];
    int array = array_holding(tracing->program, (uint64_t)program_value(tracing->program, operand));
    return array < 0 ? 0 : only_array((unsigned)array);
}

static bool passes_pointers(const Step *step) {
    bool compares = step->code >= CODE_LESS && step->code <= CODE_NOT_EQUAL;
    return !compares && (is_pure(step) || (step->code == CODE_SHUFFLE && !step->is_costly));
}

static bool spread_origins(Tracing *tracing, const Step *step) {
    ArraySet origins = 0;
    for (unsigned k = 0; passes_pointers(step) && k + step->wait_count < step->operand_count; k++)
        origins |= origins_of(tracing, step->operands[k]);
    bool grew = false;
    for (unsigned k = 0; k < step->result_count; k++) {
        grew |= (origins & ~tracing->origins[step->results[k]]) != 0;
        tracing->origins[step->results[k]] |= origins;
    }
    return grew;
}

static bool is_loaded(const Tracing *tracing, Operand operand) {
    return operand >= 0 && tracing->is_loaded[operand];
}

/* What is scaled, or added to a known pointer, is an index. */
static bool gives_loaded_pointer(const Tracing *tracing, const Step *step) {
    Operand a = step->operands[0], b = step->operands[1], c = step->operands[2];
    if (step_is_memory(step))
        return ((const AccessDetail *)step->detail)->element_bytes == sizeof(uint64_t);
    if (step->role == ROLE_JOINED_HALVES)
        return !origins_of(tracing, a);
    if (step->code == CODE_MULTIPLY_ADD)
        return (is_loaded(tracing, a) && b == ALWAYS_HOLDS && !origins_of(tracing, c)) ||
               (is_loaded(tracing, c) && !origins_of(tracing, a));
    return passes_pointers(step) && !step->wrap_bits &&
           (is_loaded(tracing, a) || is_loaded(tracing, b) || is_loaded(tracing, c));
}

static bool spread_loaded(Tracing *tracing, const Step *step) {
    bool grew = false;
    for (unsigned k = 0; k < step->result_count && gives_loaded_pointer(tracing, step); k++) {
        grew |= !tracing->is_loaded[step->results[k]];
        tracing->is_loaded[step->results[k]] = true;
    }
    return grew;
}

static void spread(Tracing *tracing, bool (*through)(Tracing *, const Step *)) {
    for (bool grew = true; grew;) {
        grew = false;
        FOR_EACH_STEP (step, tracing->program)
            grew |= through(tracing, step);
    }
}

static void find_reachable_arrays(Tracing *tracing) {
    for (unsigned i = 0; i < tracing->program->arrays->len; i++) {
        const Array *array = program_array(tracing->program, i);
        if (!array->is_out_of_reach) {
            tracing->in_space[array->space] |= only_array(i);
            tracing->anywhere |= only_array(i);
        }
    }
}

static ArraySet reach_among(const Tracing *tracing, Operand pointer, Space space,
                            ArraySet possible) {
    ArraySet known = origins_of(tracing, pointer) & possible;
    if (known && !is_loaded(tracing, pointer))
        return known;
    tracing->program->follows_pointers |= space == SPACE_GLOBAL;
    return possible;
}

static ArraySet reach_of(const Tracing *tracing, const Step *step) {
    const AccessDetail *detail = step->detail;
    ArraySet possible = detail->is_generic ? tracing->anywhere : tracing->in_space[detail->space];
    if (tracing->program->is_machine_code && detail->space == SPACE_GLOBAL) /* its arguments too */
        possible |= tracing->in_space[SPACE_CONSTANT];
    return reach_among(tracing, step->operands[POINTER],
                       detail->is_generic ? SPACE_GLOBAL : detail->space, possible);
}

/* A copy names each array that it may reach, so it makes no family of them. */
static void trace_side(const Tracing *tracing, const Step *step, CopySide *side) {
    if (!side->is_traced)
        return;
    ArraySet possible = tracing->in_space[side->space];
    Operand pointer = side->pointer ? step->operands[side->pointer] : NEVER_HOLDS;
    side->arrays |= reach_among(tracing, pointer, side->space, possible);
}

/* The member that stands for them all lies in the slowest space. */
static void assign_array(Program *program, Step *step, ArraySet family) {
    unsigned members = 0;
    for (unsigned i = 0; i < program->arrays->len; i++)
        if (family & only_array(i) &&
            (members++ == 0 ||
             program_array(program, i)->space < program_array(program, step->array)->space))
            step->array = i;
    for (unsigned i = 0; i < program->arrays->len; i++)
        if (family & only_array(i))
            program_array(program, i)->family = step->array;
    program_array(program, step->array)->stands_for_others |= members != 1;
}

static void assign_arrays(const Tracing *tracing) {
    ArraySet families[64] = {0};
    FOR_EACH_STEP (step, tracing->program) {
        ArraySet reach = step->pointer_bytes ? reach_of(tracing, step) : 0, family = reach;
        FOR_EACH_BIT (array, reach)
            family |= families[array];
        FOR_EACH_BIT (array, family)
            families[array] = family;
    }
    const Step *assigned[64] = {0}; /* an earlier access to each array's family */
    FOR_EACH_STEP (step, tracing->program) {
        if (!step->pointer_bytes)
            continue;
        ArraySet reach = reach_of(tracing, step);
        const Step *earlier = reach ? assigned[lowest_bit(reach)] : NULL;
        if (earlier)
            step->array = earlier->array;
        else
            assign_array(tracing->program, step, reach ? families[lowest_bit(reach)] : 0);
        if (reach)
            assigned[lowest_bit(reach)] = step;
        step->may_alias &= program_array(tracing->program, step->array)->space == SPACE_GLOBAL;
    }
}

/* Outside global memory an address has 32 bits, whatever PTX says. */
static void narrow_addresses(const Tracing *tracing) {
    Program *program = tracing->program;
    ArraySet global = tracing->in_space[SPACE_GLOBAL];
    FOR_EACH_STEP (step, program) {
        ArraySet origins = step->role == ROLE_SUM ? tracing->origins[step->results[0]] : 0;
        if (origins && !(origins & global)) {
            drop_waits(step);
            g_array_index(program->widths, uint8_t, (size_t)step->results[0]) = 1;
        }
    }
}

void trace_pointers(Program *program) {
    g_autofree ArraySet *origins = g_new0(ArraySet, program->widths->len);
    g_autofree bool *loaded = g_new0(bool, program->widths->len);
    Tracing tracing = {program, origins, .is_loaded = loaded};
    find_reachable_arrays(&tracing);
    spread(&tracing, spread_origins);
    spread(&tracing, spread_loaded);
    assign_arrays(&tracing);
    FOR_EACH_STEP (step, program) {
        trace_side(&tracing, step, &step->from);
        trace_side(&tracing, step, &step->to);
    }
    narrow_addresses(&tracing);
}

#include "traces/simt/passes/influences.h"

#include "traces/simt/passes/reach.h"
#include "traces/simt/passes/waits.h"

static Space space_of(const Program *program, const Step *step) {
    return program_array(program, step->array)->space;
}

static bool ends_loop(const Flow *flow, unsigned index) {
    const BasicBlock *block = &flow->blocks[flow->block_of_step[index]];
    return step_is_branch(program_step(flow->program, index)) && block->fall != NO_BLOCK &&
           block->taken != NO_BLOCK &&
           (block->taken < block->fall || flow->blocks[block->taken].depth < block->depth);
}

static void mark_place_in_global(const Step *bulk, bool *marked) {
    FOR_EACH_BIT (k, bulk->place_operands & low_bits(bulk->operand_count))
        if (bulk->operands[k] >= 0)
            marked[bulk->operands[k]] = true;
}

static bool has_far_pointer(const Program *program, const Step *step) {
    return step->pointer_bytes && step->operands[POINTER] >= 0 &&
           space_of(program, step) <= SPACE_LOCAL;
}

static void find_critical(const Flow *flow, Influences *influences) {
    const Program *program = flow->program;
    for (unsigned i = 0; i < program->steps->len; i++) {
        const Step *step = program_step(program, i);
        mark_place_in_global(step, influences->is_critical);
        bool is_retry = influences->is_retry[flow->block_of_step[i]];
        if (is_kept_store(step) || ends_loop(flow, i))
            mark_operands(step, is_retry ? influences->feeds_retry : influences->is_critical);
        if (has_far_pointer(program, step))
            influences->is_critical[step->operands[POINTER]] = true;
    }
    mark_sources(program, influences->is_critical);
    mark_sources(program, influences->feeds_retry);
}

/* Marks the loops that do nothing but retry a CAS. */
static void find_retries(const Flow *flow, const LowBits *low_bits, bool *is_retry) {
    for (unsigned head = 0; head < flow->block_count; head++) {
        if (flow->blocks[head].latch == NO_BLOCK)
            continue;
        g_autoptr(Loop) loop = loop_new(flow, low_bits, head);
        const Step *cas = retried_cas(flow, loop);
        for (unsigned i = loop->first; cas && i < loop->end; i++) {
            const Step *step = program_step(flow->program, i);
            if ((is_kept_store(step) && step != cas) ||
                flow->blocks[flow->block_of_step[i]].depth > flow->blocks[head].depth)
                cas = NULL;
        }
        for (unsigned b = head; cas && b <= loop->latch; b++)
            is_retry[b] = true;
    }
}

bool retries_steer(const Flow *flow, const Influences *influences, const bool *marked) {
    ArraySet written = 0, steering = 0;
    for (unsigned i = 0; i < flow->program->steps->len; i++) {
        const Step *step = program_step(flow->program, i);
        if (step_writes_memory(step) && influences->is_retry[flow->block_of_step[i]])
            written |= only_array(step->array);
        if (step_is_memory(step) && writes_marked(step, marked))
            steering |= only_array(step->array);
    }
    return written & steering;
}

Influences influences_new(const Flow *flow, const LowBits *low_bits) {
    const Program *program = flow->program;
    unsigned count = flow->register_count;
    Influences influences = {low_bits,
                             g_new0(bool, flow->block_count),
                             g_new0(bool, count),
                             g_new0(bool, count),
                             g_new0(bool, count),
                             g_new0(bool, count)};
    find_retries(flow, low_bits, influences.is_retry);
    find_critical(flow, &influences);
    if (retries_steer(flow, &influences, influences.is_critical)) {
        memset(influences.is_retry, 0, flow->block_count * sizeof(bool));
        memset(influences.feeds_retry, 0, count * sizeof(bool));
        find_critical(flow, &influences);
    }
    FOR_EACH_STEP (step, program) {
        if (step_is_memory(step))
            mark_results(step, influences.is_from_memory);
        if (step->code == CODE_BLOCK_INDEX)
            mark_results(step, influences.is_from_block);
    }
    mark_dependents(program, 0, program->steps->len, influences.is_from_memory);
    mark_dependents(program, 0, program->steps->len, influences.is_from_block);
    return influences;
}

void influences_clear(Influences *influences) {
    g_free(influences->is_retry);
    g_free(influences->is_critical);
    g_free(influences->feeds_retry);
    g_free(influences->is_from_memory);
    g_free(influences->is_from_block);
}

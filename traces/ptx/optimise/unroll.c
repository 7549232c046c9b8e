/* nvcc leaves it to ptxas to unroll a loop of a few known trips, as over the depth of a tile. Only
 * then do its accesses have neighbours to be joined with. */
#include "traces/ptx/optimise/edits.h"
#include "traces/ptx/optimise/inductions.h"
#include "traces/ptx/optimise/passes.h"

enum { MOST_UNROLLED_STEPS = 1024 };

/* `sums` stands at the loop's entry. 0 where the trips are not a constant. */
static uint64_t known_trips(const Sums *sums, const Loop *loop) {
    Sum distance = {.constant = loop->distance.constant};
    for (unsigned i = 0; i < loop->distance.count; i++) {
        Sum value = sum_of(sums, (Operand)loop->distance.terms[i].unknown);
        if (!sum_add(&distance, loop->distance.terms[i].coefficient, &value))
            return 0;
    }
    if (!loop->is_counted || distance.count || distance.constant < 0)
        return 0;
    return divide_up((uint64_t)distance.constant, (uint64_t)loop->closing) + 1;
}

static bool is_worth_unrolling(const Program *program, const Loop *loop, uint64_t trips) {
    for (unsigned i = loop->first; i < loop->end; i++)
        if (program_step(program, i)->role == ROLE_NO_UNROLL ||
            is_guarded(program_step(program, i)))
            return false;
    return trips > 0 && trips <= MOST_UNROLLED_STEPS / (loop->end - loop->first);
}

static Operand register_like(Program *program, Operand reg) {
    return program_add_register(program, program_width(program, reg));
}

/* Each trip writes registers of its own; `current` holds the latest for each of the loop's. */
static void insert_trip(Edits *edits, Program *program, const Loop *loop, Operand *current) {
    for (unsigned i = loop->first + 1; i + 1 < loop->end; i++) {
        Step step = *program_step(program, i);
        for (unsigned k = 0; k < step.operand_count; k++)
            if (step.operands[k] >= 0)
                step.operands[k] = current[step.operands[k]];
        for (unsigned k = 0; k < step.result_count; k++) {
            Operand reg = step.results[k];
            step.results[k] = current[reg] = register_like(program, reg);
        }
        insert_before(edits, loop->first, step);
    }
}

static void unroll(Edits *edits, const Flow *flow, const Loop *loop, uint64_t trips) {
    Program *program = flow->program;
    uint32_t site = program_step(program, loop->exit)->instruction.site;
    g_autofree Operand *current = g_new(Operand, flow->register_count);
    for (Operand reg = 0; reg < (Operand)flow->register_count; reg++) {
        bool is_carried = loop->is_written[reg] && is_live_into(flow, (int)loop->head, reg);
        current[reg] = is_carried ? register_like(program, reg) : reg;
        if (is_carried)
            insert_before(edits, loop->first, ptx_assignment(site, current[reg], reg));
    }
    for (uint64_t trip = 0; trip < trips; trip++)
        insert_trip(edits, program, loop, current);
    for (Operand reg = 0; reg < (Operand)flow->register_count; reg++)
        if (loop->is_written[reg] && is_live_into(flow, (int)loop->latch + 1, reg))
            insert_before(edits, loop->first, ptx_assignment(site, reg, current[reg]));
    for (unsigned i = loop->first; i < loop->end; i++)
        program_step(program, i)->role = ROLE_GONE;
}

void unroll_short_loops(Program *program) {
    g_autoptr(Flow) flow = flow_new(program);
    g_autofree LowBits *low_bits = find_low_bits(program);
    g_autoptr(Sums) sums = sums_new(flow, low_bits, 0);
    g_autoptr(Edits) edits = edits_new();
    for (unsigned i = 0; i < program->steps->len; i++) {
        unsigned block = flow->block_of_step[i];
        if (i == flow->blocks[block].first && flow->blocks[block].latch == (int)block) {
            g_autoptr(Loop) loop = loop_new(flow, low_bits, block);
            uint64_t trips = known_trips(sums, loop);
            if (is_worth_unrolling(program, loop, trips))
                unroll(edits, flow, loop, trips);
        }
        sums_pass(sums, i);
    }
    apply_edits(edits, program);
}

#include "traces/simt/passes/reach.h"

/* Returns whether one was new. */
static bool mark_all(const Operand *operands, unsigned count, bool *marked) {
    bool is_new = false;
    for (unsigned i = 0; i < count; i++) {
        if (operands[i] >= 0) {
            is_new |= !marked[operands[i]];
            marked[operands[i]] = true;
        }
    }
    return is_new;
}

static bool any_marked(const Operand *operands, unsigned count, const bool *marked) {
    for (unsigned i = 0; i < count; i++)
        if (operands[i] >= 0 && marked[operands[i]])
            return true;
    return false;
}

bool mark_operands(const Step *step, bool *marked) {
    return mark_all(step->operands, step->operand_count, marked);
}

void mark_results(const Step *step, bool *marked) {
    mark_all(step->results, step->result_count, marked);
}

bool reads_marked(const Step *step, const bool *marked) {
    return any_marked(step->operands, step->operand_count, marked);
}

bool writes_marked(const Step *step, const bool *marked) {
    return any_marked(step->results, step->result_count, marked);
}

void mark_dependents(const Program *program, unsigned first, unsigned end, bool *marked) {
    for (bool grew = true; grew;) {
        grew = false;
        for (unsigned i = first; i < end; i++) {
            const Step *step = program_step(program, i);
            grew |=
                reads_marked(step, marked) && mark_all(step->results, step->result_count, marked);
        }
    }
}

/* A branch decides on the blocks that it leads over, or back over. Returns whether one is new. */
static bool mark_decided_blocks(const Flow *flow, unsigned head, const bool *marked,
                                bool *marked_blocks) {
    bool grew = false;
    int latch = flow->blocks[head].latch;
    for (unsigned b = head; (int)b < latch; b++) {
        int taken = flow->blocks[b].taken;
        if (taken <= (int)head || taken > latch ||
            !(marked_blocks[b] || reads_marked(last_step(flow, b), marked)))
            continue;
        for (unsigned k = MIN(b + 1, (unsigned)taken); k < MAX(b + 1, (unsigned)taken); k++) {
            grew |= !marked_blocks[k];
            marked_blocks[k] = true;
        }
    }
    return grew;
}

void mark_decided(const Flow *flow, unsigned head, bool *marked, bool *marked_blocks) {
    unsigned first = flow->blocks[head].first, end = flow->blocks[flow->blocks[head].latch].end;
    do {
        for (unsigned i = first; i < end; i++)
            if (marked_blocks[flow->block_of_step[i]])
                mark_results(program_step(flow->program, i), marked);
        mark_dependents(flow->program, first, end, marked);
    } while (mark_decided_blocks(flow, head, marked, marked_blocks));
}

void mark_sources(const Program *program, bool *marked) {
    for (bool grew = true; grew;) {
        grew = false;
        for (unsigned i = program->steps->len; i-- > 0;) {
            const Step *step = program_step(program, i);
            grew |= writes_marked(step, marked) &&
                    mark_all(step->operands, step->operand_count, marked);
        }
    }
}

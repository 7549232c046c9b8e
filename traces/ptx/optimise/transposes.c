#include "traces/ptx/optimise/passes.h"

void transpose_in_shared_loads(Program *program) {
    g_autoptr(Flow) flow = flow_new(program);
    FOR_EACH_STEP (step, program) {
        const Step *load =
            step->role == ROLE_TRANSPOSED_LOAD ? fixed_definition(flow, step->operands[0]) : NULL;
        if (load && step_is_memory(load) &&
            program_array(program, load->array)->space == SPACE_SHARED)
            step->timed = false;
    }
}

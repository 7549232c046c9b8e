/* How a running kernel's errors are worded. */
#include "traces/simt/exec/executor.h"

#include <inttypes.h>

static char *spell_index(Dim3 index) {
    return g_strdup_printf("%" PRIu64 ",%" PRIu64 ",%" PRIu64, index.x, index.y, index.z);
}

bool executor_fault_at(const Warp *warp, const char *place, uint64_t lane, ErrorCode code,
                       const char *cause) {
    const Program *program = warp->launch->program;
    g_autofree char *thread = spell_index(dim3_position(program->block, thread_of(warp, lane)));
    g_autofree char *block = spell_index(warp->block->position);
    return fail_as(&warp->launch->source.error, code,
                   "%s: thread %" PRIu64 " of block %" PRIu64
                   " %s (kernel %s, threadIdx %s, blockIdx %s)",
                   place, thread_of(warp, lane), warp->block->stream.index, cause, program->name,
                   thread, block);
}

bool executor_fault(const Warp *warp, const Step *step, uint64_t lane, ErrorCode code,
                    const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *cause = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    g_autofree char *place = program_place(warp->launch->program, step->instruction.site);
    return executor_fault_at(warp, place, lane, code, cause);
}

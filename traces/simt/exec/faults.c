/* How a running kernel's errors are worded. */
#include "traces/simt/exec/executor.h"

#include <inttypes.h>

/* "FILE:LINE" */
static char *place_of(const Program *program, const Step *step) {
    const OtherSite *other = program_other_site(program, step->instruction.site);
    return g_strdup_printf("%s:%u", other ? other->path : program->path,
                           other ? other->line : step->instruction.site);
}

static uint64_t thread_of(const Warp *warp, uint64_t lane) {
    return (uint64_t)warp->number * warp->launch->pool.width + lane;
}

static char *spell_index(Dim3 index) {
    return g_strdup_printf("%" PRIu64 ",%" PRIu64 ",%" PRIu64, index.x, index.y, index.z);
}

bool executor_fault(const Warp *warp, const Step *step, uint64_t lane, ErrorCode code,
                    const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *cause = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    const Program *program = warp->launch->program;
    g_autofree char *place = place_of(program, step);
    g_autofree char *thread = spell_index(dim3_position(program->block, thread_of(warp, lane)));
    g_autofree char *block = spell_index(warp->block->position);
    return fail_as(&warp->launch->source.error, code,
                   "%s: thread %" PRIu64 " of block %" PRIu64
                   " %s (kernel %s, threadIdx %s, blockIdx %s)",
                   place, thread_of(warp, lane), warp->block->stream.index, cause, program->name,
                   thread, block);
}

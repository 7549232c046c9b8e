#include "traces/simt/exec/access.h"
#include "traces/simt/exec/messages.h"

char *read_string(Warp *warp, uint64_t lane, uint64_t address) {
    int index = array_holding(warp->launch->program, address);
    if (index < 0)
        return NULL;
    const Array *array = program_array(warp->launch->program, (unsigned)index);
    GString *text = g_string_new(NULL);
    for (char next = 1; next && address < array->address + array_bytes(array); address++) {
        memory_read(warp, lane, array, address, 1, &next);
        g_string_append_c(text, next);
    }
    return g_string_free(text, false);
}

static char *string_operand(Warp *warp, const Step *step, unsigned index, uint64_t lane) {
    char *text = read_string(warp, lane, (uint64_t)lane_value(warp, step, index, lane));
    return text ? text : g_strdup("?");
}

/* A compiler lets several assertions share one call, so the step's own line may be another's. */
static bool run_failed_assertion(Warp *warp, const Step *step, G_GNUC_UNUSED WarpOp *op) {
    uint64_t lanes = guarded_lanes(warp, step), lane = lowest_bit(lanes ? lanes : warp->path.mask);
    unsigned line = (unsigned)lane_value(warp, step, ASSERTED_LINE, lane);
    g_autofree char *condition = string_operand(warp, step, ASSERTED_CONDITION, lane);
    if (!lane_value(warp, step, ASSERTED_FILE, lane))
        return executor_fault(warp, step, lane, line ? ERROR_KERNEL_FAULT : ERROR_BAD_INPUT, "%s",
                              condition);
    g_autofree char *file = string_operand(warp, step, ASSERTED_FILE, lane);
    g_autofree char *function = string_operand(warp, step, ASSERTED_FUNCTION, lane);
    g_autofree char *place = g_strdup_printf("%s:%u", file, line);
    g_autofree char *cause =
        g_strdup_printf("fails an assertion in %s: Assertion `%s` failed", function, condition);
    return executor_fault_at(warp, place, lane, ERROR_ASSERTION, cause);
}

Step make_failed_assertion(uint32_t site) {
    Step step = timed_as(make_step(CODE_EXIT, site), OP_CONTROL);
    step.action = run_failed_assertion;
    return step;
}

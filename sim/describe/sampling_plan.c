#include "sim/describe/sampling_plan.h"

static void describe_jumps(Item *group, const KernelResult *kernel) {
    const GArray *jumps = kernel->plan.jumps;
    Item *table = add_list(group, "jumps", jumps->len ? "" : NULL, ITEM_TABLE);
    for (unsigned i = 0; i < jumps->len; i++) {
        const PlannedJump *jump = &g_array_index(jumps, PlannedJump, i);
        Item *row = add_row(table);
        add_number(row, "first_block", "from block", (double)jump->first_block, UNIT_COUNT);
        add_number(row, "blocks", "blocks", (double)jump->blocks, UNIT_COUNT);
        add_number(row, "iterations", "warp iterations", jump->iterations, UNIT_COUNT);
        add_number(row, "cycles", "cycles", round(jump->cycles), UNIT_COUNT);
        add_number(row, "error", "error", jump->error_cycles / fmax(jump->cycles, 1), UNIT_ERROR);
        add_text(row, "caches", "caches", "%s", jump->is_warmed ? "warmed" : "aged");
    }
}

static void describe_plan(Item *group, const Gpu *gpu, const KernelResult *kernel) {
    const SamplingPlan *plan = &kernel->plan;
    Item *fields = add_group(group, NULL, "", ITEM_FIELDS);
    add_number(fields, "tolerance", "tolerance", plan->tolerance, UNIT_ERROR);
    add_number(fields, "probed_blocks", NULL, (double)plan->probed_blocks, UNIT_COUNT);
    add_flag(fields, "uniform_blocks", NULL, plan->has_uniform_blocks);
    add_number(fields, "sms", NULL, plan->sm_count, UNIT_COUNT);
    add_text(fields, NULL, "census", "%s of %s blocks; they %s",
             format_number((double)plan->probed_blocks, UNIT_COUNT).text,
             format_number((double)dim3_volume(kernel->grid), UNIT_COUNT).text,
             plan->has_uniform_blocks ? "do like work" : "may differ");
    add_text(fields, NULL, "replay", "on %u of %u SMs, with %u jump%s", plan->sm_count,
             gpu->sm.count, plan->jumps->len, plan->jumps->len == 1 ? "" : "s");
    add_number(fields, "scaling_error", plan->scaling_error > 0 ? "error of fewer SMs" : NULL,
               plan->scaling_error, UNIT_ERROR);
    describe_jumps(group, kernel);
}

void describe_sampling_plans(Item *parent, const Gpu *gpu, const Prediction *prediction) {
    Item *list = add_list(parent, "sampling_plans", "", ITEM_LINES);
    for (unsigned i = 0; i < prediction->kernels->len; i++) {
        const TimedKernel *timed = prediction_kernel(prediction, i);
        if (!timed->result.is_sampled || timed->is_repeat)
            continue;
        Item *group = add_group(list, NULL, "", ITEM_LINES);
        add_number(group, "launch", NULL, i + 1, UNIT_COUNT);
        add_text(group, NULL, "", "Sampling plan of launch %u, %s:", i + 1, timed->result.name);
        describe_plan(group, gpu, &timed->result);
    }
    if (prediction_sampling_error(prediction) == 0)
        add_text(parent, NULL, "", "No launch was sampled.");
}

#include "sim/describe/deployment.h"

#include "sim/describe/inference.h"
#include "sim/report/plot.h"
#include "sim/run/grade.h"

#include <inttypes.h>

static const char *const LIMITERS[] = {[BY_MEMORY] = "memory",
                                       [BY_FIRST_TOKEN] = "first token",
                                       [BY_PER_TOKEN] = "time per token",
                                       [BY_MOST_TRIED] = "largest batch tried",
                                       [BY_SYSTEM] = "system"};

static const Deployment *deployment_at(const GArray *deployments, unsigned rank) {
    return &g_array_index(deployments, Deployment, rank);
}

static bool are_too_close(const Deployment *one, const Deployment *other) {
    if (one == other || one->best < 0 || other->best < 0)
        return false;
    return fmax(one->merit / other->merit, other->merit / one->merit) - 1 <
           hypot(trial_expected_error(deployment_trial(one)),
                 trial_expected_error(deployment_trial(other)));
}

static void describe_verdict(Item *document, const GArray *deployments,
                             const Candidates *candidates) {
    const Deployment *first = deployment_at(deployments, 0);
    const Trial *trial = deployment_trial(first);
    if (first->best < 0) {
        add_text(document, NULL, "", "%s meets these limits on none of these GPUs.",
                 trial->workload->name);
        return;
    }
    g_autoptr(GString) text = g_string_new(NULL);
    g_string_printf(text,
                    "%s gives most tokens for %s on %u x %s: %s tokens/s at a batch of %" PRIu64,
                    trial->workload->name, has_every_price(candidates) ? "the money" : "each GPU",
                    trial->workload->gpus, trial->config.name,
                    format_number(times_of(trial).throughput, UNIT_COUNT).text,
                    trial->workload->serving->batch);
    if (deployments->len > 1 && are_too_close(first, first + 1))
        g_string_append_printf(text, ". It may as well be %s",
                               deployment_trial(first + 1)->config.name);
    add_text(document, NULL, "", "%s.", text->str);
}

static void describe_demands(Item *group, const Inference *inference, const Demands *demands) {
    g_autofree char *where = g_strdup_printf(
        "served by %s, with %" PRIu64 " tokens in and %" PRIu64 " out for each request",
        inference->engine->name, inference->prompt, inference->output);
    describe_weights(group, inference, where);
    const struct {
        const char *key, *words;
        double limit_us;
    } limits[] = {{"limits.first_token_us", "The first token", demands->first_token_us},
                  {"limits.per_token_us", "Each later one, on average,", demands->per_token_us}};
    for (size_t i = 0; i < G_N_ELEMENTS(limits); i++) {
        bool is_set = isfinite(limits[i].limit_us);
        add_number(group, limits[i].key, NULL, is_set ? limits[i].limit_us : NAN,
                   UNIT_MICROSECONDS);
        if (is_set)
            add_text(group, NULL, "", "%s may take %s.", limits[i].words,
                     format_number(limits[i].limit_us, UNIT_MICROSECONDS).text);
    }
}

static void describe_point(Item *row, const Trial *trial, ModelTimes times) {
    double batch = (double)trial->workload->serving->batch;
    add_number(row, "batch", "batch", trial->prediction ? batch : NAN, UNIT_COUNT);
    add_number(row, "time_to_first_token_us", "first token", times.first_token_us,
               UNIT_MICROSECONDS);
    add_number(row, "time_per_token_us", NULL, times.step_us, UNIT_MICROSECONDS);
    add_number(row, "mean_time_per_token_us", "per token", times.mean_gap_us, UNIT_MICROSECONDS);
    add_number(row, "tokens_per_second", NULL, batch * 1e6 / times.step_us, UNIT_COUNT);
    add_number(row, "throughput_tokens_per_second", "tokens/s", times.throughput, UNIT_COUNT);
    add_number(row, "throughput_per_gpu", "per GPU", times.throughput / trial->workload->gpus,
               UNIT_COUNT);
}

static void describe_deployment(Item *row, const GArray *deployments, unsigned rank,
                                const Candidates *candidates, bool has_prices) {
    const Deployment *deployment = deployment_at(deployments, rank);
    const Trial *trial = deployment_trial(deployment);
    ModelTimes times = times_of(trial);
    bool is_met = deployment->best >= 0;
    add_number(row, "rank", "rank", is_met ? rank + 1.0 : NAN, UNIT_COUNT);
    add_text(row, "gpu", "GPU", "%s", trial->config.name);
    describe_parallelism(row, trial->workload->serving, true);
    add_flag(row, "meets_limits", NULL, is_met);
    describe_point(row, trial, times);
    describe_cost(row, trial, times.throughput, is_met ? candidates->prices[deployment->gpu] : NAN,
                  has_prices);
    add_text(row, "limited_by", "limited by", "%s", LIMITERS[deployment->limiter]);
    if (trial->prediction) {
        Grade grade = grade_of_prediction(&trial->config, trial->prediction);
        add_text(row, "grade", "grade", "%s", grade.name);
        add_number(row, "throughput_range.low", NULL, times.throughput / grade.high, UNIT_COUNT);
        add_number(row, "throughput_range.high", NULL, times.throughput / grade.low, UNIT_COUNT);
    } else {
        add_text(row, "reason", NULL, "%s", trial->error->message);
    }
    Item *ties = add_list(row, "too_close_to", NULL, ITEM_FIELDS);
    for (unsigned i = 0; i < deployments->len; i++)
        if (are_too_close(deployment, deployment_at(deployments, i)))
            add_text(ties, NULL, NULL, "%s",
                     deployment_trial(deployment_at(deployments, i))->config.name);
    Item *tried = add_list(row, "tried", NULL, ITEM_TABLE);
    for (unsigned i = 0; i < deployment->trials->len; i++) {
        const Trial *each = trial_at(deployment->trials, i);
        describe_point(add_row(tried), each, times_of(each));
    }
}

/* Memory or a limit stops it at a few requests, and its node has more GPUs. */
static bool is_cramped(const Deployment *deployment) {
    enum { FEW_IN_TIME = 8, FEW_IN_MEMORY = 64 };
    const Trial *trial = deployment_trial(deployment);
    const Inference *inference = trial->workload->serving;
    return deployment->limiter != BY_MOST_TRIED &&
           inference->batch < (deployment->limiter == BY_MEMORY ? FEW_IN_MEMORY : FEW_IN_TIME) &&
           2 * inference->tp <= trial->config.gpu.node.gpus &&
           inference_check_tp(inference, 2 * inference->tp, NULL);
}

static void describe_misses(Item *group, const GArray *deployments) {
    for (unsigned i = 0; i < deployments->len; i++) {
        const Deployment *deployment = deployment_at(deployments, i);
        const Trial *trial = deployment_trial(deployment);
        describe_trial_doubts(group, trial);
        if (trial->error)
            add_text(group, NULL, "", "On %s, %s.", trial->config.name, trial->error->message);
        else if (deployment->best < 0)
            add_text(group, NULL, "", "On %u x %s, even a single request is too slow.",
                     trial->workload->gpus, trial->config.name);
        else if (is_cramped(deployment))
            add_text(group, NULL, "",
                     "%s has little room for a batch, so more GPUs may do more each: try --tp "
                     "%s=%" PRIu64 ".",
                     trial->config.name, trial->config.name, 2 * trial->workload->serving->tp);
    }
}

static void plot_deployments(Item *document, const GArray *deployments) {
    Plot *plot =
        plot_new((Axis){"mean time per token", UNIT_MICROSECONDS, true},
                 (Axis){"tokens/s for each GPU", UNIT_COUNT, true},
                 "Each point is a batch that was tried. Higher and further left is better.");
    for (unsigned i = 0; i < deployments->len; i++) {
        const Deployment *deployment = deployment_at(deployments, i);
        const Trial *shown = deployment_trial(deployment);
        if (!shown->prediction)
            continue;
        g_autofree char *name =
            g_strdup_printf("%u x %s", shown->workload->gpus, shown->config.name);
        plot_start_series(plot, name, "", DRAW_BOTH);
        for (unsigned k = 0; k < deployment->trials->len; k++) {
            const Trial *trial = trial_at(deployment->trials, k);
            g_autofree char *note =
                g_strdup_printf("batch %" PRIu64 "%s", trial->workload->serving->batch,
                                (int)k == deployment->best ? ", the best" : "");
            ModelTimes times = times_of(trial);
            plot_add_point(
                plot, (Point){times.mean_gap_us, times.throughput / trial->workload->gpus, note});
        }
    }
    if (plot->series->len > 0)
        add_plot(document, "Throughput against latency", plot);
    else
        plot_free(plot);
}

void describe_deployments(Item *document, const GArray *deployments, const Candidates *candidates,
                          const Demands *demands) {
    const Inference *inference = deployment_trial(deployment_at(deployments, 0))->workload->serving;
    bool has_prices = false;
    for (unsigned i = 0; i < candidates->count; i++)
        has_prices |= !isnan(candidates->prices[i]);
    describe_verdict(document, deployments, candidates);
    Item *group = add_group(document, "inference", "", ITEM_LINES);
    describe_demands(group, inference, demands);
    Item *table = add_list(group, "gpus", "", ITEM_TABLE);
    for (unsigned rank = 0; rank < deployments->len; rank++)
        describe_deployment(add_row(table), deployments, rank, candidates, has_prices);
    Item *notes = add_group(group, NULL, "", ITEM_LINES);
    add_text(notes, NULL, "", "Tokens/s are those out, with the time of the prompts.%s",
             has_prices ? " The cost takes each price as that of one hour." : "");
    describe_misses(notes, deployments);
    describe_model_limits(notes, inference);
    plot_deployments(document, deployments);
}

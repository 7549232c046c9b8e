#include "sim/describe/inference.h"

#include "sim/run/model_times.h"
#include "traces/readers/inference/memory.h"

#include <inttypes.h>

/* In the time that it takes to make them, with the whole of each card at work. */
static double million_tokens_cost(const Trial *trial, double throughput, double hourly_price) {
    double cards = (double)trial->workload->gpus / trial->config.gpu.board.gpus;
    return hourly_price * cards * 1e6 / throughput / 3600;
}

static void describe_fit(Item *row, const Trial *trial) {
    const Inference *inference = trial->workload->serving;
    uint64_t largest = inference_largest_batch(inference, &trial->config.gpu);
    double excess = inference_excess_bytes(inference, &trial->config.gpu);
    add_flag(row, "fits", NULL, largest >= inference->batch);
    if (largest >= inference->batch)
        add_text(row, NULL, "fits", "yes");
    else
        add_text(row, NULL, "fits", "no, by %s", format_number(excess, UNIT_BINARY_BYTES).text);
    add_number(row, "excess_bytes", NULL, excess, UNIT_BYTES);
    add_number(row, "largest_batch", "largest batch", (double)largest, UNIT_COUNT);
}

void describe_parallelism(Item *row, const Inference *inference, bool is_shown) {
    g_autofree char *split = parallelism_in_words(inference);
    add_text(row, NULL, is_shown ? "GPUs" : NULL, "%" PRIu64 "%s%s%s", inference_gpus(inference),
             *split ? " (" : "", split, *split ? ")" : "");
    add_number(row, "gpu_count", NULL, (double)inference_gpus(inference), UNIT_COUNT);
    add_number(row, "tp", NULL, (double)inference->tp, UNIT_COUNT);
    add_number(row, "ep", NULL, (double)inference->ep, UNIT_COUNT);
    add_number(row, "pp", NULL, (double)inference->pp, UNIT_COUNT);
    add_number(row, "fsdp", NULL, (double)inference->fsdp, UNIT_COUNT);
    add_number(row, "bytes_per_gpu", NULL, inference_memory(inference).total, UNIT_BYTES);
}

void describe_cost(Item *row, const Trial *trial, double throughput, double hourly_price,
                   bool is_shown) {
    add_number(row, "cost_per_million_tokens", is_shown ? "1M tokens cost" : NULL,
               million_tokens_cost(trial, throughput, hourly_price), UNIT_NUMBER);
}

static void describe_times(Item *row, const Trial *trial, ModelTimes times) {
    const Inference *inference = trial->workload->serving;
    if (inference->training) {
        add_number(row, "step_time_us", "step", trial_time_us(trial), UNIT_MICROSECONDS);
    } else {
        add_number(row, "time_to_first_token_us", "first token", times.first_token_us,
                   UNIT_MICROSECONDS);
        add_number(row, "time_per_token_us", "each later one", times.step_us, UNIT_MICROSECONDS);
        add_number(row, "mean_time_per_token_us", NULL, times.mean_gap_us, UNIT_MICROSECONDS);
        add_number(row, "tokens_per_second", NULL, (double)inference->batch * 1e6 / times.step_us,
                   UNIT_COUNT);
    }
    add_number(row, "throughput_tokens_per_second", "tokens/s", times.throughput, UNIT_COUNT);
    add_number(row, "communication_share", NULL, times.communicating, UNIT_SHARE);
    add_number(row, "engine_share", NULL, times.in_engine, UNIT_SHARE);
}

static void describe_gpus(Item *group, const Trial *trials, unsigned count, const double *prices) {
    bool has_prices = false, has_several = false;
    for (unsigned i = 0; i < count; i++) {
        has_prices |= prices && !isnan(prices[i]);
        has_several |= trials[i].workload->gpus > 1;
    }
    Item *table = add_list(group, "gpus", "", ITEM_TABLE);
    for (unsigned i = 0; i < count; i++) {
        const Trial *trial = &trials[i];
        ModelTimes times = model_times(trial->workload, trial->prediction);
        Item *row = add_row(table);
        add_text(row, "gpu", "GPU", "%s", trial->config.name);
        describe_parallelism(row, trial->workload->serving, has_several);
        describe_fit(row, trial);
        describe_times(row, trial, times);
        add_number(row, NULL, has_several ? "communicating" : NULL, times.communicating,
                   UNIT_SHARE);
        describe_cost(row, trial, times.throughput, prices ? prices[i] : NAN, has_prices);
    }
    if (has_prices)
        add_text(group, NULL, "", "%s", "The cost takes each price as that of one hour.");
}

void describe_weights(Item *group, const Inference *inference, const char *where) {
    double weights = language_model_weights(&inference->model);
    int decimals = weights < 1e9 ? 3 : weights < 1e10 ? 2 : weights < 1e11 ? 1 : 0;
    add_text(group, NULL, "", "%.*f billion weights in %s, %s.", decimals, weights / 1e9,
             format_name(inference->dtype), where);
    add_number(group, "weights", NULL, weights, UNIT_COUNT);
    add_text(group, "engine", NULL, "%s", inference->engine->name);
}

/* `gpu` is null where all GPUs hold the same. */
static void describe_memory(Item *group, const Inference *inference, const char *gpu) {
    MemoryUse use = inference_memory(inference);
    uint64_t gpus = inference_gpus(inference);
    g_autofree char *where =
        g_strdup_printf("on %" PRIu64 " %s%s with %s in use on each", gpus, gpu ? gpu : "GPU",
                        gpus > 1 && !gpu ? "s" : "", format_number(use.total, UNIT_BYTES).text);
    describe_weights(group, inference, where);
    g_autofree char *state = use.state > 0
                                 ? g_strdup_printf(" and %s of recurrent state",
                                                   format_number(use.state, UNIT_BYTES).text)
                                 : g_strdup("");
    if (inference->training)
        add_text(group, NULL, "",
                 "The weights take %s of that, gradients and optimiser %s, and activations %s.",
                 format_number(use.weights, UNIT_BYTES).text,
                 format_number(use.optimiser, UNIT_BYTES).text,
                 format_number(use.activations, UNIT_BYTES).text);
    else
        add_text(group, NULL, "", "The weights take %s of that, and each request %s of KV cache%s.",
                 format_number(use.weights, UNIT_BYTES).text,
                 format_number(use.kv_cache, UNIT_BYTES).text, state);
    add_number(group, "bytes_per_gpu", NULL, use.total, UNIT_BYTES);
    add_number(group, "weight_bytes_per_gpu", NULL, use.weights, UNIT_BYTES);
    add_number(group, "optimiser_bytes_per_gpu", NULL, use.optimiser, UNIT_BYTES);
    add_number(group, "activation_bytes_per_gpu", NULL, use.activations, UNIT_BYTES);
    add_number(group, "kv_cache_bytes_per_request", NULL, use.kv_cache, UNIT_BYTES);
    add_number(group, "state_bytes_per_request", NULL, use.state, UNIT_BYTES);
}

static void describe_batch(Item *group, const Inference *inference) {
    if (inference->training)
        add_text(group, NULL, "",
                 "%s in %s: each GPU takes %" PRIu64 " x %" PRIu64 " tokens, %" PRIu64
                 " time%s in each step.",
                 inference->training == TRAIN_LORA ? "LoRA" : "Full training",
                 inference->engine->name, inference->batch, inference->prompt,
                 inference->accumulate, inference->accumulate > 1 ? "s" : "");
    else
        add_text(group, NULL, "",
                 "%s serves %s%" PRIu64 "%s, with %" PRIu64 " tokens in and %" PRIu64
                 " out for each. Tokens/s are those out, over the whole time.",
                 inference->engine->name, inference->serving == SERVING_STATIC ? "a batch of " : "",
                 inference->batch, inference->serving == SERVING_STATIC ? "" : " at a time",
                 inference->prompt, inference->output);
}

void describe_trial_doubts(Item *group, const Trial *trial) {
    static const double LARGE_OVERHEAD = 0.33;
    const Inference *inference = trial->workload->serving;
    const char *gpu = trial->config.name, *engine = inference->engine->name;
    if (!software_runs_on(&trial->workload->likeness, trial->config.target))
        add_text(group, NULL, "", "%s does not run on %s; the times are as if it did.", engine,
                 gpu);
    Format emulated =
        trial->prediction ? prediction_emulated_format(trial->prediction) : FORMAT_NONE;
    if (emulated != FORMAT_NONE)
        add_text(group, NULL, "", "%s has to emulate %s; another dtype may be faster.", gpu,
                 format_name(emulated));
    double share = model_times(trial->workload, trial->prediction).in_engine;
    if (share > LARGE_OVERHEAD)
        add_text(group, NULL, "",
                 "On %s, %s of the time is software's overhead, which new releases may cut.", gpu,
                 format_number(share, UNIT_SHARE).text);
}

void describe_model_limits(Item *group, const Inference *inference) {
    if (!inference->model.is_of_known_family)
        add_text(group, "assumes", "", "%s",
                 "The model_type is not one that warpsim knows, though all of its keys are: check "
                 "the count of weights against the model's card.");
    g_autoptr(GPtrArray) phrases = inference_stand_ins(inference);
    if (phrases->len > 0) {
        g_autofree char *list = g_strjoinv(", ", (GStrv)phrases->pdata);
        add_text(group, "approximates", "",
                 "Approximate, and probably too fast, as no measurement backs it: %s.", list);
    }
    add_text(group, "leaves_out", "", "Left out: %s, and image and audio encoders.",
             inference->training ? "loading data, saving checkpoints"
                                 : "queueing, cached prefixes, speculation");
}

void describe_inference(Item *parent, const Trial *trials, unsigned count, const double *prices) {
    const Inference *inference = trials->workload->serving;
    if (!inference)
        return;
    bool is_alike = true;
    for (unsigned i = 0; i < count; i++)
        is_alike &= trials[i].workload->gpus == trials->workload->gpus;
    Item *group = add_group(parent, "inference", "", ITEM_LINES);
    describe_memory(group, inference, is_alike ? NULL : trials->config.name);
    describe_batch(group, inference);
    describe_gpus(group, trials, count, prices);
    for (unsigned i = 0; i < count; i++)
        describe_trial_doubts(group, &trials[i]);
    if (prices && !inference->training)
        add_text(group, NULL, "", "%s",
                 "To find the best batch, give --per-token or --first-token.");
    describe_model_limits(group, inference);
}

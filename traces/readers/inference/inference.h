/* Serving one batch with a language model, or training it for one step: the settings, and how the
 * model is shared out among the GPUs. */
#pragma once

#include "model/support/bits.h"
#include "traces/readers/inference/language_model.h"
#include "traces/workload/parameter.h"

enum {
    /* It has one kernel for a norm with its residual, and one for a gated activation. */
    ENGINE_FUSES = 1U << 0U,
    ENGINE_REDUCES_DIRECTLY = 1U << 1U, /* with a kernel of its own, rather than a library's */
    ENGINE_TRAINS = 1U << 2U,
    ENGINE_KEEPS_NARROW_STATE = 1U << 3U, /* gradients and Adam's moments have 16 bits, not 32 */
    /* Its overheads were fitted on a server, or on static batches; with neither, on one request. */
    ENGINE_MEASURED_SERVER = 1U << 4U,
    ENGINE_MEASURED_BATCH = 1U << 5U
};

typedef struct {
    const char *name, *key, *targets;
    uint64_t prefill_tokens;
    unsigned traits;
} Software;

typedef enum { SERVING_STATIC, SERVING_CONTINUOUS } Serving;
typedef enum { TRAIN_NOTHING, TRAIN_FULL, TRAIN_LORA } Training;
typedef enum {
    RECOMPUTE_NONE,
    RECOMPUTE_SELECTIVE_OP,    /* all but attention and two thirds of the GEMMs' work */
    RECOMPUTE_SELECTIVE_LAYER, /* every second block */
    RECOMPUTE_FULL
} Recompute;

typedef struct Inference {
    LanguageModel model;
    const Software *engine;
    Format dtype, kv_dtype;
    Format activations; /* and the weights that are not quantised */
    uint64_t prompt, output, batch;
    uint64_t tp, ep, pp; /* tensor, expert and pipeline parallelism */
    double memory_share;
    Serving serving;
    Training training;
    Recompute recompute;
    uint64_t accumulate, fsdp, lora_rank;
    unsigned first_of_decoding; /* among the commands */
} Inference;

/* Appends each Parameter. */
void list_inference_parameters(GArray *parameters);
bool is_inference_parameter(const char *name);

/* `settings` are texts, as a user types them; the list may be null. */
bool inference_set_up(Inference *inference, const Setting *settings, GError **error);

/* Whether the model's heads can be shared out evenly among that many GPUs. */
bool inference_check_tp(const Inference *inference, uint64_t tp, GError **error);

/* The same for all of its kinds of parallelism. */
bool inference_check_parallelism(const Inference *inference, GError **error);

/* Such as "tp=8 pp=2"; empty on one GPU. The caller frees it. */
char *parallelism_in_words(const Inference *inference);

/* One GPU's part of a matrix, with the formats in use. `layer` is null for the head. */
Matrix matrix_on_gpu(const Inference *inference, const Layer *layer, const Matrix *whole);

static inline bool engine_has(const Inference *inference, unsigned trait) {
    return (inference->engine->traits & trait) != 0;
}

/* Where experts are spread over more GPUs than `tp`, each `tp` of them have requests of their own.
 */
static inline uint64_t attention_replicas(const Inference *inference) {
    return MAX(inference->ep / inference->tp, 1);
}

static inline uint64_t gpus_of_stage(const Inference *inference) {
    return inference->tp * attention_replicas(inference);
}

static inline uint64_t inference_gpus(const Inference *inference) {
    return gpus_of_stage(inference) * inference->pp * inference->fsdp;
}

static inline uint64_t share_of_gpu(const Inference *inference, uint64_t whole) {
    return divide_up(whole, inference->tp);
}

static inline unsigned activation_bytes(const Inference *inference) {
    return format_bits(inference->activations) / 8;
}

/* Engines keep an indexer's keys in FP8, whatever the rest of the cache is. */
static inline Format cache_format(const Inference *inference, const Layer *layer) {
    return layer->type == LAYER_INDEXER ? FORMAT_FP8 : inference->kv_dtype;
}

static inline Format state_format(const Inference *inference) {
    return inference->model.state_dtype != FORMAT_NONE ? inference->model.state_dtype
                                                       : inference->activations;
}

/* Of gradients and of the optimiser's moments. */
static inline Format optimiser_format(const Inference *inference) {
    return engine_has(inference, ENGINE_KEEPS_NARROW_STATE) ? FORMAT_BF16 : FORMAT_FP32;
}

/* LoRA adapts every matrix of a block but the routers and the routed experts. */
static inline bool has_adapter(const Inference *inference, const Layer *layer) {
    return inference->training == TRAIN_LORA && layer && layer->type != LAYER_EXPERTS;
}

/* stand_ins.c: the kinds of kernel for which another operator stands in without a measurement to
 * back it, as constant phrases in a null-terminated array. The caller frees the array. */
GPtrArray *inference_stand_ins(const Inference *inference);

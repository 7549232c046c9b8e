/* The host API of cuRAND and hipRAND, whose statuses and orderings have the same numbers. */
#include "sim/runtime/library/arena.h"
#include "sim/runtime/library/errors.h"
#include "sim/runtime/library/memory.h"
#include "sim/runtime/library/rand/sequence.h"
#include "traces/toolchain/include/curand.h"
#include "traces/toolchain/include/hiprand/hiprand.h"

#include <stdio.h>
#include <stdlib.h>

typedef struct WarpsimGenerator {
    Sequence sequence;
    bool is_on_host;
    cudaStream_t stream;
} Generator;

typedef struct {
    const char *name;
    Generator *generator;
    Form form;
    void *output;
    size_t count;
} Generation;

/* The threads of cuRAND's default order, and about the integer instructions for 32 bits. */
static const struct {
    int cuda, hip;
    size_t threads;
    int instructions;
} ENGINES[] = {
    [XORWOW] = {CURAND_RNG_PSEUDO_XORWOW, HIPRAND_RNG_PSEUDO_XORWOW, 4096, 8},
    [MRG32K3A] = {CURAND_RNG_PSEUDO_MRG32K3A, HIPRAND_RNG_PSEUDO_MRG32K3A, 81920, 24},
    [PHILOX] = {CURAND_RNG_PSEUDO_PHILOX4_32_10, HIPRAND_RNG_PSEUDO_PHILOX4_32_10, 65536, 16}};

static Engine engine_of(const char *name, int type) {
    for (Engine engine = XORWOW; engine <= PHILOX; engine++)
        if (type == ENGINES[engine].cuda || type == ENGINES[engine].hip)
            return engine;
    if (type != CURAND_RNG_PSEUDO_DEFAULT && type != HIPRAND_RNG_PSEUDO_DEFAULT)
        refuse("%s has XORWOW, MRG32k3a and Philox; the Mersenne Twisters and Sobol's sequences "
               "are not simulated (the type is %d)",
               name, type);
    return XORWOW;
}

static int create(const char *name, Generator **generator, int type, bool is_on_host) {
    LOCK_LIBRARY;
    Engine engine = engine_of(name, type);
    Generator fresh = {{engine, .threads = ENGINES[engine].threads}, .is_on_host = is_on_host};
    *generator = duplicate(&fresh, sizeof fresh);
    return CURAND_STATUS_SUCCESS;
}

static int destroy(Generator *generator) {
    rand_restart(&generator->sequence);
    free(generator);
    return CURAND_STATUS_SUCCESS;
}

static int restart_with(Generator *generator, uint64_t *member, uint64_t value) {
    *member = value;
    rand_restart(&generator->sequence);
    return CURAND_STATUS_SUCCESS;
}

/* The orders that are left to the library's choice are the default one here. */
static int set_ordering(Generator *generator, int ordering) {
    if (ordering < CURAND_ORDERING_PSEUDO_BEST || ordering > CURAND_ORDERING_PSEUDO_DYNAMIC)
        return CURAND_STATUS_OUT_OF_RANGE;
    Sequence *sequence = &generator->sequence;
    bool is_legacy = ordering == CURAND_ORDERING_PSEUDO_LEGACY && sequence->engine == MRG32K3A;
    return restart_with(generator, &sequence->threads,
                        ENGINES[is_legacy ? XORWOW : sequence->engine].threads);
}

static OperatorCall operator_of(const Generation *job) {
    /* For an element: scaling, half of Box and Muller's transform, and an exponential. */
    static const int FLOPS[] = {[BITS] = 0, [UNIFORM] = 2, [NORMAL] = 24, [LOG_NORMAL] = 36};
    bool is_double = job->form.element_bytes == sizeof(double);
    int words = is_double ? 2 : 1;
    OperatorCall timed = {.kernel = "vector-op", .writes = {address_of(job->output)}};
    (void)snprintf(timed.name, sizeof timed.name, "%s", job->name);
    (void)snprintf(timed.settings, sizeof timed.settings,
                   "n=%zu dtype=%s inputs=0 updated=0 outputs=1 flops=%d integer_ops=%d",
                   job->count, is_double ? "fp64" : "fp32", FLOPS[job->form.distribution] * words,
                   ENGINES[job->generator->sequence.engine].instructions * words);
    return timed;
}

static cudaError_t run_generation(Request in_stream, const void *arguments) {
    const Generation *job = arguments;
    Reply allocation = locate(job->output);
    uint64_t room = allocation.value + allocation.bytes - address_of(job->output);
    if (allocation.kind == MEMORY_UNKNOWN || job->count > room / job->form.element_bytes)
        refuse("%s writes %zu numbers at %p, which no allocation of the GPU's has room for",
               job->name, job->count, job->output);
    rand_fill(&job->generator->sequence, job->form, host_view(job->output), job->count);
    OperatorCall timed = operator_of(job);
    in_stream.kind = REQUEST_OPERATOR;
    in_stream.payload_bytes = sizeof timed;
    return (cudaError_t)ask(in_stream, &timed).status;
}

/* On the host, the time that it takes is the program's own. */
static int generate(Generation job) {
    if (job.form.distribution >= NORMAL && job.count % 2)
        return CURAND_STATUS_LENGTH_NOT_MULTIPLE;
    if (job.generator->is_on_host || !job.count) {
        rand_fill(&job.generator->sequence, job.form, job.output, job.count);
        return CURAND_STATUS_SUCCESS;
    }
    LOCK_LIBRARY;
    if (sticky_error())
        return CURAND_STATUS_PREEXISTING_FAILURE;
    return submit(job.generator->stream, run_generation, &job, sizeof job)
               ? CURAND_STATUS_LAUNCH_FAILURE
               : CURAND_STATUS_SUCCESS;
}

/* NOLINTBEGIN(bugprone-macro-parentheses, readability-non-const-parameter): arguments are types and
 * names, and the signatures are the vendors'. */
/* clang-format off */
#define CALL(P, name, parameters, ...)                                                             \
    P##Status_t P##name parameters {                                                               \
        return (P##Status_t)(generator ? __VA_ARGS__ : CURAND_STATUS_NOT_INITIALIZED);             \
    }
#define FLAT(P, name, T, distribution)                                                             \
    CALL(P, name, (Generator *generator, T *output, size_t count),                                 \
         generate((Generation){__func__, generator, {distribution, sizeof(T), 0, 1}, output, count}))
#define BELL(P, name, T, distribution)                                                             \
    CALL(P, name, (Generator *generator, T *output, size_t count, T mean, T deviation),            \
         generate((Generation){__func__, generator, {distribution, sizeof(T), mean, deviation},    \
                               output, count}))

/* Only Sobol's sequences have dimensions, or 64 bits. Seeds are made when they are first needed. */
#define SPELLING(P)                                                                                \
    CALL(P, CreateGenerator, (Generator **generator, P##RngType_t type),                           \
         create(__func__, generator, (int)type, false))                                            \
    CALL(P, CreateGeneratorHost, (Generator **generator, P##RngType_t type),                       \
         create(__func__, generator, (int)type, true))                                             \
    CALL(P, DestroyGenerator, (Generator *generator), destroy(generator))                          \
    CALL(P, SetStream, (Generator *generator, cudaStream_t stream),                                \
         (generator->stream = stream, CURAND_STATUS_SUCCESS))                                      \
    CALL(P, SetPseudoRandomGeneratorSeed, (Generator *generator, unsigned long long seed),         \
         restart_with(generator, &generator->sequence.seed, seed))                                 \
    CALL(P, SetGeneratorOffset, (Generator *generator, unsigned long long offset),                 \
         restart_with(generator, &generator->sequence.offset, offset))                             \
    CALL(P, SetGeneratorOrdering, (Generator *generator, P##Ordering_t ordering),                  \
         set_ordering(generator, (int)ordering))                                                   \
    CALL(P, SetQuasiRandomGeneratorDimensions, (Generator *generator, unsigned dimensions),        \
         ((void)dimensions, CURAND_STATUS_TYPE_ERROR))                                             \
    CALL(P, GenerateLongLong, (Generator *generator, unsigned long long *output, size_t count),    \
         ((void)output, (void)count, CURAND_STATUS_TYPE_ERROR))                                    \
    CALL(P, GenerateSeeds, (Generator *generator), CURAND_STATUS_SUCCESS)                          \
    FLAT(P, Generate, unsigned, BITS)                                                              \
    FLAT(P, GenerateUniform, float, UNIFORM)                                                       \
    FLAT(P, GenerateUniformDouble, double, UNIFORM)                                                \
    BELL(P, GenerateNormal, float, NORMAL)                                                         \
    BELL(P, GenerateNormalDouble, double, NORMAL)                                                  \
    BELL(P, GenerateLogNormal, float, LOG_NORMAL)                                                  \
    BELL(P, GenerateLogNormalDouble, double, LOG_NORMAL)                                           \
    P##Status_t P##GetVersion(int *version) {                                                      \
        *version = CURAND_VERSION;                                                                 \
        return (P##Status_t)CURAND_STATUS_SUCCESS;                                                 \
    }

SPELLING(curand)
SPELLING(hiprand)
/* clang-format on */
/* NOLINTEND(bugprone-macro-parentheses, readability-non-const-parameter) */

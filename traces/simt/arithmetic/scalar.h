/* The instructions that give one result in each lane from that lane's operands, and what they
 * compute. Every front end shares them, under PTX's names. Values are held as types.h says. */
#pragma once

#include "traces/simt/arithmetic/types.h"

#include <glib.h>

enum { MAX_SCALAR_INPUTS = 4 };

typedef struct ScalarOp ScalarOp;

/* Defined for every input, since inactive lanes hold anything. Only the low bits of an input count,
 * as many as its type has. The result is extended to 64 bits as its type asks: by the sign where
 * that is signed, else by zeros. */
typedef int64_t (*ScalarFunction)(const ScalarOp *op, const int64_t inputs[MAX_SCALAR_INPUTS]);

/* The same for every lane of a warp at once. Returns the lanes that it has left out. Unlike
 * `evaluate`, it extends an .f32 by its sign. */
typedef uint64_t (*ScalarLoop)(const ScalarOp *op, unsigned width, const int64_t *const *inputs,
                               int64_t *restrict results);

/* A field of a video instruction's operand. Those of b count on from the 32 bits of a. */
typedef struct {
    uint8_t first_bit, bits;
} VideoField;

enum { MAX_VIDEO_ELEMENTS = 4 };

typedef struct {
    uint8_t operation, secondary; /* see PTX's scalar/video.c */
    uint8_t elements;
    VideoField d[MAX_VIDEO_ELEMENTS], a[MAX_VIDEO_ELEMENTS],
        b[MAX_VIDEO_ELEMENTS];                      /* d has no bits where it is masked */
    bool negates_product, negates_addend, adds_one; /* of vmad */
    uint8_t shift;                                  /* likewise */
} VideoOp;

struct ScalarOp {
    ScalarFunction evaluate;
    ScalarLoop loop;       /* a quicker way to the same, for the usual forms; else null */
    ScalarFunction second; /* gives the q of "p|q", or the carry of .cc; else null */
    bool reads_carry;      /* as one more input, after its operands */
    unsigned input_count;  /* the operands after the result */
    PtxType input_types[MAX_SCALAR_INPUTS], result_type;
    uint8_t flops; /* additions and multiplications of reals, in one lane */
    /* The rest is for the functions above. */
    ScalarFunction of_element, second_of_element; /* for each half of a packed type */
    uint64_t modifiers;                           /* a bit for each of modifiers.def */
    struct {
        unsigned bits;
        bool is_signed;
    } field; /* of cvt.pack */
    VideoOp video;
};

/* For an opcode in PTX's words, such as "fma.rn.f32" or "cvt.rzi.s32.f32". It also takes "inc.u32",
 * "dec.u32", "exch.b32" and "cas.b64", which give what those atomics leave in memory: their first
 * input is the old value. A carry is not counted as an input. False where there is no such form. */
bool scalar_decode_named(const char *opcode, unsigned input_count, ScalarOp *op);

/* `evaluate` for some lanes of a warp. */
void scalar_evaluate_lanes(const ScalarOp *op, uint64_t mask, const int64_t *const *inputs,
                           int64_t *restrict results);

/* Between reals and their bits, for a type of one lane. Rounds to the nearest. */
double scalar_real_of(PtxType type, int64_t bits);
int64_t scalar_bits_of(PtxType type, double real);

/* Sixteen bytes that the host compares or changes in one instruction. */
#pragma once

#include <stdint.h>
#include <string.h>

enum { VECTOR_BYTES = 16 };

typedef uint8_t ByteVector __attribute__((vector_size(VECTOR_BYTES)));

static inline ByteVector byte_vector_at(const uint8_t *bytes) {
    ByteVector vector;
    memcpy(&vector, bytes, sizeof vector);
    return vector;
}

/* A bit for each of the sixteen bytes that has this value. */
static inline unsigned bytes_equal_to(const uint8_t *bytes, uint8_t value) {
    typedef char Flags __attribute__((vector_size(VECTOR_BYTES)));
    Flags is_equal = (Flags)(byte_vector_at(bytes) == value);
#ifdef __SSE2__
    return (unsigned)__builtin_ia32_pmovmskb128(is_equal);
#else
    unsigned mask = 0;
    for (unsigned i = 0; i < VECTOR_BYTES; i++)
        mask |= (is_equal[i] & 1U) << i;
    return mask;
#endif
}

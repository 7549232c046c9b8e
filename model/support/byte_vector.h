/* Sixteen bytes that the host compares or changes in one instruction. */
#pragma once

#include <stdint.h>
#include <string.h>

enum { VECTOR_BYTES = 16 };

typedef uint8_t ByteVector __attribute__((vector_size(VECTOR_BYTES)));

/* `count` is a whole vector or half of one, whose other half is then zero. */
static inline ByteVector byte_vector_at(const uint8_t *bytes, unsigned count) {
    typedef uint64_t Halves __attribute__((vector_size(VECTOR_BYTES)));
    ByteVector whole;
    if (count >= VECTOR_BYTES) {
        memcpy(&whole, bytes, sizeof whole);
        return whole;
    }
    uint64_t half;
    memcpy(&half, bytes, sizeof half);
    return (ByteVector)(Halves){half, 0};
}

static inline ByteVector with_byte(ByteVector bytes, unsigned index, uint8_t value) {
    const ByteVector indices = {0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15};
    return bytes ^ ((bytes ^ value) & (ByteVector)(indices == (uint8_t)index));
}

/* A bit for each byte that has this value. */
static inline unsigned bytes_equal_to(ByteVector bytes, uint8_t value) {
    typedef char Flags __attribute__((vector_size(VECTOR_BYTES)));
    Flags is_equal = (Flags)(bytes == value);
#ifdef __SSE2__
    return (unsigned)__builtin_ia32_pmovmskb128(is_equal);
#else
    unsigned mask = 0;
    for (unsigned i = 0; i < VECTOR_BYTES; i++)
        mask |= (is_equal[i] & 1U) << i;
    return mask;
#endif
}

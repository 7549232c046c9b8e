#include "traces/workload/buffers/contents.h"

#include "model/support/bits.h"
#include "model/support/scope.h"
#include "model/support/vector.h"

#include <string.h>

/* Each buffer starts a region of its own, like an array of the kernel language. */
#define BUFFER_ALIGNMENT (UINT64_C(1) << 32U)

/* Elements are made a few at a time, in loops that the compiler can vectorise. */
enum { BATCH = 32 };

static inline double drawn_real(const Contents *contents, uint64_t mixed) {
    return contents->real.start + contents->real.stride * (double)(int64_t)(mixed >> 11U) * 0x1p-53;
}

/* A random number that rounds up to the end of its range becomes the start instead. */
#define GENERATE_REALS(rounded, bits_of)                                                           \
    for (size_t i = 0; i < count; i++) {                                                           \
        double real = rounded(is_ramp ? low + width * (double)(int64_t)(first + i)                 \
                                      : drawn_real(&own, scramble(own.key + first + i)));          \
        elements[i] = bits_of(!is_ramp && real >= low + width ? low : real);                       \
    }
#define AS_DOUBLE(real) (real)
#define AS_FLOAT(real) (double)(float)(real)
#define AS_HALF(real) (double)element_value(own.type, element_of_real(own.type, real))
#define DOUBLE_BITS(real) ((RealBits){.f64 = (real)}.wide)
#define FLOAT_BITS(real) ((RealBits){.f32 = (float)(real)}.narrow)
#define HALF_BITS(real) element_of_real(own.type, real)

typedef union {
    double f64;
    float f32;
    uint64_t wide;
    uint32_t narrow;
} RealBits;

VECTORISED static void generate_reals(const Contents *contents, uint64_t first, size_t count,
                                      uint64_t *restrict elements) {
    const Contents own = *contents;
    const bool is_ramp = own.kind == CONTENTS_RAMP;
    const double low = own.real.start, width = own.real.stride;
    if (own.type->bytes == sizeof(double))
        GENERATE_REALS(AS_DOUBLE, DOUBLE_BITS)
    else if (own.type->bytes == sizeof(float))
        GENERATE_REALS(AS_FLOAT, FLOAT_BITS)
    else
        GENERATE_REALS(AS_HALF, HALF_BITS)
}

VECTORISED static void generate_integers(const Contents *contents, uint64_t first, size_t count,
                                         uint64_t *restrict elements) {
    const uint64_t start = contents->whole.start, stride = contents->whole.stride,
                   key = contents->key;
    if (contents->kind == CONTENTS_RAMP)
        for (size_t i = 0; i < count; i++)
            elements[i] = start + stride * (first + i);
    else
        for (size_t i = 0; i < count; i++)
            elements[i] = start + scale_to_in_halves(scramble(key + first + i), stride);
}

#define NARROW(Type)                                                                               \
    for (size_t i = 0; i < count; i++)                                                             \
    memcpy(bytes + i * sizeof(Type), &elements[i], sizeof(Type))

VECTORISED static void narrow(const uint64_t *restrict elements, size_t count, size_t size,
                              uint8_t *restrict bytes) {
    switch (size) {
    case 1: NARROW(uint8_t); break;
    case 2: NARROW(uint16_t); break;
    case 4: NARROW(uint32_t); break;
    default: NARROW(uint64_t);
    }
}

static void generate(const Contents *contents, uint64_t offset, size_t bytes, uint8_t *out) {
    size_t size = contents->type->bytes, shift = lowest_bit(size);
    for (size_t done = 0, part; done < bytes; done += part) {
        uint64_t first = (offset + done) >> shift, elements[BATCH];
        size_t skipped = (offset + done) & (size - 1);
        part = MIN(bytes - done, BATCH * size - skipped);
        size_t count = (skipped + part + size - 1) >> shift;
        if (contents->type->kind == ELEMENT_REAL)
            generate_reals(contents, first, count, elements);
        else
            generate_integers(contents, first, count, elements);
        uint8_t whole[sizeof elements];
        bool is_whole = part == count * size;
        narrow(elements, count, size, is_whole ? out + done : whole);
        if (!is_whole)
            memcpy(out + done, whole + skipped, part);
    }
}

void buffer_read(const Buffer *buffer, uint64_t offset, size_t bytes, void *out) {
    const Contents *contents = buffer->contents;
    if (buffer->shared)
        memcpy(out, buffer->shared + offset, bytes);
    else if (!contents)
        memset(out, 0, bytes);
    else if (contents->kind == CONTENTS_STORED)
        memcpy(out, contents->data + offset, bytes);
    else
        generate(contents, offset, bytes, out);
}

static void read_generated(const void *contents, uint64_t offset, size_t bytes, void *out) {
    generate(contents, offset, bytes, out);
}

InitialContents buffer_contents(const Buffer *buffer) {
    const Contents *contents = buffer->contents;
    if (!contents || contents->kind == CONTENTS_STORED)
        return (InitialContents){.bytes = contents ? contents->data : buffer->shared};
    return (InitialContents){.read = read_generated, .context = contents};
}

Buffer *buffer_of_bytes(GBytes *bytes, unsigned element_bytes) {
    Buffer *buffer = g_new(Buffer, 1);
    *buffer = (Buffer){
        .bytes = g_bytes_get_size(bytes), .element_bytes = element_bytes, .is_given = true};
    Contents stored = {.stored = bytes, .data = g_bytes_get_data(bytes, NULL)};
    if (buffer->bytes > 0) {
        g_bytes_ref(bytes);
        buffer->contents = g_memdup2(&stored, sizeof stored);
    }
    return buffer;
}

Buffer *buffer_of_elements(GBytes *bytes, const ElementType *type) {
    Buffer *buffer = buffer_of_bytes(bytes, type->bytes);
    buffer->type = type;
    return buffer;
}

Buffer *buffer_of_zeros(uint64_t count, unsigned element_bytes) {
    Buffer *buffer = g_new(Buffer, 1);
    *buffer = (Buffer){.bytes = count * element_bytes, .element_bytes = element_bytes};
    return buffer;
}

void buffer_free(Buffer *buffer) {
    if (buffer->contents)
        g_clear_pointer(&buffer->contents->stored, g_bytes_unref);
    g_free(buffer->contents);
    g_free(buffer);
}

bool buffer_place(GPtrArray *buffers, Buffer *buffer, const char *name, GError **error) {
    const Buffer *last = buffers->len ? buffers->pdata[buffers->len - 1] : NULL;
    buffer->name = intern(name);
    buffer->address =
        last ? round_up(last->address + last->bytes + 1, BUFFER_ALIGNMENT) : FIRST_BUFFER_ADDRESS;
    g_ptr_array_add(buffers, buffer);
    return buffer->address + buffer->bytes < BUFFER_ADDRESS_END ||
           fail(error, "the buffers exceed the limit of 16,000 or of 63 TiB; use fewer");
}

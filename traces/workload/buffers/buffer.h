/* An allocation of global memory, and what it holds before the first launch. Generated contents are
 * a function of the index, so they take no memory. */
#pragma once

#include "model/support/error.h"
#include "traces/workload/buffers/element_type.h"
#include "traces/workload/memory/region.h"

/* Buffers lie between these, so no 32-bit number is taken for a pointer into one. */
#define FIRST_BUFFER_ADDRESS (UINT64_C(1) << 40U)
#define BUFFER_ADDRESS_END (UINT64_C(1) << 46U)
#define MAX_BUFFER_BYTES (UINT64_C(1) << 40U)

enum { OWNED_BY_HOST = -1 };

typedef struct {
    const char *name; /* interned; for messages */
    uint64_t address, bytes;
    unsigned element_bytes;
    const ElementType *type; /* null where it is only known as bytes */
    bool is_hosts;           /* the host's own array, whose type the user may not have chosen */
    bool is_given;           /* the user chose its contents; without that they are zero */
    int owner; /* 1 + the GPU that holds it, or OWNED_BY_HOST; 0 where it is local to every GPU */
    bool is_freed;             /* by its program, so it has no bytes left */
    struct Contents *contents; /* null for zeros */
    uint8_t *shared; /* in place of that: a running program's memory, which stores reach */
} Buffer;

/* Copies any range that lies within the buffer. Quick for one aligned element. */
void buffer_read(const Buffer *buffer, uint64_t offset, size_t bytes, void *out);

/* The same for device memory. */
InitialContents buffer_contents(const Buffer *buffer);

/* One that holds these bytes, of which it takes a reference. It has no name or address yet. */
Buffer *buffer_of_bytes(GBytes *bytes, unsigned element_bytes);
Buffer *buffer_of_elements(GBytes *bytes, const ElementType *type);
Buffer *buffer_of_zeros(uint64_t count, unsigned element_bytes);
void buffer_free(Buffer *buffer);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Buffer, buffer_free)

/* Gives it the next address, and hands it over to `buffers` whatever the outcome. */
bool buffer_place(GPtrArray *buffers, Buffer *buffer, const char *name, GError **error);

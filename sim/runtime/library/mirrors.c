#include "sim/runtime/library/mirrors.h"

#include "sim/runtime/library/arena.h"
#include "sim/runtime/library/errors.h"
#include "sim/runtime/library/memory.h"
#include "sim/runtime/library/modules.h"
#include "sim/runtime/library/transfers.h"

#include <stdlib.h>
#include <string.h>

typedef struct Mirror {
    char *on_host;
    size_t bytes;
    uint64_t twin; /* 0 until a variable has been looked up */
    uint32_t gpu;  /* whose reset ends a registration */
    bool is_variable, is_exposed;
    struct Mirror *next;
} Mirror;

static Mirror *mirrors;

/* The linker's bounds of the section that language.h puts __managed__ variables in. */
extern char managed_start[] __asm__("__start_warpsim_managed") __attribute__((weak));
extern char managed_end[] __asm__("__stop_warpsim_managed") __attribute__((weak));

static void add_mirror(Mirror mirror) {
    mirror.next = mirrors;
    mirrors = duplicate(&mirror, sizeof mirror);
}

static bool is_within(uint64_t address, uint64_t start, size_t bytes) {
    return address - start < bytes;
}

bool is_managed_shadow(const void *shadow) {
    return is_within(address_of(shadow), address_of(managed_start),
                     (size_t)(managed_end - managed_start));
}

void mirror_if_managed(void *shadow) {
    if (is_managed_shadow(shadow))
        add_mirror((Mirror){.on_host = shadow, .is_variable = true, .is_exposed = true});
}

static void find_twins(void) {
    for (Mirror *mirror = mirrors; mirror; mirror = mirror->next)
        if (mirror->is_variable && !mirror->twin) {
            Reply variable = find_variable(mirror->on_host);
            mirror->twin = variable.value;
            mirror->bytes = variable.status == STATUS_OK ? variable.bytes : 0;
        }
}

/* Only the device's code has the initial values, and the host may read them before its first call.
 * The library is linked last, so this runs after the constructors that register variables. */
__attribute__((constructor)) static void fetch_initial_values(void) {
    if (!mirrors)
        return;
    LOCK_LIBRARY;
    find_twins();
    fetch_mirrors();
}

static Mirror *mirror_at(const void *pointer) {
    Mirror *mirror = mirrors;
    while (mirror && !is_within(address_of(pointer), address_of(mirror->on_host), mirror->bytes))
        mirror = mirror->next;
    return mirror;
}

uint64_t device_address(const void *pointer) {
    find_twins();
    const Mirror *mirror = mirror_at(pointer);
    return address_of(pointer) + (mirror ? mirror->twin - address_of(mirror->on_host) : 0);
}

void *expose_to_kernels(const void *pointer) {
    Mirror *mirror = mirror_at(pointer);
    if (mirror)
        mirror->is_exposed = true;
    return pointer_to(device_address(pointer));
}

void *host_view(const void *address) {
    for (const Mirror *mirror = mirrors; mirror; mirror = mirror->next)
        if (mirror->twin && is_within(address_of(address), mirror->twin, mirror->bytes))
            return mirror->on_host + (address_of(address) - mirror->twin);
    return is_in_arena(address) ? arena_view(address_of(address)) : (void *)address;
}

void point_to_mirrors(char *parameters, size_t bytes) {
    for (size_t offset = 0; mirrors && offset + sizeof(void *) <= bytes; offset += sizeof(void *)) {
        void *pointer = NULL;
        memcpy(&pointer, parameters + offset, sizeof pointer);
        pointer = expose_to_kernels(pointer);
        memcpy(parameters + offset, &pointer, sizeof pointer);
    }
}

static bool is_out_of_step(const Mirror *mirror) {
    return mirror->is_exposed && mirror->bytes &&
           memcmp(mirror->on_host, arena_view(mirror->twin), mirror->bytes) != 0;
}

void send_mirrors(void) {
    find_twins();
    for (const Mirror *mirror = mirrors; mirror; mirror = mirror->next)
        if (is_out_of_step(mirror))
            write_untimed(mirror->twin, mirror->on_host, mirror->bytes);
}

void fetch_mirrors(void) {
    for (const Mirror *mirror = mirrors; mirror; mirror = mirror->next)
        if (is_out_of_step(mirror))
            memcpy(mirror->on_host, arena_view(mirror->twin), mirror->bytes);
}

static void remove_mirror(Mirror **link) {
    Mirror *mirror = *link;
    *link = mirror->next;
    free(mirror);
}

void reset_mirrors(void) {
    for (Mirror **link = &mirrors; *link;) {
        if (!(*link)->is_variable && (*link)->gpu == current_gpu)
            remove_mirror(link);
        else
            link = &(*link)->next;
    }
}

cudaError_t cudaHostRegister(void *pointer, size_t bytes, unsigned flags) {
    (void)flags;
    BEGIN_CALL;
    if (!pointer || !bytes || is_in_arena(pointer))
        return noted(cudaErrorInvalidValue);
    for (const Mirror *other = mirrors; other; other = other->next)
        if (mirror_at(pointer) || is_within(address_of(other->on_host), address_of(pointer), bytes))
            return noted(cudaErrorHostMemoryAlreadyRegistered);
    void *twin = NULL;
    cudaError_t error = allocate(current_gpu, MEMORY_PINNED, bytes, &twin);
    if (!error)
        add_mirror((Mirror){pointer, bytes, address_of(twin), .gpu = current_gpu});
    return noted(error);
}

cudaError_t cudaHostUnregister(void *pointer) {
    BEGIN_CALL;
    Mirror **link = &mirrors;
    while (*link && ((*link)->on_host != pointer || (*link)->is_variable))
        link = &(*link)->next;
    if (!*link)
        return noted(cudaErrorHostMemoryNotRegistered);
    void *twin = pointer_to((*link)->twin);
    remove_mirror(link);
    return cudaFree(twin);
}

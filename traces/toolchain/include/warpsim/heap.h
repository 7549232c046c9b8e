/* malloc, free, new and delete in a kernel.
 *
 * The heap is cut into granules, with a bit for each that says whether it is taken. A thread draws
 * a ticket for the place at which it starts to look, so threads seldom want the same granules and
 * none ever waits for another. The first granule of a block holds its length. */
#pragma once

#include "atomics.h"
#include "libc.h"
#include "threads.h"

/* `warpsim exec` points this to zeroed memory that starts with its size in bytes. */
extern "C" {
inline __device__ char *__warpsim_heap;
}

namespace __warpsim {

struct Heap {
    using Word = unsigned long long;
    struct alignas(16) Granule {
        Word length;
    };

    Word bytes, next_ticket, granules_in_use, padding;

    WARPSIM_FUNCTION(Word *, bitmap, (), (Word *)(this + 1))
    /* Two words of the bitmap and their 128 granules take this many bytes. */
    WARPSIM_FUNCTION(Word, capacity, (), (bytes - sizeof(Heap)) / (129 * sizeof(Granule)) * 128)
    WARPSIM_FUNCTION(Granule *, granules, (), (Granule *)(bitmap() + capacity() / 64))

    /* Those of the granules from `first` to before `end` that share a word with the first. */
    static WARPSIM_FUNCTION(Word, bits_from, (Word first, Word end),
                            (end - first < 64 ? (1ull << (end - first)) - 1 : ~0ull) << first % 64)

        WARPSIM_DEVICE void release(Word first, Word end) {
#pragma nounroll
        for (Word at = first; at < end; at = (at | 63) + 1)
            atomicAnd(&bitmap()[at / 64], ~bits_from(at, end));
    }

    /* Takes them all and returns 0, or takes none and returns the end of one that was in the way.
     */
    WARPSIM_DEVICE Word claim(Word first, Word end) {
#pragma nounroll
        for (Word at = first; at < end; at = (at | 63) + 1) {
            Word wanted = bits_from(at, end), taken = atomicOr(&bitmap()[at / 64], wanted) & wanted;
            if (taken) {
                atomicAnd(&bitmap()[at / 64], ~(wanted & ~taken));
                release(first, at);
                return (at | 63) + 1 - __builtin_clzll(taken);
            }
        }
        return 0;
    }

    /* It goes once round the heap. */
    WARPSIM_DEVICE Granule *find_room(Word length) {
        Word start = atomicAdd(&next_ticket, length) % capacity();
        for (Word at = start; at < start + capacity();) {
            Word first = at < capacity() ? at : at - capacity();
            Word obstacle =
                first + length <= capacity() ? claim(first, first + length) : capacity();
            if (!obstacle)
                return granules() + first;
            at += obstacle - first;
        }
        return nullptr;
    }

    WARPSIM_DEVICE void *allocate(size_t size) {
        if (size > capacity() * sizeof(Granule))
            return nullptr;
        Word length = 1 + (size + sizeof(Granule) - 1) / sizeof(Granule);
        bool may_fit = atomicAdd(&granules_in_use, length) + length <= capacity();
        Granule *block = may_fit ? find_room(length) : nullptr;
        if (!block) {
            atomicSub(&granules_in_use, length);
            return nullptr;
        }
        block->length = length;
        return block + 1;
    }

    WARPSIM_DEVICE void give_back(void *memory) {
        Granule *block = (Granule *)memory - 1;
        Word first = block - granules();
        if (first >= capacity() || !block->length)
            stop(FAULT, "frees memory that is already free, or that no kernel's malloc gave");
        Word length = block->length;
        block->length = 0;
        __threadfence();
        release(first, first + length);
        atomicSub(&granules_in_use, length);
    }
};

WARPSIM_DEVICE Heap &heap() {
    if (!__warpsim_heap)
        stop(REFUSAL, "calls malloc or new, whose heap only a whole program has; use warpsim exec");
    return *(Heap *)__warpsim_heap;
}

} // namespace __warpsim

WARPSIM_FUNCTION(void *, malloc, (size_t bytes), __warpsim::heap().allocate(bytes))
WARPSIM_FUNCTION(void, free, (void *memory), memory ? __warpsim::heap().give_back(memory) : void())

/* For CUDA, clang's own <new> has these. */
#include <new>
#ifndef __CLANG_CUDA_WRAPPERS_NEW
#define WARPSIM_NEW_AND_DELETE(brackets)                                                           \
    WARPSIM_FUNCTION(void *, operator new brackets, (size_t bytes), malloc(bytes))                 \
    WARPSIM_FUNCTION(void *, operator new brackets,                                                \
                     (size_t bytes, const std::nothrow_t &) noexcept, malloc(bytes))               \
    WARPSIM_FUNCTION(void *, operator new brackets, (size_t, void *place) noexcept, place)         \
    WARPSIM_FUNCTION(void, operator delete brackets, (void *memory) noexcept, free(memory))        \
    WARPSIM_FUNCTION(void, operator delete brackets, (void *memory, size_t) noexcept,              \
                     free(memory))                                                                 \
    WARPSIM_FUNCTION(void, operator delete brackets, (void *, void *) noexcept, void())

WARPSIM_NEW_AND_DELETE()
WARPSIM_NEW_AND_DELETE([])
#endif

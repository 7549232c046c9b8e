/* Loads and stores with a hint for the caches, and the address spaces behind a pointer. */
#pragma once

#include "language.h"

namespace __warpsim {

/* The widest pieces in which a T can be moved. */
template <int bytes> struct Piece;
#define WARPSIM_PIECE(bytes, ...)                                                                  \
    template <> struct Piece<bytes> { typedef __VA_ARGS__; };
WARPSIM_PIECE(1, uint8_t Type)
WARPSIM_PIECE(2, uint16_t Type)
WARPSIM_PIECE(4, uint32_t Type)
WARPSIM_PIECE(8, unsigned long long Type)
WARPSIM_PIECE(16, unsigned Type __attribute__((ext_vector_type(4))))

template <class T> struct Pieces {
    using Type = typename Piece<(alignof(T) < 16 ? alignof(T) : 16)>::Type;
    Type each[sizeof(T) / sizeof(Type)];
};

} // namespace __warpsim

#ifdef __NVPTX__
/* PTX has no register of one byte, so that piece goes through a wider one. */
#define WARPSIM_LOAD_PIECE(hint, amd)                                                              \
    if constexpr (sizeof(piece) == 16)                                                             \
        asm volatile("ld.global." hint ".v4.u32 {%0, %1, %2, %3}, [%4];"                           \
                     : "=r"(piece.x), "=r"(piece.y), "=r"(piece.z), "=r"(piece.w)                  \
                     : "l"(at)                                                                     \
                     : "memory");                                                                  \
    else if constexpr (sizeof(piece) == 8)                                                         \
        asm volatile("ld.global." hint ".u64 %0, [%1];" : "=l"(piece) : "l"(at) : "memory");       \
    else                                                                                           \
        asm volatile("ld.global." hint ".u%2 %0, [%1];"                                            \
                     : "=r"(word)                                                                  \
                     : "l"(at), "n"(8 * sizeof(piece))                                             \
                     : "memory");                                                                  \
    if constexpr (sizeof(piece) < 8)                                                               \
    piece = word

#define WARPSIM_STORE_PIECE(hint, amd)                                                             \
    if constexpr (sizeof(piece) == 16)                                                             \
        asm volatile("st.global." hint ".v4.u32 [%0], {%1, %2, %3, %4};" ::"l"(at), "r"(piece.x),  \
                     "r"(piece.y), "r"(piece.z), "r"(piece.w)                                      \
                     : "memory");                                                                  \
    else if constexpr (sizeof(piece) == 8)                                                         \
        asm volatile("st.global." hint ".u64 [%0], %1;" ::"l"(at), "l"(piece) : "memory");         \
    else                                                                                           \
        asm volatile("st.global." hint ".u%2 [%0], %1;" ::"l"(at), "r"(unsigned(piece)),           \
                     "n"(8 * sizeof(piece))                                                        \
                     : "memory")
#else
#define WARPSIM_LOAD_PIECE(hint, streams) piece = streams ? __builtin_nontemporal_load(at) : *at
#define WARPSIM_STORE_PIECE(hint, streams)                                                         \
    streams ? __builtin_nontemporal_store(piece, at) : void(*at = piece)
#endif

#define WARPSIM_LOAD(name, ...)                                                                    \
    template <class T> WARPSIM_DEVICE T name(const T *address) {                                   \
        __warpsim::Pieces<T> pieces;                                                               \
        auto *at = (const typename __warpsim::Pieces<T>::Type *)address;                           \
        _Pragma("unroll") for (auto &piece : pieces.each) {                                        \
            unsigned word;                                                                         \
            __VA_ARGS__;                                                                           \
            at++;                                                                                  \
        }                                                                                          \
        return __warpsim::bits_as<T>(pieces);                                                      \
    }

#define WARPSIM_STORE(name, ...)                                                                   \
    template <class T> WARPSIM_DEVICE void name(T *address, __warpsim::Same<T> value) {            \
        auto pieces = __warpsim::bits_as<__warpsim::Pieces<T>>(value);                             \
        auto *at = (typename __warpsim::Pieces<T>::Type *)address;                                 \
        _Pragma("unroll") for (auto piece : pieces.each) {                                         \
            __VA_ARGS__;                                                                           \
            at++;                                                                                  \
        }                                                                                          \
    }

WARPSIM_LOAD(__ldca, WARPSIM_LOAD_PIECE("ca", false))
WARPSIM_LOAD(__ldcg, WARPSIM_LOAD_PIECE("cg", false))
WARPSIM_LOAD(__ldcs, WARPSIM_LOAD_PIECE("cs", true))
WARPSIM_LOAD(__ldlu, WARPSIM_LOAD_PIECE("lu", true))
WARPSIM_LOAD(__ldcv, WARPSIM_LOAD_PIECE("cv", false))
WARPSIM_STORE(__stwb, WARPSIM_STORE_PIECE("wb", false))
WARPSIM_STORE(__stcg, WARPSIM_STORE_PIECE("cg", false))
WARPSIM_STORE(__stcs, WARPSIM_STORE_PIECE("cs", true))
WARPSIM_STORE(__stwt, WARPSIM_STORE_PIECE("wt", false))

#ifdef __NVPTX__
namespace __warpsim {
WARPSIM_FUNCTION(uint8_t, read_only, (const uint8_t *at), __nvvm_ldg_uc(at))
WARPSIM_FUNCTION(uint16_t, read_only, (const uint16_t *at), __nvvm_ldg_us(at))
WARPSIM_FUNCTION(uint32_t, read_only, (const uint32_t *at), __nvvm_ldg_ui(at))
WARPSIM_FUNCTION(uint64_t, read_only, (const Piece<8>::Type *at), __nvvm_ldg_ull(at))
WARPSIM_FUNCTION(Piece<16>::Type, read_only, (const Piece<16>::Type *at), __nvvm_ldg_ui4(at))
} // namespace __warpsim

WARPSIM_LOAD(__ldg, piece = __warpsim::read_only(at))
#else
template <class T>
WARPSIM_FUNCTION(T, __ldg, (const T *address), *address)
#endif

#define WARPSIM_SPACE(name, Name, number, ptx_name, amd_test)                                      \
    WARPSIM_FUNCTION(size_t, __cvta_generic_to_##name, (const void *address),                      \
                     (size_t)(const __attribute__((address_space(number))) void *)address)         \
    WARPSIM_FUNCTION(void *, __cvta_##name##_to_generic, (size_t address),                         \
                     (void *)(__attribute__((address_space(number))) void *)address)               \
    WARPSIM_FUNCTION(unsigned, __is##Name, (const void *address),                                  \
                     WARPSIM_EITHER(__nvvm_isspacep_##ptx_name(address), amd_test))

WARPSIM_SPACE(shared, Shared, 3, shared, __builtin_amdgcn_is_shared(address))
WARPSIM_SPACE(local, Local, 5, local, __builtin_amdgcn_is_private(address))
WARPSIM_SPACE(global, Global, 1, global, !__isShared(address) && !__isLocal(address))
WARPSIM_SPACE(constant, Constant, 4, const, false)

#if defined(__NVPTX__) && __CUDA_ARCH__ >= 900
WARPSIM_FUNCTION(unsigned, __isClusterShared, (const void *address),
                 __nvvm_isspacep_shared_cluster(address))
#else
                WARPSIM_FUNCTION(unsigned, __isClusterShared, (const void *address),
                                 __isShared(address))
#endif

/* Dependent launches. A kernel here never starts before the last one has ended. */
WARPSIM_FUNCTION(void, cudaGridDependencySynchronize, (), void())
WARPSIM_FUNCTION(void, cudaTriggerProgrammaticLaunchCompletion, (), void())

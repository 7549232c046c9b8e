/* The types of elements, as CUDA's and HIP's libraries are told them. */
#pragma once

/* R is real, and C complex. */
/* clang-format off */
#define WARPSIM_DATA_TYPES(P)                                                                      \
    P##_R_32F = 0, P##_R_64F = 1, P##_R_16F = 2, P##_R_8I = 3, P##_C_32F = 4, P##_C_64F = 5,       \
    P##_C_16F = 6, P##_C_8I = 7, P##_R_8U = 8, P##_C_8U = 9, P##_R_32I = 10, P##_C_32I = 11,       \
    P##_R_32U = 12, P##_C_32U = 13, P##_R_16BF = 14, P##_C_16BF = 15, P##_R_4I = 16,               \
    P##_R_4U = 18, P##_R_16I = 20, P##_R_16U = 22, P##_R_64I = 24, P##_R_64U = 26,                 \
    P##_R_8F_E4M3 = 28, P##_R_8F_E5M2 = 29

typedef enum cudaDataType_t { WARPSIM_DATA_TYPES(CUDA) } cudaDataType, cudaDataType_t;
typedef enum hipDataType {
    WARPSIM_DATA_TYPES(HIP), HIP_R_8F_E4M3_FNUZ = 1000, HIP_R_8F_E5M2_FNUZ = 1001
} hipDataType;
/* clang-format on */

typedef enum libraryPropertyType_t {
    MAJOR_VERSION,
    MINOR_VERSION,
    PATCH_LEVEL
} libraryPropertyType;

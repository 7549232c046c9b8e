/* What a texture or surface object points to. The runtime library writes it, and textures.h reads
 * it. */
#pragma once

#include <stdint.h>

/* A fetch by index only needs the first 16 bytes. */
typedef struct __attribute__((aligned(16))) {
    char *texels;
    int width;
    uint8_t texel_bytes, channel_bytes;
    uint8_t kind;          /* a cudaChannelFormatKind */
    uint8_t becomes_float; /* halves, and integers that are read as normalised */

    int height, depth; /* the latter may count layers */
    unsigned pitch;    /* in bytes */
    uint8_t is_filtered, has_unit_coordinates;
    uint8_t address_modes[3];
    uint32_t border[4]; /* the bits of floats */
} WarpsimTexture;

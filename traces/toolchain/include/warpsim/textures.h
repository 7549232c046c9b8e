/* Fetches from texture and surface objects, by the rules of the CUDA guide's "Texture Fetching".
 * The texture unit's addressing and filtering are done here, with ordinary instructions. */
#pragma once

#include "memory.h"
#include "runtime.h"
#include "texture_descriptor.h"

namespace __warpsim {

template <class T> struct Channels {
    static constexpr int count = sizeof(T) / sizeof(ChannelOf<T>);
    ChannelOf<T> each[count];
};

WARPSIM_FUNCTION(WarpsimTexture, descriptor_of, (cudaTextureObject_t object),
                 __ldg((const WarpsimTexture *)object))

WARPSIM_FUNCTION(char *, texel_address,
                 (const WarpsimTexture &texture, size_t x_bytes, int y, int z),
                 texture.texels + (size_t(z) * texture.height + y) * texture.pitch + x_bytes)

/* The 32 bits in which the texture unit returns a channel. */
WARPSIM_DEVICE uint32_t read_channel(const WarpsimTexture &texture, const char *at) {
    if (texture.channel_bytes == 4)
        return __ldg((const uint32_t *)at);
    bool is_byte = texture.channel_bytes == 1,
         is_signed = texture.kind == cudaChannelFormatKindSigned;
    int value = is_byte ? __ldg((const uint8_t *)at) : __ldg((const uint16_t *)at);
    if (texture.kind == cudaChannelFormatKindFloat)
        return bits_as<uint32_t>(float(bits_as<_Float16>(uint16_t(value))));
    if (is_signed)
        value = is_byte ? int8_t(value) : int16_t(value);
    float unit = float(value) / float((is_byte ? 0xff : 0xffff) >> is_signed);
    return texture.becomes_float ? bits_as<uint32_t>(unit < -1 ? -1.0f : unit) : value;
}

template <class Channel> WARPSIM_DEVICE Channel as_channel(uint32_t bits) {
    return __is_floating_point(Channel) ? Channel(bits_as<float>(bits)) : Channel(bits);
}

template <class T>
WARPSIM_DEVICE Channels<T> read_texel(const WarpsimTexture &texture, const char *at) {
    if (texture.texel_bytes == sizeof(T) && texture.channel_bytes == sizeof(ChannelOf<T>))
        return bits_as<Channels<T>>(__ldg((const T *)at));
    Channels<T> texel;
#pragma unroll
    for (int i = 0; i < texel.count; i++) {
        int offset = i * texture.channel_bytes;
        texel.each[i] = as_channel<ChannelOf<T>>(
            offset < texture.texel_bytes ? read_channel(texture, at + offset) : 0);
    }
    return texel;
}

/* Brings an index into [0, size), or returns -1 for the border. */
WARPSIM_DEVICE int apply_address_mode(int index, int size, int mode) {
    if (unsigned(index) < unsigned(size))
        return index;
    if (mode == cudaAddressModeClamp)
        return index < 0 ? 0 : size - 1;
    if (mode == cudaAddressModeBorder)
        return -1;
    int period = mode == cudaAddressModeMirror ? 2 * size : size;
    index %= period;
    index += index < 0 ? period : 0;
    return index < size ? index : period - 1 - index;
}

/* Where a texture has fewer than three axes, z is a layer. */
template <class T, int axes>
WARPSIM_DEVICE Channels<T> texel_at(const WarpsimTexture &texture, int x, int y, int z) {
    x = apply_address_mode(x, texture.width, texture.address_modes[0]);
    y = axes > 1 ? apply_address_mode(y, texture.height, texture.address_modes[1]) : 0;
    z = apply_address_mode(z, texture.depth,
                           axes > 2 ? texture.address_modes[2] : cudaAddressModeClamp);
    if ((x | y | z) >= 0)
        return read_texel<T>(texture,
                             texel_address(texture, size_t(x) * texture.texel_bytes, y, z));
    Channels<T> border;
#pragma unroll
    for (int i = 0; i < border.count; i++)
        border.each[i] = as_channel<ChannelOf<T>>(texture.border[i]);
    return border;
}

/* The texel at or before a coordinate, and the weight of the one after it. */
struct TexelAxis {
    int index;
    float weight;

    WARPSIM_DEVICE float weight_of(bool is_next) const {
        return is_next ? weight : 1 - weight;
    }
};

/* Filtering is between the texels' centres, and its weights have 8 fractional bits. */
WARPSIM_DEVICE TexelAxis texel_axis(const WarpsimTexture &texture, float coordinate, int size) {
    float place = (texture.has_unit_coordinates ? coordinate * size : coordinate) -
                  (texture.is_filtered ? 0.5f : 0);
    place = __builtin_fminf(__builtin_fmaxf(place, -0x1p30f), 0x1p30f);
    float whole = __builtin_floorf(place);
    return {int(whole), __builtin_rintf((place - whole) * 256) / 256};
}

template <class T, int axes>
WARPSIM_DEVICE T sample(cudaTextureObject_t object, float x, float y, float z, int layer) {
    const WarpsimTexture texture = descriptor_of(object);
    TexelAxis u = texel_axis(texture, x, texture.width);
    TexelAxis v = axes > 1 ? texel_axis(texture, y, texture.height) : TexelAxis{0, 0};
    TexelAxis w = axes > 2 ? texel_axis(texture, z, texture.depth) : TexelAxis{layer, 0};
    if (!__is_floating_point(ChannelOf<T>) || !texture.is_filtered)
        return bits_as<T>(texel_at<T, axes>(texture, u.index, v.index, w.index));
    Channels<T> sum = {};
#pragma nounroll
    for (int corner = 0; corner < 1 << axes; corner++) {
        bool right = corner & 1, below = corner & 2, behind = corner & 4;
        float weight = u.weight_of(right) * v.weight_of(below) * w.weight_of(behind);
        Channels<T> texel =
            texel_at<T, axes>(texture, u.index + right, v.index + below, w.index + behind);
#pragma unroll
        for (int i = 0; i < sum.count; i++)
            sum.each[i] += weight * texel.each[i];
    }
    return bits_as<T>(sum);
}

template <class T> WARPSIM_DEVICE T fetch(cudaTextureObject_t object, int index) {
    const WarpsimTexture texture = descriptor_of(object);
    if (unsigned(index) >= unsigned(texture.width))
        return T{};
    return bits_as<T>(read_texel<T>(texture, texture.texels + size_t(index) * texture.texel_bytes));
}

/* A surface's x counts bytes. This is null for an access outside it that is to be passed over. */
template <class T>
WARPSIM_DEVICE T *surface_address(cudaSurfaceObject_t object, int x, int y, int z, int mode) {
    const WarpsimTexture surface = descriptor_of(object);
    int rule = mode == cudaBoundaryModeClamp ? cudaAddressModeClamp : cudaAddressModeBorder;
    x = apply_address_mode(x < 0 ? -1 : x / sizeof(T),
                           surface.width * surface.texel_bytes / sizeof(T), rule);
    y = apply_address_mode(y, surface.height, rule);
    z = apply_address_mode(z, surface.depth, rule);
    if ((x | y | z) >= 0)
        return (T *)texel_address(surface, x * sizeof(T), y, z);
    if (mode == cudaBoundaryModeTrap)
        __builtin_trap();
    return nullptr;
}

template <class T> WARPSIM_DEVICE T value_or_zero(const T *at) {
    return at ? *at : T{};
}

} // namespace __warpsim

#define WARPSIM_UNWRAPPED(...) __VA_ARGS__

/* Each read returns its value, or stores it through a first parameter. */
#define WARPSIM_TEXTURE_READ(name, parameters, ...)                                                \
    template <class T>                                                                             \
    WARPSIM_DEVICE T name(cudaTextureObject_t object, WARPSIM_UNWRAPPED parameters) {              \
        return __VA_ARGS__;                                                                        \
    }                                                                                              \
    template <class T>                                                                             \
    WARPSIM_DEVICE void name(T *value, cudaTextureObject_t object, WARPSIM_UNWRAPPED parameters) { \
        *value = __VA_ARGS__;                                                                      \
    }

WARPSIM_TEXTURE_READ(tex1Dfetch, (int index), __warpsim::fetch<T>(object, index))
WARPSIM_TEXTURE_READ(tex1D, (float x), __warpsim::sample<T, 1>(object, x, 0, 0, 0))
WARPSIM_TEXTURE_READ(tex2D, (float x, float y), __warpsim::sample<T, 2>(object, x, y, 0, 0))
WARPSIM_TEXTURE_READ(tex3D, (float x, float y, float z),
                     __warpsim::sample<T, 3>(object, x, y, z, 0))
WARPSIM_TEXTURE_READ(tex1DLayered, (float x, int layer),
                     __warpsim::sample<T, 1>(object, x, 0, 0, layer))
WARPSIM_TEXTURE_READ(tex2DLayered, (float x, float y, int layer),
                     __warpsim::sample<T, 2>(object, x, y, 0, layer))

#define WARPSIM_SURFACE(name, parameters, ...)                                                     \
    WARPSIM_TEXTURE_READ(                                                                          \
        name##read, (WARPSIM_UNWRAPPED parameters, int mode = cudaBoundaryModeTrap),               \
        __warpsim::value_or_zero(__warpsim::surface_address<T>(object, __VA_ARGS__, mode)))        \
    template <class T>                                                                             \
    WARPSIM_DEVICE void name##write(T value, cudaSurfaceObject_t object,                           \
                                    WARPSIM_UNWRAPPED parameters,                                  \
                                    int mode = cudaBoundaryModeTrap) {                             \
        if (T *at = __warpsim::surface_address<T>(object, __VA_ARGS__, mode))                      \
            *at = value;                                                                           \
    }

WARPSIM_SURFACE(surf1D, (int x), x, 0, 0)
WARPSIM_SURFACE(surf2D, (int x, int y), x, y, 0)
WARPSIM_SURFACE(surf3D, (int x, int y, int z), x, y, z)
WARPSIM_SURFACE(surf2DLayered, (int x, int y, int layer), x, y, layer)

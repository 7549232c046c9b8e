/* A texture or surface object is the address of a descriptor in device memory. The fetches that
 * read it are in the header warpsim/textures.h. */
#include "sim/runtime/library/arena.h"
#include "sim/runtime/library/arrays.h"
#include "sim/runtime/library/errors.h"
#include "sim/runtime/library/memory.h"
#include "sim/runtime/library/mirrors.h"
#include "sim/runtime/library/transfers.h"
#include "traces/toolchain/include/warpsim/texture_descriptor.h"

#include <string.h>

/* Any resource, as the array that it would be. Its memory is NULL if it is not valid. */
static Array as_array(const cudaResourceDesc *resource) {
    if (resource->resType == cudaResourceTypeArray && resource->res.array.array)
        return *resource->res.array.array;
    if (resource->resType == cudaResourceTypeLinear) {
        __typeof__(resource->res.linear) linear = resource->res.linear;
        size_t bytes = element_bytes(linear.desc);
        return (Array){
            {.ptr = linear.devPtr}, linear.desc, {bytes ? linear.sizeInBytes / bytes : 0, 1, 1}};
    }
    if (resource->resType != cudaResourceTypePitch2D)
        return (Array){0};
    __typeof__(resource->res.pitch2D) pitched = resource->res.pitch2D;
    return (Array){{pitched.devPtr, .pitch = pitched.pitchInBytes},
                   pitched.desc,
                   {pitched.width, pitched.height, 1}};
}

static cudaError_t check_sampling(const cudaTextureDesc *sampling, cudaChannelFormatDesc format) {
    bool is_float = format.f == cudaChannelFormatKindFloat;
    bool is_normalised = sampling->readMode == cudaReadModeNormalizedFloat;
    if (!element_bytes(format))
        return cudaErrorInvalidChannelDescriptor;
    if (is_normalised && !is_float && format.x == 32)
        return cudaErrorInvalidNormSetting;
    if (sampling->filterMode == cudaFilterModeLinear && !is_float && !is_normalised)
        return cudaErrorInvalidFilterSetting;
    return cudaSuccess;
}

static WarpsimTexture describe(const Array *array, const cudaTextureDesc *sampling) {
    bool is_float = array->format.f == cudaChannelFormatKindFloat;
    WarpsimTexture texture = {.texels = expose_to_kernels(array->memory.ptr),
                              .width = (int)array->size.width,
                              .height = (int)array->size.height,
                              .depth = (int)array->size.depth,
                              .pitch = (unsigned)array->memory.pitch,
                              .texel_bytes = (uint8_t)element_bytes(array->format),
                              .channel_bytes = (uint8_t)(array->format.x / 8),
                              .kind = (uint8_t)array->format.f,
                              .becomes_float =
                                  is_float ? array->format.x == 16
                                           : sampling->readMode == cudaReadModeNormalizedFloat,
                              .is_filtered = sampling->filterMode == cudaFilterModeLinear,
                              .has_unit_coordinates = sampling->normalizedCoords != 0};
    /* Wrapping and mirroring need normalised coordinates, and otherwise clamp. */
    for (int axis = 0; axis < 3; axis++) {
        cudaTextureAddressMode mode = sampling->addressMode[axis];
        bool holds = sampling->normalizedCoords || mode == cudaAddressModeBorder;
        texture.address_modes[axis] = (uint8_t)(holds ? mode : cudaAddressModeClamp);
    }
    memcpy(texture.border, sampling->borderColor, sizeof texture.border);
    return texture;
}

cudaError_t cudaCreateTextureObject(cudaTextureObject_t *texture, const cudaResourceDesc *resource,
                                    const cudaTextureDesc *sampling,
                                    const struct cudaResourceViewDesc *view) {
    BEGIN_CALL;
    if (!texture || !resource || !sampling)
        return noted(cudaErrorInvalidValue);
    if (view || sampling->sRGB || resource->resType == cudaResourceTypeMipmappedArray)
        refuse("cudaCreateTextureObject: resource views, sRGB and mipmaps are not simulated");
    Array array = as_array(resource);
    if (!array.memory.ptr ||
        (array.size.width | array.size.height | array.memory.pitch) > INT32_MAX)
        return noted(cudaErrorInvalidValue);
    /* Linear memory is only fetched by index, so its filter and address modes do not count. */
    cudaTextureDesc by_index = {.addressMode = {cudaAddressModeBorder},
                                .readMode = sampling->readMode};
    if (resource->resType == cudaResourceTypeLinear)
        sampling = &by_index;
    void *place = NULL;
    cudaError_t error = check_sampling(sampling, array.format);
    if (!error)
        error = allocate(current_gpu, MEMORY_DEVICE, sizeof(WarpsimTexture), &place);
    if (error)
        return noted(error);
    WarpsimTexture descriptor = describe(&array, sampling);
    write_untimed(address_of(place), &descriptor, sizeof descriptor);
    *texture = address_of(place);
    return cudaSuccess;
}

cudaError_t cudaCreateSurfaceObject(cudaSurfaceObject_t *surface,
                                    const cudaResourceDesc *resource) {
    if (!resource || resource->resType != cudaResourceTypeArray)
        return noted(cudaErrorInvalidValue);
    return cudaCreateTextureObject(surface, resource, &(cudaTextureDesc){0}, NULL);
}

cudaError_t cudaDestroyTextureObject(cudaTextureObject_t texture) {
    BEGIN_CALL;
    return texture ? noted(release(pointer_to(texture))) : cudaSuccess;
}

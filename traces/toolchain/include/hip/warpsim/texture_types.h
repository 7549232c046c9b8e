/* How a program describes arrays, textures and surfaces. See api.h. */

/* clang-format off */
enum {
    __gpu(ArrayDefault) = 0, __gpu(ArrayLayered) = 1, __gpu(ArraySurfaceLoadStore) = 2,
    __gpu(ArrayCubemap) = 4, __gpu(ArrayTextureGather) = 8
};

WARPSIM_ENUMERATION(ChannelFormatKind, __gpu(ChannelFormatKindSigned), __gpu(ChannelFormatKindUnsigned),
    __gpu(ChannelFormatKindFloat), __gpu(ChannelFormatKindNone))
WARPSIM_ENUMERATION(ResourceType, __gpu(ResourceTypeArray), __gpu(ResourceTypeMipmappedArray),
    __gpu(ResourceTypeLinear), __gpu(ResourceTypePitch2D))
WARPSIM_ENUMERATION(TextureAddressMode, __gpu(AddressModeWrap), __gpu(AddressModeClamp),
    __gpu(AddressModeMirror), __gpu(AddressModeBorder))
WARPSIM_ENUMERATION(TextureFilterMode, __gpu(FilterModePoint), __gpu(FilterModeLinear))
WARPSIM_ENUMERATION(TextureReadMode, __gpu(ReadModeElementType), __gpu(ReadModeNormalizedFloat))
WARPSIM_ENUMERATION(SurfaceBoundaryMode, __gpu(BoundaryModeZero), __gpu(BoundaryModeClamp),
    __gpu(BoundaryModeTrap))
/* clang-format on */

typedef unsigned long long __gpu(TextureObject_t);
typedef unsigned long long __gpu(SurfaceObject_t);

/* The bits of each channel. */
WARPSIM_STRUCT(ChannelFormatDesc) {
    int x, y, z, w;
    __gpu(ChannelFormatKind) f;
};

WARPSIM_STRUCT(ResourceDesc) {
    __gpu(ResourceType) resType;
    union {
        struct {
            __gpu(Array_t) array;
        } array;
        struct {
            void *devPtr;
            __gpu(ChannelFormatDesc) desc;
            size_t sizeInBytes;
        } linear;
        struct {
            void *devPtr;
            __gpu(ChannelFormatDesc) desc;
            size_t width, height, pitchInBytes;
        } pitch2D;
    } res;
};

WARPSIM_STRUCT(TextureDesc) {
    __gpu(TextureAddressMode) addressMode[3];
    __gpu(TextureFilterMode) filterMode;
    __gpu(TextureReadMode) readMode;
    int sRGB;
    float borderColor[4];
    int normalizedCoords;
    unsigned maxAnisotropy;
    __gpu(TextureFilterMode) mipmapFilterMode;
    float mipmapLevelBias, minMipmapLevelClamp, maxMipmapLevelClamp;
    int disableTrilinearOptimization, seamlessCubemap;
};

static __inline__ __gpu(ChannelFormatDesc)
    __gpu(CreateChannelDesc)(int x, int y, int z, int w, __gpu(ChannelFormatKind) kind) {
    __gpu(ChannelFormatDesc) format = {x, y, z, w, kind};
    return format;
}

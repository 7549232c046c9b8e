// A 15 by 15 filter, fully unrolled. Each thread makes TILE_X by TILE_Y outputs, a block's size apart.
constexpr int SIDE = 4096, FILTER = 15, PITCH = SIDE + FILTER - 1;
constexpr int BLOCK_X = 32, BLOCK_Y = 4, TILE_X = 2, TILE_Y = 2;
constexpr int PATCH_X = BLOCK_X * TILE_X, PATCH_Y = BLOCK_Y * TILE_Y;

__constant__ float weights[FILTER * FILTER];

// `patch` points to the first input of the block, in rows of WIDTH.
template <int WIDTH> __device__ void filter_patch(float *out, const float *patch) {
    float sums[TILE_Y][TILE_X] = {};
    patch += threadIdx.y * WIDTH + threadIdx.x;
#pragma unroll
    for (int i = 0; i < FILTER; i++)
#pragma unroll
        for (int j = 0; j < FILTER; j++)
#pragma unroll
            for (int y = 0; y < TILE_Y; y++)
#pragma unroll
                for (int x = 0; x < TILE_X; x++)
                    sums[y][x] +=
                        patch[(y * BLOCK_Y + i) * WIDTH + x * BLOCK_X + j] * weights[i * FILTER + j];
    out += (blockIdx.y * PATCH_Y + threadIdx.y) * SIDE + blockIdx.x * PATCH_X + threadIdx.x;
#pragma unroll
    for (int y = 0; y < TILE_Y; y++)
#pragma unroll
        for (int x = 0; x < TILE_X; x++)
            out[y * BLOCK_Y * SIDE + x * BLOCK_X] = sums[y][x];
}

__global__ void from_global(float *out, const float *in) {
    filter_patch<PITCH>(out, in + blockIdx.y * PATCH_Y * PITCH + blockIdx.x * PATCH_X);
}

__global__ void from_shared(float *out, const float *in) {
    constexpr int WIDTH = PATCH_X + FILTER - 1, HEIGHT = PATCH_Y + FILTER - 1;
    __shared__ float patch[HEIGHT * WIDTH];
    in += blockIdx.y * PATCH_Y * PITCH + blockIdx.x * PATCH_X;
    for (int y = threadIdx.y; y < HEIGHT; y += BLOCK_Y)
        for (int x = threadIdx.x; x < WIDTH; x += BLOCK_X)
            patch[y * WIDTH + x] = in[y * PITCH + x];
    __syncthreads();
    filter_patch<WIDTH>(out, patch);
}

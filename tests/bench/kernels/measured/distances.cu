// Each thread or block sets its own item against many others.

// The staging area is in global memory, and common to all blocks.
__global__ void nbody(int n, int tile, float4 *positions, float4 *velocities, float4 *staged,
                      float4 *new_positions, float4 *new_velocities) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    float4 own = positions[i];
    float x = 0, y = 0, z = 0;
    for (int first = 0; first < n; first += tile) {
        staged[threadIdx.x] = positions[first + threadIdx.x];
        __syncthreads();
        for (int j = 0; j < tile; j++) {
            float4 other = staged[j];
            float dx = other.x - own.x, dy = other.y - own.y, dz = other.z - own.z;
            float inverse = 1.0f / sqrtf(dx * dx + dy * dy + dz * dz + 50.0f);
            float pull = other.w * inverse * inverse * inverse;
            x += pull * dx;
            y += pull * dy;
            z += pull * dz;
        }
        __syncthreads();
    }
    float4 v = velocities[i];
    new_velocities[i] = make_float4(v.x + x, v.y + y, v.z + z, v.w);
    new_positions[i] = make_float4(own.x + v.x + x / 2, own.y + v.y + y / 2, own.z + v.z + z / 2, own.w);
}

__global__ void kmeans(int n, int features, int clusters, float *points, float *centres, int *nearest) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i >= n)
        return;
    float least = INFINITY;
    int best = 0;
    for (int cluster = 0; cluster < clusters; cluster++) {
        float distance = 0;
        for (int f = 0; f < features; f++) {
            float difference = points[f * n + i] - centres[cluster * features + f];
            distance += difference * difference;
        }
        if (distance < least) {
            least = distance;
            best = cluster;
        }
    }
    nearest[i] = best;
}

// The greatest distance from a point of `from` to its nearest in `to`, by a CAS loop.
__global__ void hausdorff(int n, const float2 *__restrict__ from, const float2 *__restrict__ to,
                          float *__restrict__ greatest) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i >= n)
        return;
    float least = INFINITY;
    for (int j = 0; j < n; j++) {
        float dx = from[i].x - to[j].x, dy = from[i].y - to[j].y;
        least = fminf(least, dx * dx + dy * dy);
    }
    int seen = __float_as_int(*greatest);
    while (least > __int_as_float(seen)) {
        int expected = seen;
        seen = atomicCAS((int *)greatest, expected, __float_as_int(least));
        if (seen == expected)
            break;
    }
}

// Block (x, y) counts the bytes in which rows x and y differ.
__global__ void pair_mismatch(unsigned char *rows, int *counts) {
    constexpr int ROW_BYTES = 4096;
    for (int at = 4 * threadIdx.x; at < ROW_BYTES; at += 512) {
        uchar4 a = *(uchar4 *)(rows + blockIdx.x * ROW_BYTES + at);
        uchar4 b = *(uchar4 *)(rows + blockIdx.y * ROW_BYTES + at);
        atomicAdd(&counts[blockIdx.y * gridDim.x + blockIdx.x],
                  (a.x != b.x) + (a.y != b.y) + (a.z != b.z) + (a.w != b.w));
    }
}

// Neighbourhoods on regular grids.

// A seven-point stencil. Each thread marches through the planes, and keeps its column in registers.
__global__ void march(int nx, int ny, int nz, const float *__restrict__ in, float *__restrict__ out) {
    int x = blockIdx.x * blockDim.x + threadIdx.x, y = blockIdx.y * blockDim.y + threadIdx.y;
    bool inside = x > 0 && x < nx - 1 && y > 0 && y < ny - 1;
    int at = (ny + y) * nx + x;
    float below = 0, here = 0;
    if (inside) {
        below = in[at - nx * ny];
        here = in[at];
    }
    for (int z = 1; z < nz - 1; z++) {
        if (inside) {
            float above = in[at + nx * ny];
            out[at] = below + above + in[at - 1] + in[at + 1] + in[at - nx] + in[at + nx] - 6 * here;
            below = here;
            here = above;
            at += nx * ny;
        }
        __syncthreads();
    }
}

// Row i of the output holds item i of every position's window.
__global__ void im2col(int n, int mask, int channels, int stride, int padding, int dilation, float *in,
                       float *out) {
    int side = (n + 2 * padding - dilation * (mask - 1) - 1) / stride + 1;
    int position = blockIdx.x * blockDim.x + threadIdx.x;
    if (position >= side * side)
        return;
    int top = position / side * stride - padding, left = position % side * stride - padding;
    for (int i = 0; i < channels * mask * mask; i++) {
        int channel = i / (mask * mask), item = i % (mask * mask);
        int y = top + item / mask * dilation, x = left + item % mask * dilation;
        bool inside = y >= 0 && y < n && x >= 0 && x < n;
        out[i * side * side + position] = inside ? in[(channel * n + y) * n + x] : 0;
    }
}

// C = A B + C on tensor cores, with one warp on each 16 x 16 tile of C. B is stored by columns.
#include <cuda_fp16.h>
#include <mma.h>

using namespace nvcuda;

__global__ void wmma_gemm(const half *a, const half *b, float *c, int n, int k) {
    int top = (blockIdx.y * blockDim.y + threadIdx.y) * 16, left = blockIdx.x * 16;
    wmma::fragment<wmma::matrix_a, 16, 16, 16, half, wmma::row_major> from_a;
    wmma::fragment<wmma::matrix_b, 16, 16, 16, half, wmma::col_major> from_b;
    wmma::fragment<wmma::accumulator, 16, 16, 16, float> sums, old;

    wmma::fill_fragment(sums, 0.0f);
    for (int done = 0; done < k; done += 16) {
        wmma::load_matrix_sync(from_a, a + top * k + done, k);
        wmma::load_matrix_sync(from_b, b + left * k + done, k);
        wmma::mma_sync(sums, from_a, from_b, sums);
    }
    wmma::load_matrix_sync(old, c + top * n + left, n, wmma::mem_row_major);
    for (int i = 0; i < sums.num_elements; i++)
        sums.x[i] += old.x[i];
    wmma::store_matrix_sync(c + top * n + left, sums, n, wmma::mem_row_major);
}

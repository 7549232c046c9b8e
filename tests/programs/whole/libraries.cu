/* BLAS in its three spellings, and random numbers in their two. Matrices hold small integers, so
 * that every sum is exact. It prints each check that fails. */
#include <cublas.h>
#include <cublas_v2.h>
#include <curand_kernel.h>
#include <hipblas/hipblas.h>
#include <hiprand/hiprand_kernel.h>
#include <rocblas/rocblas.h>

static int failures;
#define CHECK(...) ((__VA_ARGS__) ? 0 : (failures++, printf("line %d: %s\n", __LINE__, #__VA_ARGS__)))
#define OK(call) CHECK((call) == 0)

using Complex = _Complex double;
static const Complex i_ = {0, 1};
static cublasHandle_t blas;

static Complex conjugate(Complex z) {
    return __builtin_conj(z);
}

/* In managed memory, by columns, with a spare row that no routine may touch. */
template <class T> struct Matrix {
    int rows, columns, step;
    T *data;

    template <class Formula>
    Matrix(int rows, int columns, Formula formula) : rows(rows), columns(columns), step(rows + 1) {
        cudaMallocManaged(&data, sizeof(T) * step * columns);
        for (int j = 0; j < columns; j++)
            for (int i = 0; i < step; i++)
                data[i + j * step] = i < rows ? T(formula(i, j)) : T(99);
    }
    template <class Formula> bool is(Formula formula) const {
        cudaDeviceSynchronize();
        for (int j = 0; j < columns; j++)
            for (int i = 0; i < step; i++)
                if (data[i + j * step] != (i < rows ? T(formula(i, j)) : T(99)))
                    return false;
        return true;
    }
    cuDoubleComplex *z() const {
        return (cuDoubleComplex *)data;
    }
};

#define AT(...) [&](int i, int j) { return __VA_ARGS__; }
#define SUM(count, ...) ({ decltype(({ int k = 0; __VA_ARGS__; })) sum = 0; for (int k = 0; k < (count); k++) sum += __VA_ARGS__; sum; })

static int a(int i, int j) {
    return (3 * i + 5 * j) % 7 - 3;
}
static int b(int i, int j) {
    return (2 * i + j) % 5 - 1;
}
static Complex z(int i, int j) {
    return a(i, j) + b(i, j) * i_;
}

/* A vector is the first row of a matrix, with a step of 2. */
static void level_1() {
    const int n = 3001;
    Matrix<float> x(1, n, a), y(1, n, b);
    float two = 2, result;
    int place;
    OK(cublasSaxpy(blas, n, &two, x.data, -2, y.data, 2));
    CHECK(y.is(AT(b(i, j) + 2 * a(i, n - 1 - j))));
    OK(cublasSdot(blas, n, x.data, 2, x.data, -2, &result));
    CHECK(result == SUM(n, a(0, k) * a(0, n - 1 - k)));
    OK(cublasSnrm2(blas, n, x.data, 2, &result));
    CHECK(fabs(result - sqrt(SUM(n, a(0, k) * a(0, k)))) < 1e-4);
    OK(cublasIsamin(blas, n, x.data, 2, &place));
    CHECK(place == 3 && a(0, 2) == 0);
    OK(cublasSasum(blas, -1, x.data, 2, &result));
    CHECK(result == 0);

    Matrix<Complex> w(1, 5, z);
    Complex dot;
    double three = 3;
    OK(cublasZdscal(blas, 5, &three, w.z(), 2));
    OK(cublasZdotc_64(blas, 5, w.z(), 2, w.z(), 2, (cuDoubleComplex *)&dot));
    CHECK(dot == 9 * SUM(5, conjugate(z(0, k)) * z(0, k)));
}

static void level_2() {
    const Complex alpha = 2 + i_, one = 1;
    const auto *alpha_z = (const cuDoubleComplex *)&alpha, *one_z = (const cuDoubleComplex *)&one;
    Matrix<Complex> m(3, 4, z), x(1, 4, z), y(1, 4, b);
    OK(cublasZgemv(blas, CUBLAS_OP_C, 3, 4, alpha_z, m.z(), m.step, x.z(), 2, one_z, y.z(), 2));
    CHECK(y.is(AT(b(i, j) + alpha * SUM(3, conjugate(z(k, j)) * z(0, k)))));

    Matrix<Complex> h(4, 4, a);
    double two = 2;
    OK(cublasZher(blas, CUBLAS_FILL_MODE_UPPER, 4, &two, x.z(), 2, h.z(), h.step));
    CHECK(h.is(AT(a(i, j) + (i <= j) * 2 * z(0, i) * conjugate(z(0, j)))));

    /* The lower triangle of rows (1), (2 1), (3 4 1), packed, times (1 1 1). */
    const double packed[] = {7, 2, 3, 7, 4, 7}, sums[] = {1, 3, 8};
    Matrix<double> l(6, 1, AT(packed[i])), v(3, 1, AT(sums[i]));
    OK(cublasDtpsv(blas, CUBLAS_FILL_MODE_LOWER, CUBLAS_OP_N, CUBLAS_DIAG_UNIT, 3, l.data, v.data, 1));
    CHECK(v.is(AT(1)));
}

static void level_3() {
    const double two = 2, three = 3, one = 1, zero = 0;
    Matrix<double> p(5, 3, a), q(5, 4, b), c(3, 4, a);
    OK(cublasDgemm(blas, CUBLAS_OP_T, CUBLAS_OP_N, 3, 4, 5, &two, p.data, 6, q.data, 6, &three, c.data, 4));
    CHECK(c.is(AT(3 * a(i, j) + 2 * SUM(5, a(k, i) * b(k, j)))));

    Matrix<double> product(5, 3, AT(0));
    Matrix<double> l(5, 5, b);
    OK(cublasDtrmm(blas, CUBLAS_SIDE_LEFT, CUBLAS_FILL_MODE_LOWER, CUBLAS_OP_N, CUBLAS_DIAG_UNIT, 5,
                   3, &one, l.data, 6, p.data, 6, product.data, 6));
    CHECK(product.is(AT(a(i, j) + SUM(i, b(i, k) * a(k, j)))));
    OK(cublasDtrsm(blas, CUBLAS_SIDE_LEFT, CUBLAS_FILL_MODE_LOWER, CUBLAS_OP_N, CUBLAS_DIAG_UNIT, 5,
                   3, &one, l.data, 6, product.data, 6));
    CHECK(product.is(a));

    Matrix<double> turned(3, 5, b);
    OK(cublasDgeam(blas, CUBLAS_OP_T, CUBLAS_OP_N, 3, 5, &two, p.data, 6, &zero, nullptr, 3, turned.data, 4));
    CHECK(turned.is(AT(2 * a(j, i))));

    Matrix<Complex> w(3, 2, z), square(3, 3, AT(0));
    OK(cublasZherk(blas, CUBLAS_FILL_MODE_LOWER, CUBLAS_OP_N, 3, 2, &one, w.z(), 4, &zero, square.z(), 4));
    CHECK(square.is(AT((i >= j) * SUM(2, z(i, k) * conjugate(z(j, k))))));
}

/* Each batch is two matrices of two columns, side by side. */
static void batches_and_mixed_types() {
    const auto product = AT(SUM(2, a(i, j / 2 * 2 + k) * b(k, j)));
    Matrix<__half> p(2, 4, a), q(2, 4, b), c(2, 4, a);
    const __half one = 1, zero = 0;
    OK(cublasHgemmStridedBatched(blas, CUBLAS_OP_N, CUBLAS_OP_N, 2, 2, 2, &one, p.data, 3, 6, q.data,
                                 3, 6, &zero, c.data, 3, 6, 2));
    CHECK(c.is(product));

    Matrix<signed char> small_p(2, 2, a), small_q(2, 2, b);
    Matrix<int> wide(2, 2, a);
    const int large = (1 << 24) + 1, none = 0;
    OK(cublasGemmEx(blas, CUBLAS_OP_N, CUBLAS_OP_N, 2, 2, 2, &large, small_p.data, CUDA_R_8I, 3,
                    small_q.data, CUDA_R_8I, 3, &none, wide.data, CUDA_R_32I, 3, CUBLAS_COMPUTE_32I,
                    CUBLAS_GEMM_DEFAULT));
    CHECK(wide.is(AT(large * product(i, j))));

    /* Halves above 2,048 are even, and a tie goes to the even fraction. */
    Matrix<__half> x(1, 2, AT(2048 + 2 * j)), y(1, 2, AT(1));
    const float unit = 1;
    OK(cublasAxpyEx(blas, 2, &unit, CUDA_R_32F, x.data, CUDA_R_16F, 2, y.data, CUDA_R_16F, 2, CUDA_R_32F));
    CHECK(y.is(AT(2048 + 4 * j)));

    /* Rows (1 2), (2 2), whose inverse has rows (-1 1), (1 -0.5); and a matrix of ones. */
    Matrix<float> lu(2, 4, AT(j > 1 || i + j == 0 ? 1 : 2)), inverse(2, 2, a);
    Matrix<int> pivots(4, 1, a), info(2, 1, a);
    float **list;
    cudaMallocManaged(&list, 3 * sizeof *list);
    list[0] = lu.data, list[1] = lu.data + 6, list[2] = inverse.data;
    OK(cublasSgetrfBatched(blas, 2, list, 3, pivots.data, info.data, 2));
    CHECK(info.is(AT(2 * i)) && pivots.is(AT(i == 2 ? 1 : 2)));
    OK(cublasSgetriBatched(blas, 2, list, 3, pivots.data, list + 2, 3, info.data, 1));
    CHECK(inverse.is(AT(i != j ? 1 : i ? -0.5 : -1)));
}

static void amds_spellings() {
    const float one = 1, two = 2;
    Matrix<float> p(2, 3, a), c(2, 2, b), d(2, 2, a);
    const auto square = AT(SUM(3, a(i, k) * a(j, k)));
    rocblas_handle roc;
    OK(rocblas_create_handle(&roc));
    const auto f32 = rocblas_datatype_f32_r;
    OK(rocblas_gemm_ex(roc, rocblas_operation_none, rocblas_operation_transpose, 2, 2, 3, &one, p.data,
                       f32, 3, p.data, f32, 3, &two, c.data, f32, 3, d.data, f32, 3, f32,
                       rocblas_gemm_algo_standard, 0, rocblas_gemm_flags_none));
    CHECK(d.is(AT(square(i, j) + 2 * b(i, j))) && c.is(b));
    CHECK(rocblas_sscal(roc, 2, nullptr, c.data, 1) == rocblas_status_invalid_pointer);
    OK(rocblas_destroy_handle(roc));

    hipblasHandle_t hip;
    OK(hipblasCreate(&hip));
    OK(hipblasSsyrk(hip, HIPBLAS_FILL_MODE_UPPER, HIPBLAS_OP_N, 2, 3, &one, p.data, 3, &one, c.data, 3));
    CHECK(c.is(AT(b(i, j) + (i <= j) * square(i, j))));
    CHECK(hipblasSsyrk(hip, hipblasFillMode_t(0), HIPBLAS_OP_N, 2, 3, &one, p.data, 3, &one, c.data,
                       3) == HIPBLAS_STATUS_INVALID_ENUM);
    OK(hipblasDestroy(hip));
}

static void handles_and_mistakes() {
    float host[] = {3, -1, 4, -1, 12}, back[3] = {}, one = 1, *x;
    cudaMalloc(&x, 4 * sizeof(float));
    OK(cublasSetVector(3, sizeof(float), host, 2, x, 1));

    /* A graph reads a scalar in device memory at each launch: x becomes 13 x, and then 169 x. */
    cudaStream_t stream;
    cudaGraph_t graph;
    cudaGraphExec_t ready;
    cudaStreamCreate(&stream);
    OK(cublasSetStream(blas, stream));
    OK(cublasSetPointerMode(blas, CUBLAS_POINTER_MODE_DEVICE));
    cudaStreamBeginCapture(stream, cudaStreamCaptureModeGlobal);
    OK(cublasSnrm2(blas, 3, x, 1, x + 3));
    OK(cublasSscal(blas, 3, x + 3, x, 1));
    cudaStreamEndCapture(stream, &graph);
    cudaGraphInstantiate(&ready, graph, nullptr, nullptr, 0);
    cudaGraphLaunch(ready, stream);
    cudaGraphLaunch(ready, stream);
    OK(cublasGetMatrix(3, 1, sizeof(float), x, 3, back, 3));
    CHECK(back[0] == 3 * 13 * 169 && back[2] == 12 * 13 * 169);

    CHECK(cublasSasum(3, x, 1) == 19 * 13 * 169 && !cublasGetError());
    cublasSgemv('x', 1, 1, 1, x, 1, x, 1, 1, x, 1);
    CHECK(cublasGetError() == CUBLAS_STATUS_INVALID_VALUE);

    OK(cublasSetPointerMode(blas, CUBLAS_POINTER_MODE_HOST));
    CHECK(cublasSscal(nullptr, 3, &one, x, 1) == CUBLAS_STATUS_NOT_INITIALIZED);
    CHECK(cublasSgemv(blas, CUBLAS_OP_N, 2, 1, &one, x, 1, x, 1, &one, x, 1) == 7);
    CHECK(cublasSgemv(blas, CUBLAS_OP_N, -1, 1, &one, x, 1, x, 1, &one, x, 1) == 7);
    CHECK(cublasDotEx(blas, 1, x, CUDA_R_64F, 1, x, CUDA_R_32F, 1, back, CUDA_R_32F, CUDA_R_32F) == 15);
    OK(cublasSgemm(blas, CUBLAS_OP_N, CUBLAS_OP_N, 0, 5, 5, &one, nullptr, 1, nullptr, 5, &one, nullptr, 1));
}

enum { THREADS = 64, SEED = 1234 };

template <class State> __global__ void draw(unsigned *bits, float *normals) {
    State state;
    curand_init(SEED, threadIdx.x * 64 + 1, 0, &state);
    bits[threadIdx.x] = hiprand(&state);
    curand_init(SEED, threadIdx.x * 64 + 1, 0, &state);
    normals[2 * threadIdx.x] = curand_normal(&state);
    normals[2 * threadIdx.x + 1] = hiprand_normal(&state);
}

/* The host API gives each subsequence a turn of `turn` numbers, or of a normal pair. */
template <class State> static void engine(curandRngType_t type, int turn) {
    const int count = 4096 * 4;
    unsigned *bits;
    cudaMallocManaged(&bits, (count + 3 * THREADS) * sizeof *bits);
    float *normals = (float *)bits + count + THREADS;
    draw<State><<<1, THREADS>>>(bits + count, normals);

    curandGenerator_t device, host;
    static float expected[count];
    OK(curandCreateGenerator(&device, type) || curandCreateGeneratorHost(&host, type));
    OK(curandSetPseudoRandomGeneratorSeed(device, SEED) || curandSetPseudoRandomGeneratorSeed(host, SEED));
    OK(curandGenerate(device, bits, count) || curandGenerateNormal(host, expected, count, 0, 1));
    CHECK(curandGenerateNormal(host, expected, 3, 0, 1) == CURAND_STATUS_LENGTH_NOT_MULTIPLE);
    cudaDeviceSynchronize();
    int wrong = 0;
    for (int t = 0; t < 2 * THREADS; t++) {
        int subsequence = t / 2 * 64 + 1;
        wrong += bits[count + t / 2] != bits[subsequence * turn];
        wrong += !(fabs(normals[t] - expected[subsequence * (turn > 1 ? turn : 2) + t % 2]) < 1e-4);
    }
    CHECK(wrong == 0);
    CHECK(fabs(SUM(count, expected[k]) / count) < 0.04);
    CHECK(fabs(SUM(count, expected[k] * expected[k]) / count - 1) < 0.05);
    OK(curandDestroyGenerator(device) || curandDestroyGenerator(host));

    State stepped, skipped;
    curand_init(SEED, 3, 0, &stepped);
    curand_init(SEED, 1, 5001, &skipped);
    skipahead_subsequence(2, &skipped);
    for (int i = 0; i < 5001; i++)
        curand(&stepped);
    CHECK(curand(&stepped) == curand(&skipped));
    CHECK(fabs(SUM(4000, double(curand_poisson(&stepped, k % 2 ? 3 : 47))) / 4000 - 25) < 0.4);
}

static void random_numbers() {
    engine<curandState>(CURAND_RNG_PSEUDO_DEFAULT, 1);
    engine<hiprandStateMRG32k3a_t>(CURAND_RNG_PSEUDO_MRG32K3A, 1);
    engine<curandStatePhilox4_32_10_t>(CURAND_RNG_PSEUDO_PHILOX4_32_10, 4);

    /* Random123's known answer for a counter and a key of 0, and L'Ecuyer's first number. */
    curandStatePhilox4_32_10_t philox;
    curand_init(0, 0, 0, &philox);
    uint4 four = curand4(&philox);
    CHECK(four.x == 0x6627e8d5 && four.y == 0xe169c58d && four.z == 0xbc57ac4c && four.w == 0x9b00dbd8);
    curandStateMRG32k3a mrg;
    curand_init(0, 0, 0, &mrg);
    CHECK(fabs(curand_uniform_double(&mrg) - 0.1270111220) < 1e-9);

    /* 16 skips of 2^63 steps are one subsequence of XORWOW's. */
    curandState far, next;
    curand_init(SEED, 0, 0, &far);
    curand_init(SEED, 1, 0, &next);
    for (int i = 0; i < 16; i++)
        skipahead(1ULL << 63, &far);
    CHECK(curand(&far) == curand(&next));
}

int main(int count, char **) {
    OK(cublasCreate(&blas));
    if (count > 1) {
        float *x, sum;
        cudaMalloc(&x, 100 * sizeof(float));
        return cublasSasum(blas, 51, x, 2, &sum);
    }
    level_1();
    level_2();
    level_3();
    batches_and_mixed_types();
    amds_spellings();
    handles_and_mistakes();
    random_numbers();
    OK(cublasDestroy(blas));
    return failures;
}

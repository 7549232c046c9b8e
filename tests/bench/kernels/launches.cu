// Usage: launches KIND COUNT ELEMENTS. For the benchmark of whole programs.
#include <chrono>
#include <iostream>
#include <string>
#include <vector>

__global__ void scale(float *y, const float *x, float factor, int n) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < n)
        y[i] += factor * x[i];
}

// Its branch depends on what the last launch wrote.
__global__ void bounce(float *x, int n) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < n && x[i] < 1e30f)
        x[i] += 1;
}

int main(int, char **argv) {
    std::string kind = argv[1];
    int count = std::stoi(argv[2]), n = std::stoi(argv[3]), blocks = (n + 255) / 256;
    std::vector<float> host(n, 1);
    float *x, *y;
    cudaMalloc(&x, n * sizeof(float));
    cudaMalloc(&y, n * sizeof(float));
    cudaMemcpy(x, host.data(), n * sizeof(float), cudaMemcpyHostToDevice);
    cudaMemset(y, 0, n * sizeof(float));
    auto start = std::chrono::steady_clock::now();
    for (int i = 0; i < count; i++) {
        if (kind == "steered")
            bounce<<<blocks, 256>>>(x, n);
        else
            scale<<<blocks, 256>>>(y, x, kind == "counted" ? i + 2 : 2, n);
        if (kind == "waited") {
            cudaDeviceSynchronize();
            start = std::chrono::steady_clock::now();
        }
    }
    cudaMemcpy(host.data(), y, n * sizeof(float), cudaMemcpyDeviceToHost);
    std::cout << (std::chrono::steady_clock::now() - start).count() << " ns\n";
}

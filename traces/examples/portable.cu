// A portability layer in the manner of Kokkos: the kernel is a template over a driver, which holds a
// lambda that has captured its views. A small driver is a parameter, and a large one is read from
// constant memory.
#include <cuda_runtime.h>
#include <stddef.h>

namespace layer {

template <typename T> struct View {
    void *record; // counts references on the host
    T *data;
    size_t extent;

    __device__ T &operator()(size_t i) const { return data[i]; }
};

template <typename Body> struct ParallelFor {
    Body body;
    unsigned begin, end;

    __device__ void operator()() const {
        unsigned stride = blockDim.y * gridDim.x;
        for (unsigned i = begin + blockIdx.x * blockDim.y + threadIdx.y; i < end; i += stride)
            body(i);
    }
};

__constant__ unsigned long driver_buffer[512];

template <typename Driver> __global__ void launch_local(const Driver driver) {
    driver();
}

template <typename Driver> __global__ void launch_constant() {
    (*reinterpret_cast<const Driver *>(driver_buffer))();
}

template <typename Body> void parallel_for(unsigned count, Body body, bool is_large) {
    ParallelFor<Body> driver{body, 0, count};
    dim3 block(1, 128), grid((count + 127) / 128);
    if (is_large) {
        cudaMemcpyToSymbol(driver_buffer, &driver, sizeof driver);
        launch_constant<ParallelFor<Body>><<<grid, block>>>();
    } else {
        launch_local<<<grid, block>>>(driver);
    }
}

} // namespace layer

void gather(layer::View<double> y, double a, layer::View<double> x, layer::View<int> index,
            bool is_large) {
    layer::parallel_for(
        y.extent, [y, a, x, index] __device__(unsigned i) { y(i) += a * x(index(i)); }, is_large);
}

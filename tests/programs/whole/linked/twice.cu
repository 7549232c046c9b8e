/* No host code refers to anything here, so only device code can draw it from a library. */
__device__ int twice(int a) {
    return 2 * a;
}

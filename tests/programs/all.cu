// The kernels whose values are tested, in one file so that the tests start few compilers.
#include "../../validate/programs/sgemm.cu"
#include "collectives.cu"
#include "grids.cu"
#include "groups.cu"
#include "irregular.cu"
#include "language.cu"
#include "wmma.cu"

#include "sim/runtime/cc/refusals.h"

#include "model/support/pattern.h"
#include "sim/runtime/cc/device_symbols.h"
#include "traces/isa/kernel_names.h"
#include "traces/toolchain/tool.h"

/* The names of a library's headers, files and functions all start alike, in some letter case. */
static const struct {
    const char *name, *start;
} MISSING[] = {{"cuFFT", "cufft"},
               {"hipFFT", "hipfft"},
               {"rocFFT", "rocfft"},
               {"cuSPARSE", "cusparse"},
               {"hipSPARSE", "hipsparse"},
               {"rocSPARSE", "rocsparse"},
               {"cuSOLVER", "cusolver"},
               {"hipSOLVER", "hipsolver"},
               {"rocSOLVER", "rocsolver"},
               {"cuDNN", "cudnn"},
               {"MIOpen", "miopen"},
               {"NCCL", "nccl"},
               {"RCCL", "rccl"},
               {"NVRTC", "nvrtc"},
               {"hipRTC", "hiprtc"},
               {"nvJitLink", "nvjitlink"},
               {"cuBLASLt", "cublaslt"},
               {"hipBLASLt", "hipblaslt"},
               {"cuBLASXt", "cublasxt"},
               {"cuTENSOR", "cutensor"},
               {"hipTensor", "hiptensor"},
               {"NPP", "npp"},
               {"nvJPEG", "nvjpeg"},
               {"cuFile", "cufile"},
               {"NVSHMEM", "nvshmem"},
               {"rocSHMEM", "rocshmem"},
               {"CUPTI", "cupti"},
               {"NVML", "nvml|nvidia-ml"},
               {"ROCm SMI", "rocm_smi|rsmi_"},
               {"rocWMMA", "rocwmma"},
               {"MPI", "p?mpi(ch|cxx|_\\w+)?\\b"},
               {"OpenMP offload", "omptarget|omp_target_|__tgt_"},
               {"drawing with OpenGL", "(cuda|hip)_?gl(_interop|[A-Z])"}};

/* CMake adds cublasLt to cublas, so only its header and calls are refused. */
const char *const OWN_LIBRARIES[] = {"cuda",
                                     "cudart",
                                     "cudart_static",
                                     "cudadevrt",
                                     "culibos",
                                     "cublas",
                                     "cublas_static",
                                     "cublasLt",
                                     "cublasLt_static",
                                     "curand",
                                     "curand_static",
                                     "nvToolsExt",
                                     "amdhip64",
                                     "hsa-runtime64",
                                     "hipblas",
                                     "rocblas",
                                     "hiprand",
                                     "rocrand",
                                     "roctx64",
                                     "roctracer64",
                                     "rocprofiler-sdk-roctx",
                                     NULL};

bool refuse_feature(const char *what, const char *sign, GError **error) {
    return fail(error, "%s is not simulated, and the program needs it (%s)", what, sign);
}

static bool check_name(const char *name, const char *sign, GError **error) {
    for (size_t i = 0; i < G_N_ELEMENTS(MISSING); i++) {
        g_autofree char *pattern = g_strdup_printf("(\\A|/)(%s)", MISSING[i].start);
        if (matches(pattern, name))
            return refuse_feature(MISSING[i].name, sign, error);
    }
    return true;
}

bool check_library(const char *name, bool *is_ours, GError **error) {
    g_autofree char *option = g_strconcat("-l", name, NULL);
    *is_ours = g_strv_contains(OWN_LIBRARIES, name);
    return *is_ours || check_name(name, option, error);
}

bool check_compilers_messages(const char *messages, GError **error) {
    g_autofree char *header =
        first_match("fatal error: '?([^' :]+)(?:' file not found|: No such file)", messages);
    g_autofree char *include = g_strdup_printf("#include <%s>", header ? header : "");
    if (header && !check_name(header, include, error))
        return false;
    /* A toolkit's own header, from a folder given with -I, is found but does not compile. */
    g_autofree char *culprit = first_match(
        "^(?:/usr/local/cuda|/opt/rocm)\\S*/(\\w+\\.h):\\d+:\\d+: (?:fatal )?error", messages);
    if (culprit && !check_name(culprit, culprit, error))
        return false;
    g_autofree char *launch =
        first_match("^(\\S+:\\d+):\\d+: error: (?:reference to __global__ function|"
                    "kernel launch from __device__|.*\\bcuda(?:GetParameterBuffer|LaunchDevice))",
                    messages);
    g_autofree char *where = g_strconcat("a kernel launches another at ", launch, NULL);
    return !launch || refuse_feature("dynamic parallelism", where, error);
}

static bool check_undefined(const char *symbol, GError **error) {
    if (g_str_has_prefix(symbol, DEVICE_SYMBOL_PREFIX)) {
        g_autofree char *name = demangled(symbol + strlen(DEVICE_SYMBOL_PREFIX));
        return fail(error,
                    "device code uses %s, which no file defines; give the file that does, compiled "
                    "with -dc, -rdc=true or -fgpu-rdc",
                    name);
    }
    g_autofree char *call = g_strconcat("it calls ", symbol, NULL);
    if (!check_name(symbol, call, error))
        return false;
    return !g_regex_match_simple(
               "\\A(cuda|cu|hip|cublas|curand|hipblas|hiprand|nvtx|roctx)[A-Z]\\w+\\z", symbol,
               G_REGEX_RAW, 0) ||
           fail(error, "%s is not simulated, and the program calls it", symbol);
}

bool check_linkers_messages(const char *messages, GError **error) {
    g_auto(GStrv) lines = g_strsplit(messages, "\n", 0);
    for (GStrv line = lines; *line; line++) {
        g_autofree char *symbol =
            first_match("undefined (?:reference to [`']|symbol: )([^']+)", *line);
        if (symbol && !check_undefined(symbol, error))
            return false;
    }
    return true;
}

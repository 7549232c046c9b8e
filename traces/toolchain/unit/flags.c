/* The flags of clang's that can change a unit's code, or how its source is read. */
#include "traces/toolchain/unit/unit.h"

#define SWITCH(names) "-f(no-)?(" names ")"

static const char *const PATTERNS[] = {
    /* The preprocessor */
    "-(isystem|iquote|idirafter)/.*", "--include=.+", "-U\\w+", "-pthread",
    /* The language */
    "-std=[\\w+]+", SWITCH("exceptions|rtti|(un)?signed-char|short-enums|char8_t|ms-extensions"),
    SWITCH("openmp|openmp-simd|wrapv|strict-aliasing"),
    "-f(bracket-depth|template-depth|constexpr-depth|constexpr-steps)[=-]\\d+",
    /* Arithmetic and loops */
    SWITCH("fast-math|approx-func|reciprocal-math|finite-math-only|unsafe-math-optimizations"),
    SWITCH("math-errno|signed-zeros|unroll-loops|slp-vectorize|vectorize"), "-ffp-contract=[\\w-]+",
    /* Either machine */
    "-m(?!llvm|link)[\\w.=+-]+", SWITCH("(gpu|cuda|hip)-(?!rdc)[a-z0-9-]+(=[\\w-]+)?"),
    "--gpu-max-threads-per-block=\\d+"};

bool is_unit_flag(const char *flag) {
    for (size_t i = 0; i < G_N_ELEMENTS(PATTERNS); i++) {
        g_autofree char *whole = g_strdup_printf("\\A(%s)\\z", PATTERNS[i]);
        if (g_regex_match_simple(whole, flag, G_REGEX_RAW | G_REGEX_DOTALL, 0))
            return true;
    }
    return false;
}

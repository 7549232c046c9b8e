/* Loops of CUDA, as both compilers leave them: which can be skipped, and where a skip lands. */
#include "tests/traces/readers/launch/planning.h"
#include "tests/traces/toolchain/compiling.h"

TestSuite(cuda_loops, .timeout = TIMEOUT_SECONDS);

enum { LANES = 32, LONG_TRIPS = 16, KEPT_TRIPS = 3 };

/* Compiles each body as a kernel, and gives a launch of two one-warp blocks for each. `a` is zeros,
 * `c` counts up in thousands, `n` is 1,003, `s` is 5 and `i` is the thread. */
static Workload *launches_of(const char *const *bodies, const char *compiler) {
    g_autoptr(GString) code = g_string_new("");
    g_autoptr(GString) plan = g_string_new("buffer a = f32[2^24] = 0\nbuffer b = f32[2^24]\n"
                                           "buffer c = i32[1024] = ramp(0, 1000)\n");
    g_string_append_printf(plan, "source k.cu --compiler %s\n", compiler);
    for (unsigned k = 0; bodies[k]; k++) {
        g_string_append_printf(code,
                               "__global__ void k%02u(float *a, float *b, int *c, int n, int s) {\n"
                               "int i = threadIdx.x; volatile int *v = c; %s }\n",
                               k, bodies[k]);
        g_string_append_printf(plan, "launch k%02u<<<2, %d>>>(a, b, c, 1003, 5) regs 32\n", k,
                               LANES);
    }
    write_file("k.cu", code->str);
    return plan_build(plan_of(plan->str, NULL));
}

static KernelSource *open_launch(const Workload *workload, unsigned index) {
    GpuConfig config = gpu_named("a100-sxm4-80gb", "");
    g_autoptr(GError) error = NULL;
    KernelSource *source =
        workload_open_launch(workload, workload_command(workload, index), &config, &error);
    require_no_error(error);
    return source;
}

/* Gives each lane's global addresses, in order. With `skips`, the first long loop that is in no
 * other leaves out all but its first trip and its last few. The caller frees the arrays. */
static void trace(const Workload *workload, unsigned index, bool skips, GArray *lanes[LANES]) {
    g_autoptr(KernelSource) source = open_launch(workload, index);
    for (unsigned lane = 0; lane < LANES; lane++)
        lanes[lane] = g_array_new(false, false, sizeof(uint64_t));
    BlockStream *block = source->methods->open_block(source);
    void *warp = block->warps[0];
    for (WarpOp op; source->methods->next(warp, &op);) {
        bool is_global = is_memory_class(op.instruction->op_class) && op.space == SPACE_GLOBAL;
        FOR_EACH_BIT (lane, is_global ? op.access.mask : 0)
            g_array_append_vals(lanes[lane], (uint64_t[]){lane_address(&op.access, lane)}, 1);
        unsigned loop = op.instruction->loop;
        if (!skips || !loop || source->loops[loop].depth > 0)
            continue;
        uint64_t left = source->skipping->trips_left(warp, loop);
        if (left > LONG_TRIPS) {
            source->skipping->skip_trips(warp, loop, left - KEPT_TRIPS);
            skips = false;
        }
    }
    require_no_error(source->error);
    source->methods->close_block(source, block);
}

/* Whether `part` is `whole` with one stretch cut out. */
static bool is_cut_from(const GArray *part, const GArray *whole) {
    const uint64_t *few = (const uint64_t *)part->data, *all = (const uint64_t *)whole->data;
    if (part->len > whole->len)
        return false;
    unsigned at = 0;
    while (at < part->len && few[at] == all[at])
        at++;
    while (at < part->len && few[at] == all[at + whole->len - part->len])
        at++;
    return at == part->len;
}

static void expect_exact_skip(const Workload *workload, unsigned index) {
    GArray *whole[LANES], *part[LANES];
    trace(workload, index, false, whole);
    trace(workload, index, true, part);
    unsigned all = 0, kept = 0;
    for (unsigned lane = 0; lane < LANES; lane++) {
        EXPECT_EQ(is_cut_from(part[lane], whole[lane]), true);
        all += whole[lane]->len;
        kept += part[lane]->len;
        g_array_unref(whole[lane]);
        g_array_unref(part[lane]);
    }
    EXPECT_EQ(kept < all / 2, true);
}

static const char *const SKIPPED[] = {
    "for (float *p = b + i, *end = b + 32 * n; p < end; p += 32) *p = 1;",
    "for (float *p = b + i * n, *end = p + n; p != end;) *p++ = 1;",
    "for (int k = n; k--;) b[k * s + i] = 1;",
    "for (size_t k = i; k < 99 * (size_t)n; k += blockDim.x * gridDim.x) b[k] = 1;",
    "for (int k = 0; k < n; k++) { if (k % 3 == 0 || a[k] < 0) continue; b[k * s + i] = 1; }",
    "for (int k = i;; __syncthreads()) { b[k] = 1; k += 32; if (k >= 32 * n) break; }",
    "for (int k = 0; k * blockDim.x + i < 99 * n; k++) b[k * blockDim.x + i] = 1;",
    /* Strides and bounds that are only known at run time. */
    "for (int k = i, stride = c[1]; k < 999 * n; k += stride) b[k] = 1;",
    "for (int k = i; k < 99 * n; k += i + 50) b[k] = 1;",
    "for (int k = c[i]; k < c[i + 1]; k++) b[i] += a[k];",
    /* Several bounds, of which lanes meet different ones. */
    "for (int k = 0; k < n && 9 * i + k * s < 5100; k++) b[9 * i + k * s] = 1;",
    "for (int k = 0; k < n; k++) { int j = 9 * i + k * s; if (j >= 5100) return; b[j] = 1; } "
    "b[0] = 2;",
    /* Indices that advance under a condition, in an inner loop, or by more and more. */
    "int at = i; for (int k = 0; k < n; k++) { if (i % 7 < s) { b[at] = 1; at += 8 * s; } "
    "__syncthreads(); } b[at] = 2;",
    "int at = i; for (int k = 0; k < n; k++) { if (i % 7 < s) { b[at] = 1; at += s; } "
    "else { c[0] = 1; at += i; } __syncthreads(); } b[at] = 2;",
    "float *p = b + i; for (int k = 0; k < n; k++) { for (int j = 0; j < i % 3; j++) *p++ = 1; "
    "__syncthreads(); } *p = 2;",
    "int at = 0; for (int k = 0; k < n; k++) { b[at + i] = 1; at += k; } b[at] = 2;",
    "int last = 0; for (int k = i; k < 32 * n; k += 32) { b[last] = a[k]; last = k; }",
    /* What feeds a CAS retry loop, and what holds one. */
    "float m = 9; for (int k = 0; k < n; k++) m = fminf(m, a[k + i]); int old = c[i], seen; "
    "do { seen = old; old = atomicCAS(c + i, seen, max(seen, (int)m)); } while (old != seen);",
    "for (int k = 0; k < n; k++) { int old = c[i], seen; "
    "do { seen = old; old = atomicCAS(c + i, seen, seen ^ (int)a[k]); } while (old != seen); }",
    NULL};

static void expect_exact_skips(const char *compiler) {
    g_autoptr(Workload) workload = launches_of(SKIPPED, compiler);
    for (unsigned k = 0; SKIPPED[k]; k++) {
        now_checking("%s", SKIPPED[k]);
        expect_exact_skip(workload, k);
    }
}

Test(cuda_loops, a_skip_lands_on_the_addresses_of_a_whole_run) {
    expect_exact_skips("clang");
}

Test(cuda_loops, it_also_does_in_the_code_of_nvcc) {
    skip_without("nvcc");
    expect_exact_skips("nvcc");
}

Test(cuda_loops, none_is_skipped_where_a_later_address_would_be_wrong) {
    const char *const *bodies = LIST(
        "int at = i; for (int k = 0; k < n; k++) if (k % 7 < s) b[at++] = a[k]; b[at] = 2;",
        "int at = i; for (int k = 0; k < n; k++) { if (i < s) at += at / 99; b[k] = 1; } "
        "b[at] = 2;",
        "for (int k = 0; k < n; k++) { if (a[k] > 0) break; b[k] = 1; }",
        "for (int k = 0; k < c[1]; k++) c[i] = k;",
        "int m = 0; for (int k = 0; k < n; k++) m ^= k * k; int old = *c, seen; "
        "do { seen = old; old = atomicCAS(c, seen, seen ^ m); } while (old != seen); b[old] = 1;");
    g_autoptr(Workload) workload = launches_of(bodies, "clang --flag -fno-unroll-loops");
    for (unsigned k = 0; bodies[k]; k++) {
        now_checking("%s", bodies[k]);
        GArray *whole[LANES], *part[LANES];
        trace(workload, k, false, whole);
        trace(workload, k, true, part);
        for (unsigned lane = 0; lane < LANES; lane++) {
            EXPECT_EQ(part[lane]->len, whole[lane]->len);
            g_array_unref(whole[lane]);
            g_array_unref(part[lane]);
        }
    }
}

/* 1,003 trips leave some over, however far the loop is unrolled. */
Test(cuda_loops, an_unrolled_chain_ends_early_unless_its_last_link_is_used) {
    const char *chain = "unsigned x = i + 1; for (int k = 0; k < n; k++) "
                        "{ x ^= x << 13; x ^= x >> 17; b[x & 0xffff] = 1; }";
    g_autoptr(Workload) workload =
        launches_of(LIST(chain, text_of("%s a[x & 0xffff] = 1;", chain)), "clang");
    for (unsigned is_used = 0; is_used < 2; is_used++) {
        GArray *lanes[LANES];
        trace(workload, is_used, true, lanes);
        EXPECT_EQ(lanes[0]->len < 100, !is_used);
        for (unsigned lane = 0; lane < LANES; lane++)
            g_array_unref(lanes[lane]);
    }
}

static void expect_sampling(const char *const *bodies, bool is_allowed) {
    g_autoptr(Workload) workload = launches_of(bodies, "clang");
    for (unsigned k = 0; bodies[k]; k++) {
        now_checking("%s", bodies[k]);
        g_autoptr(KernelSource) source = open_launch(workload, k);
        EXPECT_EQ(source->skipping != NULL, is_allowed);
    }
}

Test(cuda_loops, retrying_a_cas_is_no_wait) {
    expect_sampling(LIST("int old; do old = *v; while (atomicCAS(c, old, old * 3 + i) != old);",
                         "for (int old = *v; i > old;) old = atomicCAS(c, old, i);",
                         "for (int old = *v, seen; old < i; old = seen == old ? i : seen) "
                         "seen = atomicCAS(c, old, i);",
                         "atomicCAS((unsigned short *)c + i, 0, 1);",
                         "for (int k = i; a[k] > 0; k++) for (int old = *v; k > old;) "
                         "old = atomicCAS(c, old, k);",
                         "for (int h = i;; h = (h + 1) % n) { int old = atomicCAS(c + h, 0, i); "
                         "if (!old || old == i) break; }",
                         "for (unsigned h = i;; h = (h + 1) % n) { int old = v[h]; "
                         "if (!old) old = atomicCAS(c + h, 0, i); if (!old || old == i) break; }",
                         "for (int k = i; a[k] > 0; k++) b[atomicAdd(c, 1)] = 1;"),
                    true);
}

Test(cuda_loops, locks_flags_and_look_backs_are_waits) {
    expect_sampling(
        LIST("while (atomicCAS(c, 0, 1)); *b += 1; atomicExch(c, 0);",
             "for (int tries = 1; atomicCAS(c, 0, tries); tries++); *b += 1; atomicExch(c, 0);",
             "for (int old = *v, open; open = old & ~1, (old = atomicCAS(c, open, open | 1)) != "
             "open;); *b += 1; atomicAnd(c, ~1);",
             "for (;;) { int old = *v; if (old < 2 && atomicCAS(c, old, old + 1) == old) break; }",
             "for (int old = atomicAdd(c, 1); old < n;) old = atomicCAS(c, old, old);",
             "int ticket = atomicAdd(c, 1); while (atomicAdd(c + 1, 0) != ticket); v[1] += 1;",
             "while (!v[i]); v[i + 1] = 1;",
             "while (atomicCAS((unsigned short *)c, 0, 1)); *b += 1; *v = 0;",
             "__shared__ int go; do { __syncthreads(); if (!i) go = *v; __syncthreads(); } "
             "while (!go); v[1] = 1;",
             "for (int at = n; at >= 0;) { int flag = v[at]; if (flag > 1) break; at -= flag; } "
             "v[n + 1] = 2;"),
        false);
}

Test(cuda_loops, a_stride_of_0_skips_nothing) {
    g_autoptr(Workload) workload =
        launches_of(LIST("for (int k = 0, stride = *c; k < n; k += stride) b[k] = 1;"), "clang");
    g_autoptr(KernelSource) source = open_launch(workload, 0);
    BlockStream *block = source->methods->open_block(source);
    WarpOp op;
    do
        cr_assert(source->methods->next(block->warps[0], &op));
    while (!op.instruction->loop);
    EXPECT_EQ(source->skipping->trips_left(block->warps[0], op.instruction->loop), 0);
    source->methods->close_block(source, block);
}

/* A billion trips are far past the point at which catching up gives up, with a warning. */
Test(cuda_loops, a_block_that_is_left_out_does_not_run_all_that_feeds_its_cas) {
    g_autoptr(Workload) workload =
        launches_of(LIST("int m = 0; for (int k = 0; k < n * n * n; k++) m = max(m, k % (i + 9)); "
                         "for (int old = *v; m > old;) old = atomicCAS(c, old, m);"),
                    "clang");
    g_autoptr(KernelSource) source = open_launch(workload, 0);
    source->skipping->seek_block(source, 1);
    require_no_error(source->error);
    Warnings warnings = warnings_new();
    source->methods->add_warnings(source, &warnings);
    for (unsigned i = 0; i < warnings.texts->len; i++)
        cr_expect(!strstr(warnings.texts->pdata[i], "steers by memory"));
    warnings_destroy(&warnings);
}

#include "tests/bench/synthetic_trace.h"

#include <errno.h>
#include <inttypes.h>
#include <stdio.h>

enum { WARP_THREADS = 32, LINE_BYTES = 128 };

/* It streams, since the benchmark's own peak memory is a floor under that of its children. */
static void write_warp(FILE *file, unsigned warp, unsigned trips, uint64_t *address) {
    (void)fprintf(file, "warp = %u\ninsts = %u\n", warp, trips * INSTRUCTIONS_PER_TRIP + 1);
    for (unsigned trip = 0; trip < trips; trip++, *address += LINE_BYTES)
        (void)fprintf(file,
                      "0000 ffffffff 1 R4 LDG.E 1 R2 4 1 0x%" PRIx64 " 4\n"
                      "0010 ffffffff 1 R5 FADD 2 R5 R4 0\n"
                      "0020 ffffffff 0 BAR.SYNC 0 0\n"
                      "0030 ffffffff 0 BRA 0 0\n",
                      *address);
    (void)fputs("0040 ffffffff 0 EXIT 0 0\n", file);
}

static void write_trace(FILE *file, TraceShape shape) {
    (void)fprintf(file,
                  "-kernel name = synthetic\n-grid dim = (%u,1,1)\n-block dim = (%u,1,1)\n"
                  "-nregs = 16\n-binary version = 70\n-accelsim tracer version = 3\n\n",
                  shape.blocks, shape.warps * WARP_THREADS);
    uint64_t address = UINT64_C(1) << 40U;
    for (unsigned block = 0; block < shape.blocks; block++) {
        (void)fprintf(file, "#BEGIN_TB\nthread block = %u,0,0\n", block);
        for (unsigned warp = 0; warp < shape.warps; warp++)
            write_warp(file, warp, shape.trips, &address);
        (void)fputs("#END_TB\n", file);
    }
}

bool synthetic_trace_write(const char *path, TraceShape shape, GError **error) {
    FILE *file = fopen(path, "w");
    if (file) {
        write_trace(file, shape);
        bool is_written = !ferror(file);
        if (fclose(file) == 0 && is_written)
            return true;
    }
    return fail(error, "cannot write %s: %s", path, g_strerror(errno));
}

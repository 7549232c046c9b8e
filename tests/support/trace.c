#include "tests/support/trace.h"

static unsigned count_of(char wanted, const char *text) {
    unsigned count = 0;
    for (; *text; text++)
        count += *text == wanted;
    return count;
}

const char *trace_header(unsigned version, unsigned blocks, unsigned threads, const char *extra) {
    return text_of("-kernel name = fixture\n"
                   "-grid dim = (%u,1,1)\n"
                   "-block dim = (%u,1,1)\n"
                   "-nregs = 16\n"
                   "-binary version = 70\n"
                   "-shmem base_addr = 0x00007f0001000000\n"
                   "-local mem base_addr = 0x00007f0000000000\n"
                   "-accelsim tracer version = %u\n"
                   "%s\n"
                   "#traces format = PC mask dest_num [reg_dests] opcode src_num [reg_srcs] ...\n",
                   blocks, threads, version, extra);
}

const char *trace_block(unsigned index, const char *warps) {
    g_autoptr(GString) text = g_string_new(NULL);
    g_auto(GStrv) lines = g_strsplit(warps, "|", -1);
    for (unsigned warp = 0; lines[warp]; warp++)
        g_string_append_printf(text, "warp = %u\ninsts = %u\n%s", warp, count_of('\n', lines[warp]),
                               lines[warp]);
    return text_of("#BEGIN_TB\nthread block = %u,0,0\n%s#END_TB\n", index, text->str);
}

const char *write_trace(const char *name, const char *extra, const char *warps) {
    unsigned threads = 32 * (count_of('|', warps) + 1);
    return write_file(name,
                      text_of("%s%s", trace_header(5, 1, threads, extra), trace_block(0, warps)));
}

static void append_loads(GString *text, unsigned first_line, unsigned loads) {
    g_string_append_printf(text, "insts = %u\n", loads + loads / 100);
    for (unsigned i = 0; i < loads; i++) {
        g_string_append_printf(text, "0000 ffffffff 1 R2 LDG.E 0 4 2 0x%x", (first_line + i) * 128);
        g_string_append(text, " 4 4 4 4 4 4 4 4 4 4 4 4 4 4 4 4 4 4 4 4 4 4 4 4 4 4 4 4 4 4 4 0\n");
        if (i % 100 == 99)
            g_string_append(text, "0010 ffffffff 0 BAR.SYNC 0 0 0\n");
    }
}

const char *write_long_trace(const char *name, unsigned blocks, unsigned warps, unsigned loads) {
    g_autoptr(GString) text = g_string_new(trace_header(5, blocks, 32 * warps, ""));
    for (unsigned block = 0; block < blocks; block++) {
        g_string_append_printf(text, "#BEGIN_TB\nthread block = %u,0,0\n", block);
        for (unsigned warp = 0; warp < warps; warp++) {
            g_string_append_printf(text, "warp = %u\n", warp);
            append_loads(text, (block * warps + warp) * loads, loads);
        }
        g_string_append(text, "#END_TB\n");
    }
    return write_file(name, text->str);
}

/* Links relocatable units as LLVM's IR, and compiles them as one, as hipcc does for -fgpu-rdc. */
#include "traces/isa/kernel_names.h"
#include "traces/toolchain/cache.h"
#include "traces/toolchain/unit/unit.h"

/* Clang's own ending differs between PTX and AMD's code. */
#define CLANGS_ENDING "(?:\\.|__)(?:intern|static)(?:\\.|__)[0-9a-f]+"

static gboolean rename_symbol(const GMatchInfo *match, GString *result, void *unit) {
    g_autofree char *sigil = g_match_info_fetch(match, 1), *name = g_match_info_fetch(match, 2);
    g_autofree char *symbol = device_unit_symbol(unit, name);
    g_string_append_printf(result, "%s%s", sigil, symbol);
    return false;
}

static void note_own_symbols(DeviceUnit *unit, const char *ir) {
    g_autoptr(GRegex) marked = g_regex_new("@(\\w+?)" CLANGS_ENDING, G_REGEX_RAW, 0, NULL);
    g_autoptr(GMatchInfo) match = NULL;
    G_GNUC_UNUSED g_autoptr(GMutexLocker) held = g_mutex_locker_new(&unit->lock);
    for (g_regex_match(marked, ir, 0, &match); g_match_info_matches(match);
         g_match_info_next(match, NULL))
        g_hash_table_add(unit->own_symbols, g_match_info_fetch(match, 1));
}

GBytes *rename_own_symbols(DeviceUnit *unit, GBytes *ir) {
    g_autofree char *text = text_of_bytes(ir);
    note_own_symbols(unit, text);
    g_autoptr(GRegex) symbol =
        g_regex_new("([@$])(\\w+?)(?:" CLANGS_ENDING ")?\\b", G_REGEX_RAW, 0, NULL);
    g_autofree char *renamed =
        g_regex_replace_eval(symbol, text, -1, 0, 0, rename_symbol, unit, NULL);
    /* Where a kernel uses a static variable before host code does, clang has it use a second,
     * undefined one without the ending. That is now the same symbol, declared twice. */
    g_autoptr(GRegex) second = g_regex_new("^@\\w+" PRIVATE_SYMBOL_ENDING "\\w+ = external .*\n",
                                           G_REGEX_RAW | G_REGEX_MULTILINE, 0, NULL);
    char *result = g_regex_replace_literal(second, renamed, -1, 0, "", 0, NULL);
    return g_bytes_new_take(result, strlen(result));
}

/* Clang links only bitcode. It lies in the cache, so that the link's result is found there too. */
static char *as_bitcode(const DeviceUnit *unit, const Built *ir, GError **error) {
    g_autofree char *given = text_of_bytes(ir->output);
    /* Files have to agree on this flag, and their functions say the same for themselves. */
    g_autoptr(GRegex) flushing =
        g_regex_new("(?<=\"nvvm-reflect-ftz\", i32 )1", G_REGEX_RAW, 0, NULL);
    g_autofree char *text = g_regex_replace_literal(flushing, given, -1, 0, "0", 0, NULL);
    g_auto(Digest) key = digest_new();
    digest_text(&key, text);
    digest_text(&key, unit->source.clang);
    g_autofree char *path = cache_path("bitcode", &key, error);
    if (!path || cache_has(path))
        return g_steal_pointer(&path);
    g_autoptr(Workspace) workspace = workspace_new(error);
    if (!workspace || !workspace_write(workspace, "unit.ll", text, error))
        return NULL;
    g_autofree char *input = g_build_filename(workspace, "unit.ll", NULL);
    g_autofree char *output = g_build_filename(workspace, "unit.bc", NULL);
    g_autofree char *triple = first_match("^target triple = \"(.*)\"", text);
    char *command[] = {unit->source.clang,
                       "-cc1",
                       "-triple",
                       triple ? triple : "",
                       "-emit-llvm-bc",
                       "-disable-llvm-passes",
                       "-fcuda-short-ptr",
                       "-mllvm",
                       "-nvptx-short-ptr",
                       input,
                       "-o",
                       output,
                       NULL};
    g_autofree char *messages = tool_run_within(command, TOOL_UNLIMITED, error);
    g_autoptr(GBytes) bitcode = messages ? read_bytes(output, error) : NULL;
    return bitcode && cache_store(path, bitcode, 0600, error) ? g_steal_pointer(&path) : NULL;
}

static bool add_to_link(GStrvBuilder *flags, DeviceUnit *unit, const Build *build,
                        const char *added_flag, GError **error) {
    g_auto(Built) ir = {0};
    g_autofree char *bitcode =
        build_unit(unit, build, added_flag, &ir, error) ? as_bitcode(unit, &ir, error) : NULL;
    if (bitcode)
        g_strv_builder_add_many(flags, "-Xclang", "-mlink-bitcode-file", "-Xclang", bitcode, NULL);
    return bitcode != NULL;
}

bool build_units(const GPtrArray *units, const Build *build, const char *added_flag, Built *built,
                 GError **error) {
    DeviceUnit *first = units->pdata[0];
    if (!first->is_relocatable)
        return build_unit(first, build, added_flag, built, error);
    g_autoptr(GStrvBuilder) builder = g_strv_builder_new();
    for (unsigned i = 0; i < units->len; i++)
        if (!add_to_link(builder, units->pdata[i], build, added_flag, error))
            return false;
    g_auto(GStrv) flags = g_strv_builder_end(builder);
    /* They are linked into an empty file, which so gets the usual options for the target. */
    Source empty;
    bool is_built =
        source_init_for_program(&empty, "the linked files",
                                &(CompileOptions){first->source.clang, .text = ""}, error) &&
        run_build(build, (CompileJob){.source = &empty, .own_flags = flags}, built, error);
    source_clear(&empty);
    return is_built;
}

#include "traces/toolchain/source.h"

#include "model/support/line_reader.h"

static GStrv copy_of(const char *const *list) {
    return list ? g_strdupv((GStrv)list) : g_new0(char *, 1);
}

static bool is_installed(const char *name) {
    g_autofree char *path = g_find_program_in_path(name);
    return path != NULL;
}

const char *installed_clang(void) {
    static const char *const NAMES[] = {USUAL_CLANG, "clang-21", "clang-20", "clang-19"};
    for (size_t i = 0; i < G_N_ELEMENTS(NAMES); i++)
        if (is_installed(NAMES[i]))
            return NAMES[i];
    return USUAL_CLANG;
}

/* Rather than the script that `warpsim cc --toolkit` writes. */
static bool has_real_nvcc(void) {
    g_autofree char *nvcc = g_find_program_in_path("nvcc");
    g_autofree char *folder = nvcc ? g_path_get_dirname(nvcc) : NULL;
    g_autofree char *mark = folder ? g_build_filename(folder, TOOLKIT_MARK, NULL) : NULL;
    return mark && !g_file_test(mark, G_FILE_TEST_EXISTS);
}

static bool check_path_for_nvcc(const char *path, GError **error) {
    const char *special = strpbrk(path, "$`\"\\");
    return !special ||
           fail(error,
                "%s: nvcc runs its own steps through a shell, which would misread the %c; "
                "rename it, or compile with clang",
                path, *special);
}

static bool check_paths_for_nvcc(const Source *source, GError **error) {
    for (GStrv folder = source->include_folders; *folder; folder++)
        if (!check_path_for_nvcc(*folder, error))
            return false;
    return check_path_for_nvcc(source->path, error);
}

/* Nvcc refuses most of clang's flags. It takes -O1, but only for the host's code. Its shell
 * would misread punctuation. */
static bool flags_suit_nvcc(const Source *source) {
    for (GStrv flag = source->flags; *flag; flag++)
        if (g_regex_match_simple("\\A-O[^3]|[^\\w=.,+/-]", *flag, G_REGEX_RAW, 0))
            return false;
    return true;
}

static bool choose_compilers(Source *source, const char *chosen, GError **error) {
    g_autofree char *name = g_path_get_basename(chosen ? chosen : "");
    bool is_nvcc = strstr(name, "nvcc"), is_clang = chosen && !is_nvcc && strstr(name, "clang");
    source->nvcc = g_strdup(is_nvcc ? chosen : "nvcc");
    source->clang =
        g_strdup(is_clang && !g_str_equal(chosen, "clang") ? chosen : installed_clang());
    if (is_nvcc) {
        source->nvcc_use = NVCC_DEMANDED;
        return check_paths_for_nvcc(source, error);
    }
    if (!chosen && has_real_nvcc() && check_paths_for_nvcc(source, NULL) && flags_suit_nvcc(source))
        source->nvcc_use = NVCC_PREFERRED;
    return !chosen || is_clang ||
           fail(error,
                "unknown compiler '%s'; give clang or nvcc, or the name or path of either, "
                "such as clang-20",
                chosen);
}

bool source_init(Source *source, const char *path, const CompileOptions *options, GError **error) {
    *source = (Source){.path = g_strdup(path),
                       .text = g_strdup(options->text),
                       .include_folders = copy_of(options->include_folders),
                       .definitions = copy_of(options->definitions),
                       .flags = copy_of(options->flags),
                       .files = options->files};
    for (GStrv definition = source->definitions; *definition; definition++)
        if (!g_ascii_isalpha(**definition) && **definition != '_')
            return fail(error,
                        "-D '%s' does not start with a macro's name; write NAME or NAME=VALUE",
                        *definition);
    const char *standing = g_getenv("WARPSIM_COMPILER");
    if (standing && !*standing)
        standing = NULL;
    return choose_compilers(source, options->compiler ? options->compiler : standing, error);
}

bool source_init_for_program(Source *source, const char *path, const CompileOptions *options,
                             GError **error) {
    CompileOptions with_clang = *options;
    const char *chosen = options->compiler ? options->compiler : g_getenv("WARPSIM_COMPILER");
    g_autofree char *name = g_path_get_basename(chosen ? chosen : "");
    with_clang.compiler = chosen && *chosen && !strstr(name, "nvcc") ? chosen : "clang";
    bool is_valid = source_init(source, path, &with_clang, error);
    source->is_of_program = true;
    return is_valid;
}

Source source_copy(const Source *source, const char *added_flag) {
    g_autoptr(GStrvBuilder) flags = g_strv_builder_new();
    g_strv_builder_addv(flags, (const char **)source->flags);
    g_strv_builder_add_many(flags, added_flag, NULL);
    Source copy = *source;
    copy.path = g_strdup(source->path);
    copy.text = g_strdup(source->text);
    copy.clang = g_strdup(source->clang);
    copy.nvcc = g_strdup(source->nvcc);
    copy.include_folders = g_strdupv(source->include_folders);
    copy.definitions = g_strdupv(source->definitions);
    copy.flags = g_strv_builder_end(flags);
    return copy;
}

void source_clear(Source *source) {
    g_free(source->path);
    g_free(source->text);
    g_free(source->clang);
    g_free(source->nvcc);
    g_strfreev(source->include_folders);
    g_strfreev(source->definitions);
    g_strfreev(source->flags);
}

static bool tests_macro(const char *text, const char *names) {
    g_autofree char *pattern =
        g_strdup_printf("^[ \\t]*#[ \\t]*(el)?if(.|(?<=\\\\)\\n)*?(%s)", names);
    return g_regex_match_simple(pattern, text, G_REGEX_MULTILINE | G_REGEX_RAW, 0);
}

static char *text_of(const Source *source) {
    return source->text ? g_strdup(source->text) : read_text_file(source->path, NULL);
}

bool source_has_openmp_offload(const Source *source) {
    g_autofree char *text = text_of(source);
    return text &&
           g_regex_match_simple(OPENMP_OFFLOAD_PATTERN, text, G_REGEX_MULTILINE | G_REGEX_RAW, 0);
}

bool source_only_knows_cuda_arch(const Source *source) {
    for (GStrv definition = source->definitions; *definition; definition++)
        if (g_str_has_prefix(*definition, "__CUDA_ARCH__"))
            return false;
    g_autofree char *text = text_of(source);
    return text && tests_macro(text, "\\b__CUDA_ARCH__\\b") &&
           !tests_macro(text, "__HIP|__AMD|__gfx|__GFX|_HIP\\b|ROCM");
}

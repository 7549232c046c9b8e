#include "traces/toolchain/wrapper.h"

/* Clang hands the main file's bare name on to itself, where an @ counts again. */
bool needs_wrapper(const CompileJob *job) {
    g_autofree char *name = g_path_get_basename(job->source->path);
    return job->source->text || (job->instances && *job->instances) || name[0] == '@';
}

/* Includes the file, or holds its text. Taking a kernel's address instantiates it. */
static char *wrapper(const CompileJob *job) {
    const char *path = job->source->path;
    g_autofree char *whole = absolute_path(path);
    GString *text = g_string_new(NULL);
    g_autofree char *quoted = g_strescape(path, NULL);
    if (job->source->text)
        g_string_printf(text, "#line 1 \"%s\"\n%s\n", quoted, job->source->text);
    else
        g_string_printf(text, "#include \"%s\"\n", whole);
    for (unsigned i = 0; job->instances && job->instances[i]; i++)
        g_string_append_printf(text,
                               "#line 1 \"--kernel\"\n"
                               "void *warpsim_instance_%u() { return (void *)&%s; }\n",
                               i, job->instances[i]);
    return g_string_free(text, false);
}

/* The shell of nvcc would trip over the punctuation of others, and under clang they would change
 * the names in warpsim's own header. */
bool suits_command_line(const char *definition, bool is_nvcc) {
    return g_regex_match_simple(is_nvcc ? "\\A[\\w=.+-]+\\z"
                                        : "\\A(_|NDEBUG\\b|(CUDA|HIP)_API_PER_THREAD)",
                                definition, G_REGEX_RAW, 0);
}

static char *definitions_header(const Source *source, bool is_nvcc) {
    GString *text = g_string_new(NULL);
    for (GStrv definition = source->definitions; *definition; definition++) {
        g_auto(GStrv) parts = g_strsplit(*definition, "=", 2);
        if (!suits_command_line(*definition, is_nvcc))
            g_string_append_printf(text, "#define %s %s\n", parts[0], parts[1] ? parts[1] : "1");
    }
    return g_string_free(text, false);
}

bool write_inputs(const CompileJob *job, bool is_nvcc, const Workspace *workspace, GError **error) {
    g_autofree char *text = wrapper(job), *definitions = definitions_header(job->source, is_nvcc);
    return workspace_write(workspace, "wrapper.cu", text, error) &&
           workspace_write(workspace, "definitions.h", definitions, error);
}

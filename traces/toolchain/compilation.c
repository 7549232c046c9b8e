#include "traces/toolchain/compilation.h"

#include "model/support/line_reader.h"
#include "model/support/memo.h"
#include "model/support/pattern.h"
#include "traces/isa/kernel_names.h"
#include "traces/toolchain/ptxas.h"
#include "traces/toolchain/unit/unit.h"

#include <errno.h>
#include <glib/gstdio.h>

#define USUAL_AMD_TARGET "gfx942"

enum { USUAL_WIDTH = 32, MOST_FILE_MIB = 256 };

struct Compilation {
    Source source;
    GPtrArray *units; /* where it is of a whole program; the source is then the first's */
    char *added_flag; /* to those of the units, or null */
    GStrv instances;
    GArray *targets;
    Code *given;
    Memo *codes, *facts;  /* Code and KernelFacts */
    InputFiles *included; /* by the builds of the digest */
};

static bool ends_in(const char *path, const char *endings) {
    g_autofree char *pattern = g_strdup_printf("\\.(%s)\\z", endings);
    return matches(pattern, path);
}

bool compilation_recognises(const char *path) {
    return ends_in(path, "cu|cuh|hip|cpp|cc|cxx|hpp|h|ptx|s|amdgcn");
}

bool names_a_template_instance(const char *name) {
    return g_regex_match_simple("\\A[\\w: ]+<[^;\\n]*> *\\z", name, G_REGEX_RAW, 0);
}

const Source *compilation_source(const Compilation *compilation) {
    return &compilation->source;
}

const GArray *compilation_targets(const Compilation *compilation) {
    return compilation->targets;
}

const Code *compilation_given(const Compilation *compilation) {
    return compilation->given;
}

static bool check_file(const char *path, GError **error) {
    GStatBuf status;
    if (g_stat(path, &status) != 0 || g_access(path, R_OK) != 0)
        return fail(error, "%s: cannot be read: %s", path, g_strerror(errno));
    if (!S_ISREG(status.st_mode))
        return fail(error, "%s: is not an ordinary file; give one of CUDA, HIP, PTX or assembly",
                    path);
    if (status.st_size > MOST_FILE_MIB << 20)
        return fail(error, "%s: is over the limit of %d MiB; give a file with fewer kernels", path,
                    MOST_FILE_MIB);
    return true;
}

static char *read_code_text(const char *path, GError **error) {
    g_autofree char *text = NULL;
    size_t size = 0;
    if (!g_file_get_contents(path, &text, &size, error))
        return NULL;
    /* NVRTC counts the string's end in the size of its PTX, so programs save that too. */
    while (size > 0 && text[size - 1] == '\0')
        size--;
    end_lines_at_bare_returns(text, text + size);
    if (strlen(text) == size)
        return g_steal_pointer(&text);
    fail(error, "%s: is binary or UTF-16; save it as UTF-8 text, as %s writes it", path,
         ends_in(path, "ptx") ? "nvcc -ptx" : "hipcc -S --cuda-device-only");
    return NULL;
}

static Code *read_given(const Source *source, GError **error) {
    const char *path = source->path;
    g_autofree char *text = source->text ? g_strdup(source->text) : read_code_text(path, error);
    if (!text)
        return NULL;
    return ends_in(path, "ptx") ? code_from_ptx(path, text, source->files, error)
                                : code_from_amdgcn(path, text, source->files, error);
}

typedef struct {
    Compilation *compilation;
    const Build *build;
    GStrv instances;
} CodeRequest;

/* The digest asks for these two, so its list of headers does not depend on what else was built. */
static bool is_usual(const Build *build) {
    if (build->maker == CLANG_TO_AMDGCN)
        return g_str_equal(build->target->name, USUAL_AMD_TARGET) && build->warp_size == 64;
    return build->maker == CLANG_TO_PTX && build->warp_size == USUAL_WIDTH &&
           g_str_equal(build_architecture(build), build_architecture(&(Build){0}));
}

static void *make_code(const void *data, GError **error) {
    const CodeRequest *request = data;
    Compilation *compilation = request->compilation;
    const Build *build = request->build;
    CompileJob job = {.source = &compilation->source,
                      .instances = request->instances,
                      .included = is_usual(build) ? compilation->included : NULL};
    g_auto(Built) built = {0};
    bool is_built = compilation->units ? build_units(compilation->units, build,
                                                     compilation->added_flag, &built, error)
                                       : run_build(build, job, &built, error);
    return is_built ? parse_built(&built, job.source, build, error) : NULL;
}

static const Code *code_with(Compilation *compilation, const Build *build, GStrv instances,
                             GError **error) {
    g_autofree char *names = g_strjoinv("\n", instances);
    g_autofree char *name = build_name(build), *key = g_strconcat(name, " ", names, NULL);
    return memo_get(compilation->codes, key, make_code,
                    &(CodeRequest){compilation, build, instances}, (GDestroyNotify)code_free,
                    error);
}

/* Instantiating what the file instantiates too does no harm, so one compilation is usually enough.
 * But a name may be only a part of one of the file's own, and no C++. */
const Code *compilation_build(Compilation *compilation, Build build, GError **error) {
    const Code *code = code_with(compilation, &build, compilation->instances, NULL);
    if (code)
        return code;
    g_autofree GStrv missing = g_new0(char *, g_strv_length(compilation->instances) + 1);
    code = code_with(compilation, &build, missing, error);
    if (!code)
        return NULL;
    GStrv next = missing;
    for (GStrv name = compilation->instances; *name; name++)
        if (!names_a_kernel(code->exports, *name))
            *next++ = *name;
    return code_with(compilation, &build, missing, error);
}

static void digest_code(const Code *code, Digest *digest) {
    digest_text(digest, code ? code_text(code) : NULL);
}

static void digest_builds(Compilation *compilation, Digest *digest) {
    const Target *amd = target_named(compilation->targets, USUAL_AMD_TARGET);
    digest_code(compilation_build(compilation, (Build){CLANG_TO_AMDGCN, amd, 64, 64}, NULL),
                digest);
    const Code *ptx =
        compilation_build(compilation, (Build){CLANG_TO_PTX, .warp_size = USUAL_WIDTH}, NULL);
    if (!ptx && compilation->source.nvcc_use != NVCC_UNUSED)
        ptx = compilation_build(compilation, (Build){NVCC_TO_PTX, .warp_size = USUAL_WIDTH}, NULL);
    digest_code(ptx, digest);
    digest_number(digest, compilation->source.nvcc_use);
}

void compilation_digest(Compilation *compilation, Digest *digest) {
    if (compilation->units)
        for (unsigned i = 0; i < compilation->units->len; i++)
            digest_unit(compilation->units->pdata[i], digest);
    else if (compilation->given)
        digest_code(compilation->given, digest);
    else
        digest_builds(compilation, digest);
    /* The rest may matter to other targets alone. */
    const Source *source = &compilation->source;
    digest_text(digest, source->text);
    digest_file(digest, source->path);
    input_files_digest(compilation->included, digest);
    g_autofree char *definitions = g_strjoinv("\n", source->definitions),
                    *flags = g_strjoinv("\n", source->flags);
    digest_text(digest, definitions);
    digest_text(digest, flags);
}

typedef struct {
    Compilation *compilation;
    const Code *code;
    const Target *target;
} FactsRequest;

/* Ptxas does not know the instructions that stand for a wider warp's. */
static void *make_facts(const void *data, GError **error) {
    const FactsRequest *request = data;
    const Code *code = request->code;
    if (code->warp_size > USUAL_WIDTH)
        code = compilation_build(request->compilation,
                                 (Build){code->maker, request->target, .warp_size = USUAL_WIDTH},
                                 NULL);
    if (code)
        return ask_ptxas(&request->compilation->source, code->ptx,
                         request->target->toolchain.native, error);
    fail(error, "the file does not compile for warps of %d", USUAL_WIDTH);
    return NULL;
}

TargetFacts compilation_facts(Compilation *compilation, const Code *code, const Target *target,
                              const char *kernel) {
    if (!target)
        return facts_unknown("no compiler is known for this GPU's target");
    const Toolchain *toolchain = &target->toolchain;
    if (toolchain->runs_amdgcn)
        return (TargetFacts){.idioms = toolchain->idioms};
    g_autofree char *key = g_strdup_printf("%s %p", toolchain->native, (const void *)code);
    g_autoptr(GError) reason = NULL;
    const KernelFacts *kernels =
        memo_get(compilation->facts, key, make_facts, &(FactsRequest){compilation, code, target},
                 (GDestroyNotify)g_hash_table_unref, &reason);
    TargetFacts facts =
        kernels ? kernel_facts_find(kernels, kernel, target->name) : facts_unknown(reason->message);
    facts.unrolls_by = toolchain->unrolls_by;
    facts.idioms = toolchain->idioms;
    add_listed_swap_loops(&facts, toolchain, code->ptx, kernel);
    return facts;
}

static Compilation *compilation_without_source(const char *const *instances) {
    Compilation *compilation = g_new0(Compilation, 1);
    compilation->instances = instances ? g_strdupv((GStrv)instances) : g_new0(char *, 1);
    compilation->targets = targets_read();
    compilation->codes = memo_new();
    compilation->facts = memo_new();
    compilation->included = input_files_new();
    return compilation;
}

Compilation *compilation_of_units(GPtrArray *units, const char *added_flag, InputFiles *files) {
    Compilation *compilation = compilation_without_source(NULL);
    compilation->units = g_ptr_array_ref(units);
    compilation->added_flag = g_strdup(added_flag);
    compilation->source = source_copy(&((const DeviceUnit *)units->pdata[0])->source, added_flag);
    compilation->source.files = files;
    return compilation;
}

Compilation *compilation_new(const char *path, const CompileOptions *options, GError **error) {
    options = options ? options : &(const CompileOptions){0};
    g_autoptr(Compilation) compilation = compilation_without_source(options->instances);
    if (!source_init(&compilation->source, path, options, error) ||
        !(options->text || check_file(path, error)))
        return NULL;
    input_files_add(options->files, path);
    if (!ends_in(path, "ptx|s|amdgcn"))
        return g_steal_pointer(&compilation);
    compilation->given = read_given(&compilation->source, error);
    return compilation->given ? g_steal_pointer(&compilation) : NULL;
}

void compilation_free(Compilation *compilation) {
    if (!compilation)
        return;
    input_files_free(compilation->included);
    memo_free(compilation->facts);
    memo_free(compilation->codes);
    code_free(compilation->given);
    g_array_unref(compilation->targets);
    g_strfreev(compilation->instances);
    g_clear_pointer(&compilation->units, g_ptr_array_unref);
    g_free(compilation->added_flag);
    source_clear(&compilation->source);
    g_free(compilation);
}

#include "traces/toolchain/ptxas.h"

#include "model/support/scope.h"
#include "traces/toolchain/cache.h"
#include "traces/toolchain/tool.h"

typedef struct {
    const char *path;
    const Source *source;
} Ptxas;

static char *find_ptxas(const Source *source) {
    g_autofree char *nvcc = g_find_program_in_path(source->nvcc);
    g_autofree char *real = nvcc ? realpath(nvcc, NULL) : NULL;
    g_autofree char *folder = real ? g_path_get_dirname(real) : NULL;
    g_autofree char *beside = folder ? g_build_filename(folder, "ptxas", NULL) : NULL;
    return g_find_program_in_path(beside && g_file_test(beside, G_FILE_TEST_EXISTS) ? beside
                                                                                    : "ptxas");
}

static char *run_ptxas(const Ptxas *ptxas, const char *text, const char *architecture,
                       GError **error) {
    g_autoptr(Workspace) workspace = workspace_new(error);
    if (!workspace || !workspace_write(workspace, "input.ptx", text, error))
        return NULL;
    g_autoptr(GStrvBuilder) builder = g_strv_builder_new();
    g_strv_builder_add_many(builder, ptxas->path, "-v", "-arch", architecture, NULL);
    if (ptxas->source->most_registers)
        command_add(builder, "--maxrregcount=%u", ptxas->source->most_registers);
    command_add(builder, "%s/input.ptx", workspace);
    g_strv_builder_add(builder, "-o");
    command_add(builder, "%s/output", workspace);
    g_auto(GStrv) command = g_strv_builder_end(builder);
    return tool_run_within(command, ptxas->source->is_of_program ? TOOL_UNLIMITED : TOOL_LIMITED,
                           error);
}

static char *assemble(const Ptxas *ptxas, const char *text, const char *architecture,
                      GError **error) {
    g_auto(Digest) key = digest_new();
    g_autofree char *stamp = file_stamp(ptxas->path);
    digest_text(&key, stamp);
    digest_text(&key, text);
    digest_text(&key, architecture);
    digest_number(&key, ptxas->source->most_registers);
    g_autofree char *path = cache_path("ptxas", &key, NULL);
    char *report = NULL;
    if (path && cache_has(path) && g_file_get_contents(path, &report, NULL, NULL))
        return report;
    report = run_ptxas(ptxas, text, architecture, error);
    g_autoptr(GBytes) bytes = path && report ? g_bytes_new(report, strlen(report)) : NULL;
    if (bytes)
        cache_store(path, bytes, 0600, NULL);
    return report;
}

/* It names the newest version of PTX that it reads when it refuses a newer one. */
static char *newest_version(const Ptxas *ptxas, const char *architecture) {
    g_autoptr(GError) refusal = NULL;
    g_free(assemble(ptxas, ".version 99.9\n", architecture, &refusal));
    return refusal ? first_match("current version is '([\\d.]+)'", refusal->message) : NULL;
}

static char *with_directive(const char *text, const char *directive, const char *value) {
    g_autofree char *pattern = g_strdup_printf("^\\s*\\.%s\\s+\\K[\\w.]+", directive);
    g_autoptr(GRegex) regex = g_regex_new(pattern, G_REGEX_MULTILINE | G_REGEX_RAW, 0, NULL);
    return g_regex_replace_literal(regex, text, -1, 0, value, 0, NULL);
}

/* PTX that claims to need a newer GPU or toolkit seldom does, and inline PTX may need a newer one
 * than clang claims. So what is refused is tried again with other claims. */
static char *assemble_for(const Ptxas *ptxas, const char *text, const char *architecture,
                          GError **error) {
    char *report = assemble(ptxas, text, architecture, NULL);
    if (report)
        return report;
    g_autofree char *version = newest_version(ptxas, architecture);
    g_autofree char *retargeted = with_directive(text, "target", architecture);
    g_autofree char *renewed = version ? with_directive(retargeted, "version", version) : NULL;
    return assemble(ptxas, renewed ? renewed : retargeted, architecture, error);
}

static unsigned number_before(const char *line, const char *words) {
    const char *digits = strstr(line, words);
    if (!digits)
        return 0;
    while (digits > line && g_ascii_isdigit(digits[-1]))
        digits--;
    return (unsigned)strtoul(digits, NULL, 10);
}

/* A kernel's lines are followed by those of the functions that it calls. */
static KernelFacts *read_report(const char *report, const char *architecture) {
    g_autofree char *compiler = g_strconcat("ptxas for ", architecture, NULL);
    KernelFacts *kernels = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free);
    TargetFacts *facts = NULL;
    g_auto(GStrv) lines = g_strsplit(report, "\n", 0);
    for (GStrv line = lines; *line; line++) {
        char *name = first_match("Compiling entry function '(.*?)'", *line);
        if (name) {
            facts = g_new0(TargetFacts, 1);
            facts->compiler = intern(compiler);
            g_hash_table_insert(kernels, name, facts);
        }
        if (!facts)
            continue;
        facts->spill_stores += number_before(*line, " bytes spill stores") / 4;
        facts->spill_loads += number_before(*line, " bytes spill loads") / 4;
        if (strstr(*line, ": Used ")) {
            facts->registers = number_before(*line, " registers");
            facts->shared_bytes = number_before(*line, " bytes smem");
        }
    }
    return kernels;
}

KernelFacts *ask_ptxas(const Source *source, const PtxModule *module, const char *architecture,
                       GError **error) {
    g_autofree char *path = find_ptxas(source);
    const Ptxas *ptxas = &(Ptxas){path, source};
    if (!path) {
        fail(error, "ptxas, of the CUDA toolkit, is not on the PATH");
        return NULL;
    }
    /* A byte-order mark is too much for it. */
    const char *text = module->text + (g_str_has_prefix(module->text, "\xEF\xBB\xBF") ? 3 : 0);
    g_autoptr(GError) refusal = NULL;
    g_autofree char *report = assemble_for(ptxas, text, architecture, &refusal);
    if (!report && module->target && !g_str_equal(module->target, architecture)) {
        architecture = module->target;
        report = assemble_for(ptxas, text, architecture, NULL);
    }
    if (report)
        return read_report(report, architecture);
    g_autofree char *complaint = first_complaint(refusal ? refusal->message : "");
    fail(error, "ptxas refuses the PTX (%s)", complaint);
    return NULL;
}

TargetFacts facts_unknown(const char *reason) {
    g_autofree char *note =
        g_strconcat("registers are estimated and spills unknown, because ", reason, NULL);
    return (TargetFacts){.note = intern(note)};
}

TargetFacts kernel_facts_find(const KernelFacts *kernels, const char *mangled, const char *target) {
    const TargetFacts *found = g_hash_table_lookup((KernelFacts *)kernels, mangled);
    if (!found)
        return facts_unknown("ptxas makes no kernel of this name");
    TargetFacts facts = *found;
    /* A variant, such as sm_90a, is the target itself. */
    g_autofree char *own = g_strdup_printf(" for %sa?$", target);
    if (!g_regex_match_simple(own, facts.compiler, G_REGEX_RAW, 0)) {
        g_autofree char *note =
            g_strdup_printf("registers and spills are those of %s, the nearest to %s that compiles",
                            facts.compiler, target);
        facts.note = intern(note);
    }
    return facts;
}

/* Sorts a file's lines into labels, directives and instructions. */
#include "traces/isa/amdgcn/parse/parser.h"

#include "model/support/pattern.h"
#include "model/support/scope.h"

#include <string.h>

static void begin_function(Parser *parser, const char *name) {
    parser->function = g_new(AmdFunction, 1);
    *parser->function =
        (AmdFunction){intern(name), parser->line, g_array_new(false, false, sizeof(AmdInstruction)),
                      .labels = g_hash_table_new(g_str_hash, g_str_equal)};
    g_ptr_array_add(parser->module->functions, parser->function);
    g_hash_table_insert(parser->module->functions_by_name, (gpointer)parser->function->name,
                        parser->function);
    parser->source_path = NULL;
}

static void take_label(Parser *parser, const char *name) {
    const char *kind = g_hash_table_lookup(parser->kinds, name);
    if (g_strcmp0(kind, "@function") == 0)
        begin_function(parser, name);
    else if (kind)
        begin_variable(parser, name);
    else if (parser->function)
        g_hash_table_insert(parser->function->labels, (gpointer)intern(name),
                            GUINT_TO_POINTER(parser->function->instructions->len));
}

static char *unquoted(const char *text) {
    g_autofree char *inside = g_strndup(text + 1, MAX(strlen(text), 2) - 2);
    return g_strcompress(inside);
}

/* From .file 1 "folder" "name", where the folder may be absent. */
static void take_file(Parser *parser, GStrv words) {
    if (!words[0] || !words[1] || words[1][0] != '"')
        return;
    g_autofree char *first = unquoted(words[1]);
    g_autofree char *name = words[2] && words[2][0] == '"' ? unquoted(words[2]) : NULL;
    g_autofree char *path =
        name && g_path_is_absolute(name) ? g_strdup(name) : g_build_filename(first, name, NULL);
    g_hash_table_insert(parser->files, (gpointer)intern(words[0]), (gpointer)intern(path));
}

/* From "amdgcn-amd-amdhsa--gfx90a:xnack-". The last two characters count versions of a generation.
 */
static void take_target(Parser *parser, const char *triple) {
    const char *start = strstr(triple, "gfx");
    g_autofree char *target = start ? g_strndup(start, strcspn(start, ":\"")) : g_strdup("");
    if (parser->module->target && !g_str_equal(parser->module->target, target))
        fail_parsing(parser,
                     "the file has code for both %s and %s; compile it with one --offload-arch",
                     parser->module->target, target);
    parser->module->target = intern(target);
    if (!strchr(target, '-') && strlen(target) > 2) /* as gfx11-generic has no versions */
        target[strlen(target) - 2] = '\0';
    parser->module->generation =
        (unsigned)g_ascii_strtoull(target + strspn(target, "gfx"), NULL, 10);
}

/* What depends on a kernel's callees is left as a formula, for the assembler. It counts as 1 here:
 * the metadata has the sizes, and the rest only says whether something is there. */
static void describe_kernel(Parser *parser, const char *key, const char *value) {
    int64_t number = 1;
    if (g_str_equal(key, "kernel")) {
        parser->described = (AmdFunction *)amd_function_named(parser->module, value);
        if (parser->described && !parser->described->descriptor)
            parser->described->descriptor = g_hash_table_new(g_str_hash, g_str_equal);
    } else if (parser->described) {
        if (!read_integer(value, &number) && matches("^(user_sgpr|system_.gpr_work)", key))
            fail_parsing(parser, "expected a number after .amdhsa_%s", key);
        g_hash_table_insert(parser->described->descriptor, (gpointer)intern(key),
                            GSIZE_TO_POINTER(number));
    }
}

/* A constructor often has two names. */
static void take_alias(Parser *parser, const char *name, const char *other) {
    const AmdFunction *function = amd_function_named(parser->module, other);
    if (function)
        g_hash_table_insert(parser->module->functions_by_name, (gpointer)intern(name),
                            (gpointer)function);
}

static void take_pair(Parser *parser, const char *directive, GStrv words) {
    if (g_str_equal(directive, ".type")) {
        g_hash_table_insert(parser->kinds, (gpointer)intern(words[0]), (gpointer)intern(words[1]));
    } else if (g_str_equal(directive, ".loc")) {
        unsigned line = (unsigned)g_ascii_strtoull(words[1], NULL, 10);
        parser->source_path = line ? g_hash_table_lookup(parser->files, words[0]) : NULL;
        parser->source_line = line;
    } else if (g_str_equal(directive, ".size")) {
        end_variable(parser);
        parser->function = NULL;
    } else if (g_str_equal(directive, ".set")) {
        take_alias(parser, words[0], words[1]);
    } else if (g_str_equal(directive, ".comm") || g_str_equal(directive, ".lcomm")) {
        begin_variable(parser, words[0]);
        parser->variable->is_constant = false;
        parse_data(parser, ".zero", words + 1);
        end_variable(parser);
    }
}

static void take_directive(Parser *parser, const char *text) {
    static const char *const MACROS[] = {".macro", ".rept", ".irp", ".if", ".include", NULL};
    g_auto(GStrv) words = split_outside_brackets(text, " \t,");
    const char *directive = words[0], *first = words[1] ? words[1] : "";
    if (parser->variable && parse_data(parser, directive, words + 1))
        return;
    if (g_strv_contains(MACROS, directive))
        fail_parsing(parser, "'%s' is not supported; expand the assembler's macros first",
                     directive);
    else if (g_str_equal(directive, ".file"))
        take_file(parser, words + 1);
    else if (g_str_equal(directive, ".amdgcn_target"))
        take_target(parser, first);
    else if (g_str_has_prefix(directive, ".amdhsa_"))
        describe_kernel(parser, directive + strlen(".amdhsa_"), first);
    else if (g_strv_contains((const char *[]){".section", ".data", ".bss", NULL}, directive))
        parser->is_in_constants = strstr(first, ".rodata") || strstr(first, ".rel.ro");
    else if (words[1] && words[2])
        take_pair(parser, directive, words + 1);
}

/* The address of a symbol is given from the place of the literal that holds it, and added to the
 * one after s_getpc. Taking off the bytes between them leaves the offset into the symbol. */
static void remove_distance_from_pc(const GArray *earlier, AmdOperand *symbol) {
    enum { OPCODE_BYTES = 4, LITERAL_BYTES = 4 };
    int64_t distance = OPCODE_BYTES;
    for (unsigned i = earlier->len; i-- > 0;) {
        const AmdInstruction *before = &g_array_index(earlier, AmdInstruction, i);
        if (g_str_has_prefix(before->name, "s_getpc")) {
            symbol->value -= distance;
            return;
        }
        bool has_literal = before->operand_count == 3 && before->operands[2].kind == AMD_NAME;
        distance += OPCODE_BYTES + (has_literal ? LITERAL_BYTES : 0);
    }
}

static void take_instruction(Parser *parser, const char *text, const char *comment) {
    AmdInstruction instruction = parse_instruction(parser, text);
    if (instruction.operand_count == 3 && strstr(text, "rel32@"))
        remove_distance_from_pc(parser->function->instructions,
                                (AmdOperand *)&instruction.operands[2]);
    g_array_append_val(parser->function->instructions, instruction);
    mark_spills(parser, comment);
}

/* Ends the line before its comment, and returns that. */
static const char *cut_comment(char *line) {
    bool is_quoted = false;
    for (; *line; line++) {
        if (is_quoted && line[0] == '\\' && line[1]) {
            line++;
        } else if (*line == '"') {
            is_quoted = !is_quoted;
        } else if (!is_quoted && (*line == ';' || g_str_has_prefix(line, "//"))) {
            *line = '\0';
            return line + 1;
        }
    }
    return "";
}

static void take_line(Parser *parser, char *line) {
    const char *comment = cut_comment(line);
    if (g_str_has_prefix(comment, ";#ASM"))
        parser->is_inline = strstr(comment, "START");
    if (parser->function && strstr(comment, "warpsim: 32 lanes"))
        parser->function->assumes_32_lanes = true;
    line = g_strstrip(line);
    size_t length = strcspn(line, " \t:");
    if (line[length] == ':' && line[length + 1] != ':') {
        line[length] = '\0';
        take_label(parser, line);
        line = g_strchug(line + length + 1);
    }
    if (*line == '.')
        take_directive(parser, line);
    else if (*line && parser->function)
        take_instruction(parser, line, comment);
    else if (parser->function && g_str_has_prefix(comment, " warpsim_")) /* see lower/messages.c */
        take_instruction(parser, comment, "");
}

static AmdModule *module_new(const char *path, const char *text) {
    AmdModule *module = g_new(AmdModule, 1);
    *module = (AmdModule){intern(path),
                          g_strdup(text),
                          .functions = g_ptr_array_new(),
                          .variables = g_ptr_array_new(),
                          .functions_by_name = g_hash_table_new(g_str_hash, g_str_equal),
                          .variables_by_name = g_hash_table_new(g_str_hash, g_str_equal)};
    return module;
}

AmdModule *amd_parse(const char *path, const char *text, GError **error) {
    g_autoptr(AmdModule) module =
        module_new(path, text + (g_str_has_prefix(text, "\uFEFF") ? 3 : 0));
    g_autoptr(GHashTable) kinds = g_hash_table_new(g_str_hash, g_str_equal);
    g_autoptr(GHashTable) files = g_hash_table_new(g_str_hash, g_str_equal);
    g_autoptr(GByteArray) data = g_byte_array_new();
    Parser parser = {module, .kinds = kinds, .files = files, .data = data};
    g_auto(GStrv) lines = g_strsplit_set(module->text, "\n", -1);
    while (!parser.error && lines[parser.line]) {
        char *line = lines[parser.line++];
        if (g_str_has_prefix(g_strchug(line), ".amdgpu_metadata"))
            parser.line += parse_metadata(&parser, lines + parser.line);
        else
            take_line(&parser, line);
    }
    end_variable(&parser);
    if (!module->generation)
        fail(&parser.error,
             "%s: has no .amdgcn_target, so it is not the assembly of an AMD GPU; make that with "
             "hipcc -S --cuda-device-only",
             path);
    if (!strstr(text, ".end_amdgpu_metadata"))
        fail(&parser.error,
             "%s: lacks the .amdgpu_metadata that lists its kernels, or the end of it; is the file "
             "cut short?",
             path);
    if (!parser.error)
        return g_steal_pointer(&module);
    g_propagate_error(error, parser.error);
    return NULL;
}

#include "traces/toolchain/code.h"

#include "traces/isa/amdgcn/lower.h"
#include "traces/isa/ptx/lower.h"

#include <inttypes.h>

enum { MOST_ALIGNMENT = 16 };

/* Zero where the kernel has no such directive. */
static Dim3 shape_of(const unsigned sides[3]) {
    return (Dim3){sides[0], MAX(sides[1], 1), MAX(sides[2], 1)};
}

static ExportedParameter ptx_parameter(const PtxVariable *declared) {
    const PtxTypeInfo *type = &PTX_TYPES[declared->type];
    ExportedParameter parameter = {.holds = declared->is_array       ? HOLDS_STRUCT
                                            : declared->is_pointer   ? HOLDS_POINTER
                                            : type->kind == PTX_REAL ? HOLDS_REAL
                                            : type->kind == PTX_BITS ? HOLDS_BITS
                                                                     : HOLDS_INTEGER,
                                   .offset = declared->offset,
                                   .bytes = declared->bytes,
                                   .alignment = declared->alignment};
    if (declared->is_array)
        g_snprintf(parameter.type, sizeof parameter.type, "%s[%" PRIu64 "]", type->name,
                   declared->bytes * 8 / type->bits);
    else
        g_strlcpy(parameter.type, type->name, sizeof parameter.type);
    return parameter;
}

static void export_ptx_kernel(Exports *exports, const PtxFunction *function) {
    ExportedKernel *kernel = exports_add_kernel(exports, function->name);
    kernel->parameter_bytes = function->parameter_bytes;
    kernel->required_block = shape_of(function->required_threads);
    kernel->most_threads = dim3_volume(shape_of(function->most_threads));
    kernel->cluster_blocks = dim3_volume(shape_of(function->cluster_blocks));
    for (unsigned i = 0; i < function->parameters->len; i++) {
        ExportedParameter parameter = ptx_parameter(function->parameters->pdata[i]);
        g_array_append_val(kernel->parameters, parameter);
    }
}

static void export_ptx_variable(Exports *exports, const PtxModule *module,
                                const PtxVariable *variable) {
    ExportedVariable *exported = exports_add_variable(
        exports, (ExportedVariable){variable->name, variable->bytes, variable->space == PTX_CONST,
                                    .initial = variable->initial});
    for (unsigned i = 0; variable->relocations && i < variable->relocations->len; i++) {
        const PtxRelocation *at = &g_array_index(variable->relocations, PtxRelocation, i);
        ExportedPointer pointer = {at->offset, at->target ? at->target->name : NULL,
                                   at->target ? (uint64_t)at->addend
                                              : address_of_function(module, at->function)};
        g_array_append_val(exported->pointers, pointer);
    }
}

static void note_ptx_files(const GArray *instructions, InputFiles *files) {
    const char *last = NULL;
    for (unsigned i = 0; i < instructions->len; i++)
        for (const PtxPosition *at = g_array_index(instructions, PtxInstruction, i).position; at;
             at = at->inlined_at)
            if (at->path && at->path != last)
                input_files_add(files, last = at->path);
}

Code *code_from_ptx(const char *path, const char *text, InputFiles *files, GError **error) {
    PtxModule *module = ptx_parse(path, text, error);
    if (!module)
        return NULL;
    Exports *exports = exports_new(module->path);
    for (unsigned i = 0; i < module->functions->len; i++) {
        const PtxFunction *function = module->functions->pdata[i];
        note_ptx_files(function->instructions, files);
        if (function->is_kernel && function->has_body)
            export_ptx_kernel(exports, function);
    }
    for (unsigned i = 0; i < module->variables->len; i++) {
        const PtxVariable *variable = module->variables->pdata[i];
        if (variable->space == PTX_CONST || variable->space == PTX_GLOBAL)
            export_ptx_variable(exports, module, variable);
    }
    return g_memdup2(&(Code){.ptx = module, .exports = exports}, sizeof(Code));
}

/* AMD's metadata tells only pointers from values. An alignment divides both offset and size. */
static ExportedParameter amd_parameter(const AmdArgument *argument) {
    uint64_t bytes = argument->bytes, multiples = argument->offset | bytes | MOST_ALIGNMENT;
    bool is_scalar = bytes == 1 || bytes == 2 || bytes == 4 || bytes == 8;
    ExportedParameter parameter = {.holds = is_scalar ? HOLDS_BITS : HOLDS_STRUCT,
                                   .offset = argument->offset,
                                   .bytes = bytes,
                                   .alignment = (unsigned)(multiples & -multiples)};
    if (bytes == 8 && g_str_equal(argument->kind, "global_buffer")) {
        parameter.holds = HOLDS_POINTER;
        g_strlcpy(parameter.type, "ptr", sizeof parameter.type);
    } else if (is_scalar) {
        g_snprintf(parameter.type, sizeof parameter.type, "b%" PRIu64, 8 * bytes);
    } else {
        g_snprintf(parameter.type, sizeof parameter.type, "b8[%" PRIu64 "]", bytes);
    }
    return parameter;
}

static void export_amd_kernel(Exports *exports, const AmdFunction *function) {
    ExportedKernel *kernel = exports_add_kernel(exports, function->name);
    kernel->required_block = shape_of(function->required_threads);
    kernel->most_threads = function->most_threads;
    for (unsigned i = 0; i < function->arguments->len; i++) {
        const AmdArgument *argument = &g_array_index(function->arguments, AmdArgument, i);
        if (g_str_has_prefix(argument->kind, "hidden_"))
            continue;
        ExportedParameter parameter = amd_parameter(argument);
        g_array_append_val(kernel->parameters, parameter);
        kernel->parameter_bytes = MAX(kernel->parameter_bytes, parameter.offset + parameter.bytes);
    }
}

/* Assembly spells out the zeros of a constant that has no initialiser. */
static GBytes *unless_zeros(GBytes *bytes) {
    size_t size = 0;
    const uint8_t *data = bytes ? g_bytes_get_data(bytes, &size) : NULL;
    for (size_t i = 0; i < size; i++)
        if (data[i])
            return bytes;
    return NULL;
}

static void export_amd_variable(Exports *exports, const AmdModule *module,
                                const AmdVariable *variable) {
    ExportedVariable *exported = exports_add_variable(
        exports, (ExportedVariable){variable->name, variable->bytes, variable->is_constant,
                                    .initial = unless_zeros(variable->initial)});
    for (unsigned i = 0; i < variable->relocations->len; i++) {
        const AmdRelocation *at = &g_array_index(variable->relocations, AmdRelocation, i);
        const AmdFunction *function = amd_function_named(module, at->target);
        ExportedPointer pointer = {at->offset, function ? NULL : at->target,
                                   function ? amd_function_address(module, function)
                                            : (uint64_t)at->addend};
        g_array_append_val(exported->pointers, pointer);
    }
}

static void note_amd_files(const AmdFunction *function, InputFiles *files) {
    const char *last = NULL;
    FOR_EACH_INSTRUCTION (each, function)
        if (each->source_path && each->source_path != last)
            input_files_add(files, last = each->source_path);
}

Code *code_from_amdgcn(const char *path, const char *text, InputFiles *files, GError **error) {
    AmdModule *module = amd_parse(path, text, error);
    if (!module)
        return NULL;
    Exports *exports = exports_new(module->path);
    for (unsigned i = 0; i < module->functions->len; i++) {
        const AmdFunction *function = module->functions->pdata[i];
        note_amd_files(function, files);
        if (function->is_kernel)
            export_amd_kernel(exports, function);
    }
    for (unsigned i = 0; i < module->variables->len; i++) {
        const AmdVariable *variable = module->variables->pdata[i];
        /* Clang adds that one to tell translation units apart. */
        if (!g_str_has_prefix(variable->name, "__hip_cuid_"))
            export_amd_variable(exports, module, variable);
    }
    return g_memdup2(&(Code){.amd = module, .exports = exports}, sizeof(Code));
}

void code_free(Code *code) {
    if (!code)
        return;
    exports_free(code->exports);
    g_clear_pointer(&code->ptx, ptx_module_free);
    g_clear_pointer(&code->amd, amd_module_free);
    g_free(code);
}

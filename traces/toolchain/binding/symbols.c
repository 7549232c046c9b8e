/* Finds the variables that a workload fills, and gives them their bytes. */
#include "traces/toolchain/binding/module.h"

#include "traces/isa/kernel_names.h"
#include "traces/toolchain/binding/fields.h"

#include <inttypes.h>
#include <string.h>

enum { MOST_LISTED = 12, MAX_SYMBOL_BYTES = 1 << 30 };

/* Namespaces may be left out. */
static bool is_called(const ExportedVariable *variable, const char *name) {
    g_autofree char *whole = demangled(variable->name);
    g_autofree char *ending = g_strconcat("::", name, NULL);
    return g_str_equal(whole, name) || g_str_has_suffix(whole, ending);
}

static char *list_names(const GPtrArray *variables) {
    GString *list = g_string_new(NULL);
    for (unsigned i = 0; i < MIN(variables->len, MOST_LISTED); i++) {
        g_autofree char *name = demangled(((const ExportedVariable *)variables->pdata[i])->name);
        g_string_append_printf(list, "%s%s", i ? ", " : "", name);
    }
    g_string_append(list, variables->len > MOST_LISTED ? " and more" : "");
    return g_string_free(g_string_append(list, variables->len ? "" : "none"), false);
}

static const ExportedVariable *find_variable(const Exports *exports, const FilledVariable *symbol,
                                             GError **error) {
    g_autoptr(GPtrArray) all = g_ptr_array_new(), fitting = g_ptr_array_new();
    for (unsigned i = 0; i < exports->variables->len; i++) {
        ExportedVariable *variable = exports->variables->pdata[i];
        if (g_str_equal(variable->name, symbol->name))
            return variable;
        g_ptr_array_add(all, variable);
        if (is_called(variable, symbol->name))
            g_ptr_array_add(fitting, variable);
    }
    if (fitting->len == 1)
        return fitting->pdata[0];
    g_autofree char *list = list_names(fitting->len ? fitting : all);
    if (fitting->len)
        fail(error, "'%s' can mean %s; give its namespace", symbol->name, list);
    else
        fail(error, "%s has no __constant__ or __device__ variable '%s' (it has %s)",
             ((const SourceModule *)symbol->module)->path, symbol->name, list);
    return NULL;
}

/* Like cudaMemcpyToSymbol, it leaves the rest of the variable as it was. */
static bool fill_symbol(GHashTable *table, const ExportedVariable *variable,
                        const FilledVariable *symbol, GError **error) {
    const Buffer *contents = symbol->contents;
    if (contents->bytes > variable->bytes)
        return fail(error,
                    "the contents take %" PRIu64 " bytes, and the variable has %" PRIu64
                    "; check their type and count",
                    contents->bytes, variable->bytes);
    if (variable->bytes > MAX_SYMBOL_BYTES)
        return fail(error, "a variable of over 1 GiB cannot be filled; pass a buffer instead");
    if (variable->bytes == 0)
        return true;
    uint8_t *bytes = g_malloc0(variable->bytes);
    if (variable->initial)
        memcpy(bytes, g_bytes_get_data(variable->initial, NULL), variable->bytes);
    buffer_read(contents, 0, contents->bytes, bytes);
    SymbolFill fill = {g_bytes_new_take(bytes, variable->bytes), symbol};
    g_hash_table_insert(table, (gpointer)variable->name, g_memdup2(&fill, sizeof fill));
    return true;
}

static void fill_free(gpointer fill) {
    g_bytes_unref(((SymbolFill *)fill)->bytes);
    g_free(fill);
}

GHashTable *fill_variables(const LaunchOnGpu *launch, const Exports *exports, GError **error) {
    g_autoptr(GHashTable) table = g_hash_table_new_full(g_str_hash, g_str_equal, NULL, fill_free);
    for (unsigned i = 0; i < launch->command->variables->len; i++) {
        const FilledVariable *symbol = launch->command->variables->pdata[i];
        const ExportedVariable *variable = find_variable(exports, symbol, error);
        if (variable && fill_symbol(table, variable, symbol, error))
            continue;
        if (variable)
            g_prefix_error(error, "symbol %s: ", symbol->name);
        workload_blame_line(launch->workload, symbol->line, error);
        return NULL;
    }
    return g_steal_pointer(&table);
}

static bool names_symbol(const AmdFunction *function, const char *name) {
    FOR_EACH_INSTRUCTION (each, function)
        for (unsigned k = 0; k < each->operand_count; k++)
            if (each->operands[k].kind == AMD_NAME && g_str_equal(each->operands[k].name, name))
                return true;
    return false;
}

/* It spares most kernels of AMD's the compilation that finding fields takes. */
static bool may_read(const ChosenCode *choice, const ExportedVariable *variable) {
    const AmdModule *module = choice->code->amd;
    return !module ||
           names_symbol(amd_function_named(module, choice->kernel->name), variable->name);
}

/* Zeros in place of reals cost the same, so only integers and pointers are worth a warning. */
void warn_of_blank_constants(const Binding *binding, Warnings *warnings) {
    const GPtrArray *variables = binding->choice.code->exports->variables;
    for (unsigned i = 0; !binding->bound.homes && i < variables->len; i++) {
        const ExportedVariable *variable = variables->pdata[i];
        if (!variable->is_constant || variable->initial ||
            g_hash_table_contains(binding->bound.symbols, variable->name) ||
            !may_read(&binding->choice, variable))
            continue;
        Fields fields = fields_of_variable(binding->compilation, &binding->choice, variable->name);
        g_autofree char *list = fields.list, *name = demangled(variable->name);
        if (fields.has_integers)
            add_warning(warnings, 0,
                        "__constant__ %s was not filled, so the kernel reads zeros for %s; fill it "
                        "with --symbol, or with symbol in a launch file",
                        name, list);
    }
}

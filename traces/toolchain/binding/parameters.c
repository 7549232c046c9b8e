#include "traces/toolchain/binding/parameters.h"

#include "model/support/bits.h"
#include "traces/isa/kernel_names.h"
#include "traces/toolchain/binding/fields.h"
#include "traces/toolchain/tool.h"

#include <inttypes.h>
#include <string.h>

enum { TYPE_COLUMNS = 40 };

/* Null where the parameter is an enum or a struct, or where its name does not tell. */
static const ElementType *stated_type(const ExportedParameter *parameter, const char *spelling) {
    bool is_pointer =
        parameter->holds == HOLDS_POINTER ||
        g_regex_match_simple("[*&]( *(const|restrict|__restrict))*$", spelling, G_REGEX_RAW, 0);
    /* Compilers declare pointers and signed integers as unsigned. */
    if (!is_pointer && g_str_equal(spelling, parameter->type) && parameter->holds != HOLDS_REAL)
        return NULL;
    const ElementType *type = element_type_named(is_pointer ? "ptr" : spelling);
    return type && type->bytes <= parameter->bytes ? type : NULL;
}

/* Untyped bits can be either, so there the number's own form decides. */
static const ElementType *likely_type(const ExportedParameter *parameter, Number number) {
    bool is_real = number.is_real && parameter->holds == HOLDS_BITS;
    char letter = number.value < 0 ? 'i' : 'u';
    g_autofree char *name =
        g_strdup_printf("%c%" PRIu64, is_real ? 'f' : letter, 8 * parameter->bytes);
    return parameter->holds == HOLDS_STRUCT ? NULL : element_type_named(name);
}

static bool pack_bytes(const ExportedParameter *parameter, const Argument *argument, uint8_t *out,
                       GError **error) {
    size_t size = g_bytes_get_size(argument->bytes);
    bool is_padded =
        argument->is_struct && (argument->may_be_short ||
                                round_up(size, MAX(parameter->alignment, 1)) == parameter->bytes);
    if (size == parameter->bytes || (size < parameter->bytes && is_padded)) {
        memcpy(out, g_bytes_get_data(argument->bytes, NULL), size);
        return true;
    }
    if (argument->is_struct)
        return fail(error,
                    "its fields take %zu bytes, and the parameter has %" PRIu64
                    "; check their types, or give offsets, as in {@16=i32:5}",
                    size, parameter->bytes);
    if (argument->number.tag && parameter->holds != HOLDS_STRUCT)
        return fail(error, "expected a number, not a buffer");
    return fail(error, "%s takes %zu bytes, and the parameter has %" PRIu64, argument->type->name,
                size, parameter->bytes);
}

/* Bytes suit anything, and 16-bit integers may hold formats that the host lacks. */
static bool can_be_read_as(const ElementType *held, const ElementType *wanted) {
    if (held == wanted || held == element_type_named("u8") || wanted->bytes == 1)
        return true;
    bool may_be_bits = wanted->kind != ELEMENT_REAL || wanted->bytes == 2;
    return held->bytes == wanted->bytes && held->kind != ELEMENT_REAL && may_be_bits;
}

/* Null where it is no pointer, or one to something else than numbers. */
static const ElementType *pointee_of(const char *spelling) {
    g_autofree char *name = first_match("^(.*?)(?: const| volatile)*\\*[^*]*$", spelling);
    return name ? element_type_named(name) : NULL;
}

/* NumPy makes 64-bit elements unless it is told otherwise, and a float * would misread them. */
static bool check_pointee(const char *spelling, const Buffer *buffer, GError **error) {
    if (!buffer || !buffer->is_hosts)
        return true;
    const ElementType *wanted = pointee_of(spelling);
    return !wanted || can_be_read_as(buffer->type, wanted) ||
           fail(error, "the array holds %s; convert it to %s", buffer->type->name, wanted->name);
}

static bool pack_argument(const ExportedParameter *parameter, const char *spelling,
                          const Argument *argument, uint8_t *out, GError **error) {
    const ElementType *type = stated_type(parameter, spelling);
    if (type && argument->is_struct)
        return fail(error, "expected %s, not a struct",
                    type->kind == ELEMENT_POINTER ? "a buffer, or &{...}" : "a number");
    if (!check_pointee(spelling, argument->number.tag, error))
        return false;
    if (!type && argument->bytes)
        return pack_bytes(parameter, argument, out, error);
    type = type ? type : likely_type(parameter, argument->number);
    if (!type)
        return fail(error,
                    "expected a struct of %" PRIu64 " bytes, written like "
                    "{f32[100], i32:5}",
                    parameter->bytes);
    uint64_t bits = 0;
    if (!element_encode(type, argument->number, &bits, error))
        return false;
    memcpy(out, &bits, type->bytes);
    return true;
}

static GBytes *refuse(Compilation *compilation, const ChosenCode *choice, GStrv spellings,
                      const char *problem, GError **error) {
    const ExportedKernel *kernel = choice->kernel;
    g_autofree char *name = kernel_plain_name(kernel->name);
    g_autofree char *list = g_strjoinv(", ", spellings);
    g_autoptr(GString) structs = g_string_new(NULL);
    for (unsigned i = 0; i < kernel->parameters->len; i++) {
        const ExportedParameter *parameter =
            &g_array_index(kernel->parameters, ExportedParameter, i);
        g_autofree char *fields = stated_type(parameter, spellings[i])
                                      ? NULL
                                      : fields_of_parameter(compilation, choice, i).list;
        if (fields && *fields)
            g_string_append_printf(structs, "\nOf argument %u it reads %s", i + 1, fields);
    }
    fail(error, "%s. The kernel is\n  %s(%s)%s", problem, name, list, structs->str);
    return NULL;
}

/* Adds options that launch one thread for each element of every buffer, unless a parameter is one
 * for which no value can be guessed. */
static void suggest_launch(const ExportedKernel *kernel, GStrv spellings, GError **error) {
    g_autoptr(GString) options = g_string_new("--grid 4096 --block 256");
    for (unsigned i = 0; i < kernel->parameters->len; i++) {
        const ElementType *type =
            stated_type(&g_array_index(kernel->parameters, ExportedParameter, i), spellings[i]);
        const ElementType *pointee = pointee_of(spellings[i]);
        if (!type)
            return;
        if (type->kind == ELEMENT_POINTER)
            g_string_append_printf(options, " --arg '%s[2^20]'", pointee ? pointee->name : "u8");
        else
            g_string_append(options, type->kind == ELEMENT_REAL || type->bytes < 4
                                         ? " --arg 1"
                                         : " --arg 1048576");
    }
    if (!error || !*error)
        return;
    g_autofree char *message = (*error)->message;
    (*error)->message = g_strdup_printf(
        "%s\nTo start with, add this to the command, and then put in your own sizes:\n  %s",
        message, options->str);
}

GBytes *pack_arguments(Compilation *compilation, const ChosenCode *choice, const GArray *arguments,
                       GError **error) {
    const ExportedKernel *kernel = choice->kernel;
    g_auto(GStrv) spellings = kernel_parameter_types(kernel);
    unsigned count = kernel->parameters->len;
    if (arguments->len != count) {
        g_autofree char *problem =
            g_strdup_printf("expected %u argument%s, not %u; give one for each parameter", count,
                            count == 1 ? "" : "s", arguments->len);
        refuse(compilation, choice, spellings, problem, error);
        if (arguments->len == 0)
            suggest_launch(kernel, spellings, error);
        return NULL;
    }
    g_autofree uint8_t *bytes = g_malloc0(kernel->parameter_bytes);
    for (unsigned i = 0; i < count; i++) {
        const ExportedParameter *parameter =
            &g_array_index(kernel->parameters, ExportedParameter, i);
        g_autoptr(GError) cause = NULL;
        if (!pack_argument(parameter, spellings[i], &g_array_index(arguments, Argument, i),
                           bytes + parameter->offset, &cause)) {
            g_prefix_error(&cause, "argument %u (%.*s%s): ", i + 1, TYPE_COLUMNS, spellings[i],
                           strlen(spellings[i]) > TYPE_COLUMNS ? "..." : "");
            return refuse(compilation, choice, spellings, cause->message, error);
        }
    }
    return g_bytes_new_take(g_steal_pointer(&bytes), kernel->parameter_bytes);
}

GBytes *pack_programs_arguments(const ExportedKernel *kernel, const GArray *arguments,
                                GError **error) {
    g_autofree uint8_t *bytes = g_malloc0(kernel->parameter_bytes);
    bool fit = arguments->len == kernel->parameters->len;
    for (unsigned i = 0; fit && i < arguments->len; i++) {
        const ExportedParameter *parameter =
            &g_array_index(kernel->parameters, ExportedParameter, i);
        size_t size = 0;
        const void *given = g_bytes_get_data(g_array_index(arguments, Argument, i).bytes, &size);
        fit = size == parameter->bytes;
        if (fit && size > 0)
            memcpy(bytes + parameter->offset, given, size);
    }
    if (fit)
        return g_bytes_new_take(g_steal_pointer(&bytes), kernel->parameter_bytes);
    g_autofree char *name = kernel_plain_name(kernel->name);
    fail(error, "%s has other parameters on this GPU than it was recorded with; record it here",
         name);
    return NULL;
}

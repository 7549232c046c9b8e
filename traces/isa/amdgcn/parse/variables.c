/* The directives that give a variable its bytes. */
#include "traces/isa/amdgcn/parse/parser.h"

#include "model/support/bits.h"
#include "model/support/scope.h"

#include <string.h>

enum { MOST_INITIALISED_BYTES = 1 << 30, GLOBAL_ALIGNMENT = 256 };
#define MOST_VARIABLE_BYTES (UINT64_C(1) << 40U)

void begin_variable(Parser *parser, const char *name) {
    end_variable(parser);
    const GPtrArray *all = parser->module->variables;
    const AmdVariable *before = all->len ? all->pdata[all->len - 1] : NULL;
    parser->variable = g_new(AmdVariable, 1);
    *parser->variable =
        (AmdVariable){intern(name), .is_constant = parser->is_in_constants,
                      .relocations = g_array_new(false, false, sizeof(AmdRelocation))};
    g_ptr_array_add(parser->module->variables, parser->variable);
    if (before)
        parser->variable->offset = before->offset + round_up(before->bytes + 1, GLOBAL_ALIGNMENT);
    if (!g_hash_table_contains(parser->module->variables_by_name, name))
        g_hash_table_insert(parser->module->variables_by_name, (gpointer)parser->variable->name,
                            parser->variable);
}

/* Zeros take no memory until something else follows them. */
static void fill_with_zeros(Parser *parser) {
    unsigned known = parser->data->len;
    if (parser->variable->bytes > MOST_INITIALISED_BYTES) {
        fail_parsing(parser, "%s has an initialiser of over 1 GiB; pass a buffer instead",
                     parser->variable->name);
    } else if (parser->variable->bytes > known) {
        g_byte_array_set_size(parser->data, (unsigned)parser->variable->bytes);
        memset(parser->data->data + known, 0, parser->data->len - known);
    }
}

static void add_bytes(Parser *parser, const void *bytes, size_t count) {
    fill_with_zeros(parser);
    g_byte_array_append(parser->data, bytes, (unsigned)count);
    parser->variable->bytes += count;
}

static void add_zeros(Parser *parser, const char *text) {
    int64_t count = 0;
    if (!text || !read_integer(text, &count) || (uint64_t)count > MOST_VARIABLE_BYTES)
        fail_parsing(parser, "expected a number of bytes, up to 2^40");
    else
        parser->variable->bytes += (uint64_t)count;
}

static void add_number(Parser *parser, const char *text, unsigned bytes) {
    int64_t value = 0;
    if (!read_integer(text, &value)) {
        g_autofree char *target = g_strndup(text, strcspn(text, "+-"));
        AmdRelocation pointer = {parser->variable->bytes, intern(target), 0};
        read_integer(text + strlen(target), &pointer.addend);
        if (bytes == sizeof(uint64_t))
            g_array_append_val(parser->variable->relocations, pointer);
    }
    add_bytes(parser, &value, bytes);
}

/* The assembler's escapes are C's. g_strcompress would stop at one that stands for zero. */
static void add_string(Parser *parser, const char *quoted, bool is_ended) {
    for (const char *at = quoted + 1; *at && *at != '"';) {
        size_t length = *at != '\\' || !at[1] ? 1 : 1 + CLAMP(strspn(at + 1, "01234567"), 1, 3);
        g_autofree char *one = g_strndup(at, length);
        g_autofree char *character = length > 1 ? g_strcompress(one) : g_strdup(one);
        add_bytes(parser, character, 1);
        at += length;
    }
    if (is_ended)
        add_bytes(parser, "", 1);
}

bool parse_data(Parser *parser, const char *directive, GStrv arguments) {
    static const char *const NUMBERS[] = {".byte", ".short", ".long", ".quad"};
    if (g_str_equal(directive, ".zero") || g_str_equal(directive, ".space")) {
        add_zeros(parser, arguments[0]);
        return true;
    }
    bool is_data = false;
    for (GStrv argument = arguments; *argument; argument++) {
        if (g_str_has_prefix(directive, ".asci")) {
            add_string(parser, *argument, g_str_equal(directive, ".asciz"));
            is_data = true;
        }
        for (unsigned i = 0; i < G_N_ELEMENTS(NUMBERS); i++) {
            if (g_str_equal(directive, NUMBERS[i])) {
                add_number(parser, *argument, 1U << i);
                is_data = true;
            }
        }
    }
    return is_data;
}

void end_variable(Parser *parser) {
    if (parser->variable && parser->data->len > 0) {
        fill_with_zeros(parser);
        parser->variable->initial = g_bytes_new(parser->data->data, parser->data->len);
    }
    g_byte_array_set_size(parser->data, 0);
    parser->variable = NULL;
}

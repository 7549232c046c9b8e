/* A kernel's printf. The host's formats each conversion. */
#include "traces/simt/exec/access.h"
#include "traces/simt/exec/messages.h"

enum { MOST_WIDTH = 1 << 20 };

/* One lane's call. */
typedef struct {
    Warp *warp;
    uint64_t lane;
    uint64_t arguments, used_bytes;
    unsigned count; /* of the arguments that were taken */
    GString *text;
} Print;

/* 0 where the call has fewer than its format asks for. */
static int64_t take_argument(Print *print, unsigned bytes) {
    const Program *program = print->warp->launch->program;
    uint64_t address = print->arguments + round_up(print->used_bytes, bytes);
    print->used_bytes = address - print->arguments + bytes;
    print->count++;
    int index = array_holding(program, address);
    int64_t value = 0;
    if (print->warp->launch->printed && index >= 0 &&
        index == array_holding(program, address + bytes - 1))
        memory_read(print->warp, print->lane, program_array(program, (unsigned)index), address,
                    bytes, &value);
    return wrap_to(value, 8 * bytes);
}

/* A width or a precision: digits, or * for the next argument. */
static int take_number(Print *print, const char **at) {
    if (**at == '*') {
        ++*at;
        int64_t given = take_argument(print, sizeof(int));
        return (int)CLAMP(given, -MOST_WIDTH, MOST_WIDTH);
    }
    int number = 0;
    for (; g_ascii_isdigit(**at); ++*at)
        number = MIN(10 * number + **at - '0', MOST_WIDTH);
    return number;
}

/* The size of an integer, from modifiers such as hh and ll. */
static unsigned take_integer_bytes(const char **at) {
    size_t halvings = strspn(*at, "h"), length = strspn(*at, "hljztL");
    *at += length;
    return halvings > 1 ? 1 : halvings ? 2 : length ? 8 : 4;
}

static int64_t take_integer(Print *print, unsigned bytes, bool is_signed) {
    int64_t value = take_argument(print, MAX(bytes, sizeof(int)));
    return is_signed ? wrap_to(value, 8 * bytes) : value & (int64_t)low_bits(8 * bytes);
}

static void append(GString *text, const char *format, ...) {
    va_list values;
    va_start(values, format);
#pragma GCC diagnostic push
#pragma GCC diagnostic ignored "-Wformat-nonliteral"
    g_string_append_vprintf(text, format, values);
#pragma GCC diagnostic pop
    va_end(values);
}

/* `start` is at a %. Returns what follows the conversion. One that C lacks is printed as it is. */
static const char *convert(Print *print, const char *start) {
    const char *at = start + 1 + strspn(start + 1, "-+ #0");
    g_autofree char *flags = g_strndup(start, (size_t)(at - start));
    int width = take_number(print, &at), precision = -1;
    if (*at == '.') {
        at++;
        precision = take_number(print, &at);
    }
    unsigned bytes = take_integer_bytes(&at);
    char kind = *at;
    bool is_integer = kind && strchr("diouxX", kind);
    g_autofree char *format = g_strdup_printf("%s*.*%s%c", flags, is_integer ? "ll" : "", kind);
    if (is_integer) {
        append(print->text, format, width, precision,
               (long long)take_integer(print, bytes, kind == 'd' || kind == 'i'));
    } else if (kind && strchr("aAeEfFgG", kind)) {
        append(print->text, format, width, precision, real_of(take_argument(print, 8)));
    } else if (kind == 'c') {
        append(print->text, format, width, -1, (int)take_argument(print, sizeof(int)));
    } else if (kind == 'p') {
        append(print->text, format, width, -1, GSIZE_TO_POINTER(take_argument(print, 8)));
    } else if (kind == 's') {
        g_autofree char *string =
            read_string(print->warp, print->lane, (uint64_t)take_argument(print, 8));
        append(print->text, format, width, precision, string ? string : "(null)");
    } else {
        g_string_append_len(print->text, start, kind == '%' ? 1 : at - start + (kind != '\0'));
    }
    return at + (kind != '\0');
}

static void print_format(Print *print, const char *format) {
    while (*format) {
        size_t plain = strcspn(format, "%");
        g_string_append_len(print->text, format, (gssize)plain);
        format = format[plain] ? convert(print, format + plain) : format + plain;
    }
}

static bool run_print(Warp *warp, const Step *step, G_GNUC_UNUSED WarpOp *op) {
    g_autoptr(GString) unseen = g_string_new(NULL);
    int64_t counts[MAX_WARP_WIDTH] = {0};
    FOR_EACH_BIT (lane, guarded_lanes(warp, step)) {
        Print print = {warp, lane, (uint64_t)lane_value(warp, step, PRINT_ARGUMENTS, lane),
                       .text = warp->launch->printed ? warp->launch->printed : unseen};
        g_autofree char *format =
            read_string(warp, lane, (uint64_t)lane_value(warp, step, PRINT_FORMAT, lane));
        if (format)
            print_format(&print, format);
        counts[lane] = format ? (int64_t)print.count : -1;
    }
    LanePool *pool = &warp->launch->pool;
    if (step->result_count)
        set_listed_result(warp, step, 0,
                          memcpy(lanes_take(pool).lanes, counts, pool->width * sizeof *counts));
    return true;
}

Step make_print(uint32_t site) {
    Step step = make_step(CODE_SHUFFLE, site);
    step.action = run_print;
    step.role = ROLE_PRINT;
    step.is_for_values = true;
    return step;
}

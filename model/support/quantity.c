#include "model/support/quantity.h"

#include <glib.h>
#include <math.h>

static const struct {
    const char *suffix;
    double bytes;
} BYTE_UNITS[] = {{"B", 1},    {"KiB", 0x1p10}, {"MiB", 0x1p20}, {"GiB", 0x1p30},
                  {"kB", 1e3}, {"MB", 1e6},     {"GB", 1e9}};

bool quantity_parse(const char *text, Quantity *quantity) {
    char *end = NULL;
    *quantity = (Quantity){.value = g_ascii_strtod(text, &end)};
    if (end == text)
        return false;
    if (*end == '^') {
        const char *exponent = end + 1;
        quantity->value =
            copysign(pow(fabs(quantity->value), g_ascii_strtod(exponent, &end)), quantity->value);
        if (end == exponent)
            return false;
    }
    g_autofree char *suffix = g_strstrip(g_strdup(end));
    for (size_t i = 0; i < G_N_ELEMENTS(BYTE_UNITS); i++) {
        if (g_ascii_strcasecmp(suffix, BYTE_UNITS[i].suffix) == 0) {
            quantity->value *= BYTE_UNITS[i].bytes;
            quantity->is_bytes = true;
        }
    }
    return (quantity->is_bytes || !*suffix) && isfinite(quantity->value);
}

bool is_whole(double value) {
    return value == floor(value) && fabs(value) <= 0x1p53;
}

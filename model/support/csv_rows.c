#include "model/support/csv_rows.h"

#include <string.h>

CsvRows *csv_rows_new(char delimiter) {
    CsvRows *rows = g_new(CsvRows, 1);
    *rows = (CsvRows){g_ptr_array_new_with_free_func(g_free), delimiter, .is_whole = true};
    csv_init(&rows->parser, CSV_REPALL_NL);
    csv_set_delim(&rows->parser, (unsigned char)delimiter);
    return rows;
}

void csv_rows_free(CsvRows *rows) {
    csv_free(&rows->parser);
    g_ptr_array_unref(rows->cells);
    g_free(rows);
}

static void on_cell(void *text, size_t length, void *context) {
    g_ptr_array_add(((CsvRows *)context)->cells, g_strstrip(g_strndup(text ? text : "", length)));
}

static void on_row(G_GNUC_UNUSED int terminator, void *context) {
    ((CsvRows *)context)->is_whole = true;
}

bool csv_rows_feed(CsvRows *rows, const char *line) {
    if (rows->is_whole)
        g_ptr_array_set_size(rows->cells, 0);
    rows->is_whole = false;
    csv_parse(&rows->parser, line, strlen(line), on_cell, on_row, rows);
    csv_parse(&rows->parser, "\n", 1, on_cell, on_row, rows);
    for (unsigned i = 0; rows->is_whole && i < rows->cells->len; i++)
        if (*csv_cell(rows, i))
            return true;
    return false;
}

/* Splits the lines of a table into rows of cells. */
#pragma once

#include <csv.h>
#include <glib.h>
#include <stdbool.h>

typedef struct {
    GPtrArray *cells; /* of the last row, without blanks at either end */
    char delimiter;
    struct csv_parser parser;
    bool is_whole; /* no quote is open */
} CsvRows;

CsvRows *csv_rows_new(char delimiter);
void csv_rows_free(CsvRows *rows);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(CsvRows, csv_rows_free)

/* Whether the line ends a row that holds anything. A quoted cell may go on in the next line. */
bool csv_rows_feed(CsvRows *rows, const char *line);

/* A cell's number, whose thousands may be grouped. Where semicolons separate the cells, as
 * spreadsheets in much of Europe save them, a lone comma is the decimal mark. NaN after an error.
 */
long double csv_number(const CsvRows *rows, const char *text, GError **error);

/* Empty past the row's end. */
static inline const char *csv_cell(const CsvRows *rows, unsigned place) {
    return place < rows->cells->len ? rows->cells->pdata[place] : "";
}

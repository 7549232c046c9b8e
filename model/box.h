/* The part of global memory that one bulk copy moves, and a walk over its lines. */
#pragma once

#include "model/coalesce.h"

#include <glib.h>

typedef struct {
    uint64_t base, pitch; /* of its rows, in bytes */
    uint32_t row_bytes, rows;
    /* Of a box with three dimensions, whose first plane those rows are: */
    uint64_t plane_gap; /* from past one plane's last row to the next one's first */
    uint32_t plane_rows, later_planes;
} Box;

/* Takes the next line off the box, which then stands for the rest. `*done` counts the bytes taken
 * of its first row, and starts at 0. False where none is left. */
static inline bool box_take_line(Box *box, uint32_t *done, unsigned line_bytes, LineAccess *line) {
    if (box->rows == 0)
        return false;
    uint64_t address = box->base + *done, offset = address % line_bytes;
    unsigned bytes = (unsigned)MIN(box->row_bytes - *done, line_bytes - offset);
    *line = (LineAccess){address - offset, words_between(address, bytes)};
    *done += bytes;
    if (*done == box->row_bytes) {
        *done = 0;
        box->base += box->pitch;
        box->rows--;
    }
    if (box->rows == 0 && box->later_planes) {
        box->later_planes--;
        box->base += box->plane_gap;
        box->rows = box->plane_rows;
    }
    return true;
}

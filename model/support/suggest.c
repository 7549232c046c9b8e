#include "model/support/suggest.h"

#include <glib.h>
#include <string.h>

enum { LONGEST_NAME = 64 };

/* Edits between two names, ignoring case. Swapping two neighbours is one edit. */
static size_t edit_distance(const char *a, const char *b) {
    size_t rows = strlen(a), columns = strlen(b);
    size_t cost[LONGEST_NAME + 1][LONGEST_NAME + 1] = {{0}};
    for (size_t i = 0; i <= rows; i++) {
        for (size_t j = 0; j <= columns; j++) {
            if (i == 0 || j == 0) {
                cost[i][j] = i + j;
                continue;
            }
            size_t differs = g_ascii_tolower(a[i - 1]) != g_ascii_tolower(b[j - 1]);
            size_t shorter = MIN(cost[i - 1][j], cost[i][j - 1]);
            cost[i][j] = MIN(shorter + 1, cost[i - 1][j - 1] + differs);
            if (i > 1 && j > 1 && a[i - 1] == b[j - 2] && a[i - 2] == b[j - 1])
                cost[i][j] = MIN(cost[i][j], cost[i - 2][j - 2] + 1);
        }
    }
    return cost[rows][columns];
}

Suggestion suggestion_for(const char *typed) {
    return (Suggestion){.typed = typed, .best_distance = 2 + strlen(typed) / 3};
}

void suggestion_offer(Suggestion *suggestion, const char *name) {
    const char *typed = suggestion->typed;
    if (strlen(typed) > LONGEST_NAME || strlen(name) > LONGEST_NAME)
        return;
    size_t distance = edit_distance(typed, name);
    if (strlen(typed) >= 3 && strstr(name, typed))
        distance = MIN(distance, 1);
    if (distance < suggestion->best_distance) {
        suggestion->best_distance = distance;
        g_snprintf(suggestion->text, sizeof suggestion->text, "; did you mean '%s'?", name);
    }
}

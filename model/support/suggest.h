/* "Did you mean" for misspelt names: offer every valid name, then ask for the text. */
#pragma once

#include <stddef.h>

typedef struct {
    const char *typed;
    size_t best_distance;
    char text[128]; /* "; did you mean 'x'?", or empty while no name is close */
} Suggestion;

Suggestion suggestion_for(const char *typed);
void suggestion_offer(Suggestion *suggestion, const char *name);

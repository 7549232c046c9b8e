/* The configs that are built into the program: products, and the generations that they inherit. */
#pragma once

#include "model/support/embedded.h"

#include <stdbool.h>

/* The product or generation of exactly this name, in any letter case, or null. Parses nothing. */
const EmbeddedFile *catalogue_find(const char *name);

bool catalogue_is_generation(const EmbeddedFile *file);

/* Every product's EmbeddedFile, in the order of arch_configs/targets.cfg; those that it does not
 * list come last. The caller frees the array. */
GPtrArray *catalogue_products(void);

/* Names as people type them: H100, "NVIDIA GeForce RTX 4090", sm_90, gfx942.
 *
 * A name fits a product or a target if it is made of one of its aliases and any of its qualifiers,
 * in any order. Letter case, spaces, hyphens and underscores do not count. Nothing may be left
 * over, so "RTX 4070 Ti" is never taken for an RTX 4070. */
#pragma once

#include "model/support/embedded.h"
#include "model/support/error.h"

/* The first product of the catalogue that the name fits, or null with an error that suggests one.
 * Where the name left a choice or named a target, `*note` says what was taken; it is interned. */
const EmbeddedFile *typed_name_resolve(const char *typed, const char **note, GError **error);

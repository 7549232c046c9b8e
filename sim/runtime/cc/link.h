/* Compiles a request's sources, and links them with its other inputs. */
#pragma once

#include "sim/runtime/cc/objects.h"

/* A Product for each input; that of one which is no source is empty. The request gets their
 * messages. `jobs` is as for parallel_for. */
GArray *compile_inputs(BuildRequest *request, Stage stage, unsigned jobs, GError **error);

/* Each writes the file at `output`. */
bool link_program(BuildRequest *request, const GArray *products, const char *output,
                  GError **error);
bool make_archive(const BuildRequest *request, const GArray *products, const char *output,
                  GError **error);

/* The archive of the runtime library. */
GBytes *runtime_archive(void);

/* Feeds a file of JSON to YAJL piece by piece, so that its size costs no memory. */
#pragma once

#include "model/support/error.h"
#include "traces/readers/profile/json_repair.h"

#include <yajl/yajl_parse.h>

/* The file may be compressed. `repair` is for PyTorch's files, and else null. A callback that stops
 * the parser has to set the error. */
bool stream_json(const char *path, JsonRepair *repair, const yajl_callbacks *callbacks,
                 void *context, GError **error);

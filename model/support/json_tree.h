/* Reads JSON from outside as a tree. */
#pragma once

#include "model/support/error.h"

#include <yajl/yajl_tree.h>

/* `name` is for the message. The caller frees the tree with yajl_tree_free. */
yajl_val json_tree_parse(const char *name, const char *text, GError **error);

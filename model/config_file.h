/* One config file, read with libconfig and guarded against that library's traps. */
#pragma once

#include "model/config.h"

#include <libconfig.h>

typedef struct {
    const char *path, *name, *text;
    config_t tree;
} ConfigFile;

/* Fills `tree` from `text`. The caller destroys the tree, whatever the outcome. */
bool config_file_parse(ConfigFile *file, GError **error);

/* A top-level setting in quotes; `*value` is left alone where there is none. */
bool config_file_text(const ConfigFile *file, const char *key, const char **value, GError **error);

/* Lays the file's own values over those that `config` has inherited. */
bool config_file_apply(const ConfigFile *file, GpuConfig *config, GError **error);

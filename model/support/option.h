/* Entries for GLib's parser of options. */
#pragma once

#include <glib.h>

/* Options are taken as bytes, so that no locale can refuse a path. */
#define TEXT_OPTION(name, letter, target, placeholder, help)                                       \
    { name, letter, 0, G_OPTION_ARG_FILENAME, target, help, placeholder }
#define TEXTS_OPTION(name, letter, target, placeholder, help)                                      \
    { name, letter, 0, G_OPTION_ARG_FILENAME_ARRAY, target, help, placeholder }
#define FLAG_OPTION(name, target, help)                                                            \
    { name, 0, 0, G_OPTION_ARG_NONE, target, help, NULL }

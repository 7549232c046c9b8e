/* What each option of options.def does to a request. */
#pragma once

#include "sim/runtime/cc/request.h"
#include "traces/toolchain/tool.h"

typedef struct {
    BuildRequest *request;
    const char *const *next; /* argument */
    bool is_for_host;        /* inside -Xcompiler */
    unsigned depth;          /* of options inside options */
} Reading;

typedef struct {
    const char *name, *value; /* the latter is null for an option that stands alone */
    size_t detail;            /* from the table */
} Given;

typedef bool OptionAction(Reading *reading, const Given *given, GError **error);

/* The details of `refuse_option`. */
enum { LOADED_CODE, OPENMP_OFFLOAD, OTHER_OFFLOAD };

/* driver_options.c: what to make, and from what. */
OptionAction ignore_option, ignore_aloud, refuse_option, set_text, set_flag, add_to_list, set_goal,
    set_manner, note_hipcc, compile_relocatable, set_relocatable, want_dependencies,
    read_options_files, set_language, skip_kinds_of_warning, add_link_options, pass_to_linker;

/* code_options.c: how to compile. */
OptionAction set_standard, add_folders, define_macros, undefine_macro, add_search_path,
    include_first, use_openmp, set_default_stream, use_fast_math, set_arithmetic, limit_registers,
    pass_to_ptxas, add_device_flag, pass_to_host, add_host_flag;

/* arguments.c */
bool read_words(const Reading *outer, const char *const *words, bool is_for_host, GError **error);
bool read_options_file(const Reading *reading, const char *path, GError **error);
GStrv split_words(const char *text, GError **error); /* by the shell's quoting, and nothing more */

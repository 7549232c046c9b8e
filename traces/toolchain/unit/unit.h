/* The inside of a device unit, for the toolchain and for `warpsim cc`. */
#pragma once

#include "traces/toolchain/device_unit.h"

struct DeviceUnit {
    Source source; /* all its paths are absolute */
    char *id;      /* hexadecimal digits, which tell it from the program's other units */
    bool is_relocatable;

    /* What the host's half was compiled for. */
    char *gpu;
    bool is_for_amd;
    unsigned warp_size;

    GMutex lock;             /* of the rest, which grows with each build */
    GHashTable *files;       /* the path of each of the user's files -> a digest of its contents */
    GHashTable *builds;      /* a build's name -> a GVariant of BUILT_TYPE */
    GHashTable *own_symbols; /* the names of a relocatable unit's static kernels and variables */
};

/* The compiler's output, or its refusal; and then the rest of a Built. */
#define BUILT_TYPE "(ayayssb)"

/* unit.c. It has no builds yet. */
DeviceUnit *device_unit_new(const Source *source, const GpuConfig *config, bool is_relocatable);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(DeviceUnit, device_unit_unref)
GBytes *device_unit_write(const DeviceUnit *unit);

/* All that the host's half knows of a GPU. */
bool is_amds(const GpuConfig *config);
unsigned warp_size_on(const GpuConfig *config);

/* flags.c. Whether a unit may have this flag. None of these makes clang run or write anything. */
bool is_unit_flag(const char *flag);

/* Adds all that its code depends on. */
void digest_unit(const DeviceUnit *unit, Digest *digest);

/* files.c. Of the files that a compiler read, it notes the user's. The list may be null. */
void note_unit_files(DeviceUnit *unit, GStrv inputs);
bool check_unit_files(const DeviceUnit *unit, GError **error); /* are as they were noted */
GStrv unit_file_paths(const DeviceUnit *unit);
void list_unit_files(const DeviceUnit *unit, InputFiles *files);

/* builds.c. The unit's own build where it has one, and else a new one, which it keeps. That of a
 * relocatable unit is LLVM's IR, as text. `added_flag` may be null. */
bool build_unit(DeviceUnit *unit, const Build *build, const char *added_flag, Built *built,
                GError **error);

/* Makes the builds that its kernels will need on this GPU, and puts the usual one in `first`.
 * `maker` is PTX's where AMD's compiler refuses the file. */
bool prepare_unit(DeviceUnit *unit, const GpuConfig *config, Maker *maker, Built *first,
                  GError **error);

/* link.c. PTX or AMD's assembly, of one unit or of relocatable ones together. */
bool build_units(const GPtrArray *units, const Build *build, const char *added_flag, Built *built,
                 GError **error);

/* Gives the private symbols in a relocatable unit's new IR their ending, and notes them. */
GBytes *rename_own_symbols(DeviceUnit *unit, GBytes *ir);

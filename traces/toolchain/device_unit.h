/* The device's half of one source file of a whole program: its code for one GPU, and how to compile
 * it for another. It is counted by references. */
#pragma once

#include "model/config.h"
#include "traces/toolchain/binding/source_kernel.h"

typedef struct DeviceUnit DeviceUnit;

/* From the bytes in an object file, which start with a UnitHeader. */
DeviceUnit *device_unit_read(GBytes *bytes, GError **error);
void device_unit_unref(void *unit);

/* Whether its code is to be linked with that of the program's other such units (-rdc). */
bool device_unit_is_relocatable(const DeviceUnit *unit);

/* The name in the module of a kernel or variable that the unit's host code has registered. Private
 * ones of relocatable units are told apart by an ending. The caller frees it. */
char *device_unit_symbol(const DeviceUnit *unit, const char *registered);

/* Fails, saying how to rebuild, where the host's half would be wrong for this GPU. */
bool device_unit_suits(const DeviceUnit *unit, const GpuConfig *config, GError **error);

/* Of one unit, or of relocatable ones together. It is open, and its kernels go by mangled names. */
SourceModule *source_module_of_units(Inputs *inputs, const GPtrArray *units, GError **error);

/* For recordings. The folder gets the unit's options, and copies of its source and of the user's
 * headers, so that it can be moved and outlasts them. Units can share a folder. */
bool device_unit_save(const DeviceUnit *unit, const char *folder, unsigned number, GError **error);
DeviceUnit *device_unit_load(const char *folder, unsigned number, GError **error);

/* Puts a device unit into the object file of the host's half. */
#pragma once

#include "traces/toolchain/device_unit.h"

/* `code` is the unit's, which only matters where it is relocatable. Returns the new object. */
GBytes *embed_unit(GBytes *object, const DeviceUnit *unit, const char *code, GError **error);

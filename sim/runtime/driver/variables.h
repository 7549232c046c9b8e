/* A __device__ or __constant__ variable lives in an allocation on each GPU, its home. */
#pragma once

#include "sim/runtime/driver/driver.h"

/* Where homes are made. */
typedef struct {
    Driver *driver;
    Module *module;
    const Exports *exports; /* of one of the module's builds */
    unsigned gpu;
} Estate;

/* It makes the home on first use, with the variable's initial value. */
Buffer *give_home(const Estate *estate, const ExportedVariable *variable, GError **error);

/* Makes it the home on every GPU, as of a __managed__ variable. */
void share_home(Module *module, const ExportedVariable *variable, Buffer *home);

/* Before a launch: gives homes to all that the kernel may use. */
bool house_variables(Driver *driver, ProgramKernel *kernel, unsigned gpu, GError **error);

/* The device functions and variables that files share. Each has a stand-in among its object's own
 * symbols, so the host's linker picks the right objects from a library, and reports what is missing
 * or defined twice. The device code itself is linked when the program runs. */
#pragma once

#include <glib.h>

#define DEVICE_SYMBOL_PREFIX "__warpsim_device_"

/* From a relocatable unit's IR: the host's assembly that defines and refers to the stand-ins. */
char *stand_ins_for(const char *ir);

/* Likewise, the names of the variables that other files can use. */
GStrv shared_variables(const char *ir);

/* From PTX or AMD's assembly: the first name that is used and not defined, or null. */
char *first_undefined_symbol(const char *code);

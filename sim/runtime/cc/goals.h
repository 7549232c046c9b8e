/* Carries out a command line of `warpsim cc`. */
#pragma once

#include "sim/runtime/cc/request.h"

/* Writes the files that it asks for. What belongs on standard output is added to `printed`. */
bool reach_goal(BuildRequest *request, GString *printed, GError **error);

/* What run, compare and port do where their workload is a profile. */
#pragma once

#include "sim/cli/workload_options.h"
#include "sim/study/compare.h"

typedef enum { PROFILE_RUN, PROFILE_COMPARE, PROFILE_PORT } ProfileQuestion;

#define FROM_OPTION(name)                                                                          \
    TEXT_OPTION("from", 0, name, "GPU", "The GPU of a profile that does not name its own")

bool cli_names_profile(const CommonOptions *common);

/* Fails where --from is given for anything else. */
bool cli_check_from(const char *from, const CommonOptions *common, GError **error);

/* `from` may be null. Returns the exit status. */
int cli_answer_profile(ProfileQuestion question, const char *from, const Candidates *candidates,
                       const WorkloadOptions *given, const CommonOptions *common);

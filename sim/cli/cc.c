#include "sim/api/warpsim.h"
#include "sim/cli/cli.h"
#include "sim/runtime/cc/goals.h"
#include "sim/runtime/cc/toolkit.h"

#include <stdio.h>

/* In the layout of the other commands' help, which the manual page and completion read. */
static int print_help(void) {
    g_autofree char *help = g_strdup_printf(
        "Usage:\n  warpsim cc %s\n\n%s\n\n"
        "Options:\n"
        "  --gpu=GPU           A name from 'warpsim gpus', or the path of a config\n"
        "  --set=KEY=VALUE     Override a config key\n"
        "  --compiler=CLANG    The name or path of clang\n"
        "  --like=nvcc|hipcc   Take .cpp files as C++, or as HIP (default: by their contents)\n"
        "  --toolkit=DIR       Write a folder with bin/nvcc and bin/hipcc, for CMake\n"
        "  --version           Show the version\n"
        "  -h, --help          Show this help\n\n"
        "Other options are nvcc's and hipcc's. --gpu takes the place of -arch and "
        "--offload-arch.\n\n%s",
        CC_COMMAND.arguments, CC_COMMAND.summary, CC_COMMAND.examples);
    return cli_print(help);
}

static bool load_config(const BuildRequest *request, GpuConfig *config, GError **error) {
    if (!request->gpu)
        return fail(error, "give a GPU, as in --gpu h100-sxm5; 'warpsim gpus' lists them");
    if (!config_load(request->gpu, config, error))
        return false;
    for (unsigned i = 0; i < request->overrides->len; i++)
        if (!config_override(config, request->overrides->pdata[i], error))
            return false;
    return true;
}

static int run(char **arguments) {
    g_autoptr(BuildRequest) request = build_request_new();
    g_autoptr(GError) error = NULL;
    if (!read_options_variable(request, "NVCC_PREPEND_FLAGS", &error) ||
        !read_arguments(request, (const char **)arguments + 1, &error) ||
        !read_options_variable(request, "NVCC_APPEND_FLAGS", &error))
        return cli_refuse(error);
    if (request->goal == GOAL_HELP)
        return print_help();
    if (request->goal == GOAL_VERSION)
        return cli_print("warpsim " WARPSIM_VERSION "\n");
    GpuConfig config;
    request->config = &config;
    g_autoptr(GString) printed = g_string_new(NULL);
    bool is_done =
        load_config(request, &config, &error) &&
        (request->toolkit ? write_toolkit(request, &error) : reach_goal(request, printed, &error));
    (void)fputs(request->messages->str, stderr);
    return is_done ? cli_print(printed->str) : cli_refuse(error);
}

const CliCommand CC_COMMAND = {
    "cc", "--gpu GPU [OPTION...] FILE...", "Build a CUDA or HIP program, in place of nvcc or hipcc",
    "Examples:\n  warpsim cc --gpu h100-sxm5 -O2 main.cu solver.cu -o solver\n"
    "  make NVCC='warpsim cc --gpu b200'\n  warpsim cc --gpu mi300x --toolkit toolkit\n",
    run};

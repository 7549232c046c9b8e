#include "sim/cli/cli.h"

static int run(char **arguments) {
    g_auto(StudyRequest) given = {0};
    const GOptionEntry entries[] = {RUN_OPTIONS(&given), {0}};
    g_auto(CommonOptions) common = {0};
    g_autoptr(GError) error = NULL;
    if (!cli_parse(&DIFF_COMMAND, arguments, entries, 2, &common, &error))
        return cli_refuse(error);
    return cli_ask(&common, &given, ask_diff);
}

const CliCommand DIFF_COMMAND = {
    "diff", "WORKLOAD WORKLOAD --gpu GPU", "Compare two versions of a kernel on one GPU",
    "The options of a launch apply to each source file. -p 2:NAME=VALUE sets a parameter of the\n"
    "second alone.\n\n"
    "Examples:\n"
    "  warpsim diff spmv-csr spmv-ell --gpu h100-sxm5\n"
    "  warpsim diff stride stride -p 1:stride=8 -p 2:stride=1 --gpu mi300x\n",
    run};

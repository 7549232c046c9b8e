#include "sim/cli/program_studies.h"

static int run(char **arguments) {
    g_auto(StudyRequest) given = {0};
    g_auto(ProgramRequest) program = program_request_of(arguments);
    const GOptionEntry entries[] = {PORT_OPTIONS(&given), EXEC_OPTIONS(&program), {0}};
    return cli_ask_either(&(Study){&PORT_COMMAND, entries, 1, ask_port, ask_port_of_program},
                          &given, &program);
}

const CliCommand PORT_COMMAND = {
    "port", "WORKLOAD --from A --to B",
    "Estimate the slowdown on another GPU, with its causes and remedies",
    "Examples:\n"
    "  warpsim port stride --from a100 --to mi250x\n"
    "  warpsim port --exec main.cu --from a100 --to mi300x -- 4096 100\n"
    "  warpsim port pytorch_trace.json.gz --to mi300x\n"
    "  warpsim port spmv-csr -p matrix=my.mtx --from v100 --to mi300x --html port.html\n"
    "  warpsim port saxpy.cu --grid 4096 --block 256 --arg 2^20 --arg 2.0 \\\n"
    "      --arg 'f32[2^20]' --arg 'f32[2^20]' --from h100 --to mi300x\n",
    run};

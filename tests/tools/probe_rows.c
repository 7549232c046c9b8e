/* usage: probe_rows GPU. Prints the probes' table for a GPU with every value 1, for `warpsim
 * validate` to predict. */
#include "model/config.h"
#include "tests/support/probes.h"

int main(int count, char **arguments) {
    g_autoptr(GError) error = NULL;
    GpuConfig config;
    if (count != 2 || !config_load(arguments[1], &config, &error)) {
        g_printerr("%s\n", error ? error->message : "usage: probe_rows GPU");
        return 2;
    }
    g_autofree ProbePlan *plan = plan_for(&config.gpu);
    g_print("device,benchmark,params,value,unit\n");
    for (const Probe *probe = plan->probes; probe < plan->probes + plan->count; probe++)
        g_print("%s,%s,%s,1,%s\n", arguments[1], probe->benchmark, probe->params, probe->unit);
    return 0;
}

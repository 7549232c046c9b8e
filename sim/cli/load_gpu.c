#include "sim/cli/cli.h"

bool cli_load_gpu(const char *name, GStrv overrides, GpuConfig *config, GError **error) {
    if (!config_load(name, config, error))
        return false;
    if (config->note)
        cli_warn(config->note);
    for (; overrides && *overrides; overrides++) {
        if (!config_override(config, *overrides, error)) {
            g_prefix_error(error, "--set: ");
            return false;
        }
    }
    return true;
}

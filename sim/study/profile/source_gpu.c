#include "sim/study/profile/source_gpu.h"

#include "model/typed_name.h"

#include <math.h>

/* Drivers add a memory size, a stepping, a device's number or "VF" for a virtual function. */
static bool load_by_name(const char *name, GpuConfig *config) {
    g_autoptr(GRegex) additions =
        g_regex_new("([-_ ](VF|A\\d|\\d+ ?GB|\\(\\d+\\)))+$", G_REGEX_CASELESS, 0, NULL);
    g_autofree char *bare = g_regex_replace_literal(additions, name, -1, 0, "", 0, NULL);
    for (const char *const *typed = (const char *[]){name, bare, NULL}; *typed; typed++) {
        const char *note = NULL;
        const EmbeddedFile *product = typed_name_resolve(*typed, &note, NULL);
        if (product && config_load(product->name, config, NULL)) {
            config->note = note;
            return true;
        }
    }
    return false;
}

static bool load_by_traits(const ProfiledDevice *device, GpuConfig *config) {
    g_autoptr(GPtrArray) names = config_catalogue();
    double nearest = INFINITY;
    for (unsigned i = 0; device->target && i < names->len; i++) {
        GpuConfig product;
        if (!config_load(names->pdata[i], &product, NULL) || product.gpu.sm.count != device->sms ||
            !g_str_has_prefix(product.target, device->target))
            continue;
        double distance = fmax(fabs(product.gpu.dram.size_gib * 0x1p30 - device->memory_bytes), 0);
        if (distance < nearest)
            *config = product;
        nearest = fmin(nearest, distance);
    }
    return isfinite(nearest);
}

bool profile_source_gpu(const Profile *profile, GpuConfig *config, GError **error) {
    const ProfiledDevice *device = &profile->device;
    bool is_named = device->name && load_by_name(device->name, config);
    if (is_named && (isnan(device->sms) || device->sms == config->gpu.sm.count))
        return true;
    if (is_named || load_by_traits(device, config)) {
        g_autofree char *note = g_strdup_printf(
            "the profile's GPU, %s with %g SMs, was taken for %s; --from names another",
            device->name ? device->name : device->target, device->sms, config->name);
        config->note = g_intern_string(note);
        return true;
    }
    if (!device->name && !device->target)
        return fail(error, "%s does not say which GPU it was recorded on; name it with --from",
                    profile->name);
    return fail(error,
                "%s was recorded on %s, which matches no GPU of the catalogue; give the nearest "
                "one, or a config of your own, with --from",
                profile->name, device->name ? device->name : device->target);
}

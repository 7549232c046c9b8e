#include "model/import/draft_config.h"

#include "model/config.h"
#include "model/typed_name.h"

#include <math.h>
#include <string.h>

typedef struct {
    GpuConfig sibling, config;
    bool is_same_product;
    const char *notes[PARAM_COUNT]; /* of those that are written */
} Drafter;

void draft_config_clear(DraftConfig *draft) {
    if (draft->text)
        g_string_free(draft->text, true);
    g_clear_pointer(&draft->guessed, g_ptr_array_unref);
}

/* Read as hexadecimal, the versions of one architecture lie close together. */
static double target_distance(const char *one, const char *other) {
    return *one == *other ? fabs((double)g_ascii_strtoull(one + 3, NULL, 16) -
                                 (double)g_ascii_strtoull(other + 3, NULL, 16))
                          : INFINITY;
}

/* The product of that name, or else the one of the nearest target that is nearest in size. */
static void find_sibling(const DeviceReport *report, Drafter *drafter) {
    const char *note = NULL;
    const EmbeddedFile *named = typed_name_resolve(report->name, &note, NULL);
    g_autoptr(GPtrArray) names = config_catalogue();
    double nearest = INFINITY;
    for (unsigned i = 0; i < names->len; i++) {
        GpuConfig product;
        config_load(names->pdata[i], &product, NULL);
        bool is_same = named && g_str_equal(named->name, product.name) &&
                       product.gpu.sm.count == report->facts[FACT_SMS];
        double distance = 100 * target_distance(report->target, product.target) + !is_same +
                          fabs(log(fmax(report->facts[FACT_SMS], 1) / product.gpu.sm.count));
        if (distance < nearest) {
            drafter->sibling = product;
            drafter->is_same_product = is_same;
        }
        nearest = fmin(nearest, distance);
    }
}

static bool put(Drafter *drafter, size_t key, double value, Origin origin, const char *note,
                GError **error) {
    drafter->notes[key] = note;
    drafter->config.sources[key].origin = origin;
    return param_set(&PARAMS[key], &drafter->config.gpu, &(ParamValue){1, {value}}, error);
}

/* What the sibling's own file sets, its generation lacks or has otherwise. */
static void borrow(Drafter *drafter) {
    for (size_t key = 0; key < PARAM_COUNT; key++) {
        if (drafter->sibling.sources[key].file == drafter->sibling.name &&
            PARAMS[key].type != PARAM_LIST && drafter->sibling.sources[key].origin != ORIGIN_FITTED)
            drafter->notes[key] = "";
    }
}

static void scale(Drafter *drafter, size_t key, double share, const char *note) {
    double value = param_get(&PARAMS[key], &drafter->sibling.gpu).numbers[0];
    if (!drafter->is_same_product && value > 0)
        put(drafter, key, CLAMP(round(value * share), 1, PARAMS[key].most), ORIGIN_ASSUMED, note,
            NULL);
}

static bool learn(Drafter *drafter, const double *facts, GError **error) {
    const Gpu *gpu = &drafter->config.gpu, *sibling = &drafter->sibling.gpu;
    double size = facts[FACT_SMS] / sibling->sm.count;
    if (sibling->l2.per_die)
        scale(drafter, PARAM_INDEX_l2_partitions, size, "by the SMs");
    scale(drafter, PARAM_INDEX_board_power_w, size, "by the SMs; see the datasheet");
    scale(drafter, PARAM_INDEX_dram_bandwidth_gbs, size, "by the SMs; see the datasheet");
    const struct {
        size_t key;
        double value;
        const char *note;
    } learnt[] = {
        {PARAM_INDEX_sm_count, facts[FACT_SMS], ""},
        {PARAM_INDEX_sm_clock_mhz, facts[FACT_CLOCK_MHZ],
         "the highest; under load it may be lower"},
        {PARAM_INDEX_l2_size_kib, facts[FACT_L2_KIB] * gpu_dies(gpu), ""},
        {PARAM_INDEX_l3_size_kib, facts[FACT_L3_KIB], ""},
        {PARAM_INDEX_dram_size_gib, round(facts[FACT_MEMORY_KIB] / 0x1p20 * 100) / 100, ""},
        {PARAM_INDEX_dram_bandwidth_gbs,
         round(2 * facts[FACT_MEMORY_MHZ] * facts[FACT_BUS_BITS] / 8e3),
         "twice the memory's clock, times its bus"}};
    for (size_t i = 0; i < G_N_ELEMENTS(learnt); i++)
        if (learnt[i].value > 0 &&
            !put(drafter, learnt[i].key, learnt[i].value, ORIGIN_OVERRIDDEN, learnt[i].note, error))
            return false;
    double rate = gpu->dram.bandwidth_gbs / sibling->dram.bandwidth_gbs;
    scale(drafter, PARAM_INDEX_dram_channels, rate, "by the bandwidth");
    scale(drafter, PARAM_INDEX_l2_slices, rate, "by the bandwidth");
    return true;
}

static void write_group(const Drafter *drafter, bool is_learnt, DraftConfig *draft) {
    const char *section = NULL;
    for (size_t i = 0; i < PARAM_COUNT; i++) {
        const char *key = PARAMS[i].key, *note = drafter->notes[i];
        if (!note || (drafter->config.sources[i].origin == ORIGIN_OVERRIDDEN) != is_learnt)
            continue;
        int length = (int)strcspn(key, ".");
        if (!section || strncmp(section, key, (size_t)length + 1) != 0)
            g_string_append_printf(draft->text, "%s  %.*s = {\n", section ? "  };\n" : "", length,
                                   key);
        section = key;
        double value = param_get(&PARAMS[i], &drafter->config.gpu).numbers[0];
        char number[G_ASCII_DTOSTR_BUF_SIZE];
        g_string_append_printf(draft->text, "    %s = %s;%s%s\n", key + length + 1,
                               PARAMS[i].type != PARAM_BOOL
                                   ? g_ascii_formatd(number, sizeof number, "%.10g", value)
                               : value != 0 ? "true"
                                            : "false",
                               *note ? " # " : "", note);
        if (!is_learnt)
            g_ptr_array_add(draft->guessed, (gpointer)key);
    }
    g_string_append(draft->text, section ? "  };\n};\n" : "};\n");
}

static void write_heading(const DeviceReport *report, const Drafter *drafter, GString *text) {
    const GpuConfig *sibling = &drafter->sibling;
    g_autofree char *name = g_strdelimit(g_strdup(report->name), "\\\"", '\'');
    g_string_printf(text, "format = %d;\ninherits = \"%s\";", CONFIG_FORMAT, sibling->generation);
    if (!g_str_equal(report->target, sibling->target))
        g_string_append_printf(text, " # of %s, the nearest known target to %s", sibling->target,
                               report->target);
    g_string_append_printf(text, "\ndescription = \"%s\";\n", name);
    if (drafter->is_same_product)
        g_string_append_printf(text, "system = \"%s\";\n", sibling->system);
}

bool draft_config(const DeviceReport *report, DraftConfig *draft, GError **error) {
    if (report->facts[FACT_SMS] == 0)
        return fail(error, "%s does not give the SMs or CUs of %s; give its whole output",
                    report->tool, report->name);
    g_autofree Drafter *drafter = g_new0(Drafter, 1);
    find_sibling(report, drafter);
    drafter->config = drafter->sibling;
    borrow(drafter);
    if (!learn(drafter, report->facts, error))
        return false;
    *draft = (DraftConfig){g_string_new(NULL), g_ptr_array_new()};
    write_heading(report, drafter, draft->text);
    g_string_append_printf(draft->text, "\n# As %s gives them.\ndocumented = {\n", report->tool);
    write_group(drafter, true, draft);
    g_string_append_printf(
        draft->text, "\n# It does not give these, so they follow %s, %s.\nassumed = {\n",
        drafter->sibling.name,
        drafter->is_same_product ? "which is the same product" : "the nearest product");
    write_group(drafter, false, draft);
    g_string_append(draft->text, "\n# Latencies and efficiencies are the generation's, until "
                                 "'warpsim calibrate' fits them.\n");
    return true;
}

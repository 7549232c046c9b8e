#include "validate/grade.h"

#include "model/support/embedded.h"
#include "validate/measurement.h"

#include <math.h>

static bool shares_generation(const char *device, const GpuConfig *config) {
    GpuConfig sibling;
    return config_load(device, &sibling, NULL) && sibling.generation == config->generation;
}

Grade grade_of(const GpuConfig *config) {
    const EmbeddedFile *file = embedded_find("validate/", "grades");
    g_autoptr(GArray) rows = g_array_new(false, false, sizeof(Measurement));
    measurements_parse(file->path, file->text, rows, NULL);
    Grade grade = {"datasheet", NAN, "datasheet: not compared with measurements"};
    for (unsigned i = 0; config->is_stock && i < rows->len; i++) {
        const Measurement *row = &g_array_index(rows, Measurement, i);
        if (row->device == config->name) { /* interned */
            grade = (Grade){"validated", row->value, ""};
            g_snprintf(grade.evidence, sizeof grade.evidence, "validated on %s, %.1f%% mean error",
                       row->benchmark, 100 * row->value);
            return grade;
        }
    }
    for (unsigned i = 0; i < rows->len; i++) {
        const Measurement *row = &g_array_index(rows, Measurement, i);
        if (shares_generation(row->device, config)) {
            grade = (Grade){"inherited", row->value, ""};
            g_snprintf(grade.evidence, sizeof grade.evidence, "inherited from %s", row->device);
            break;
        }
    }
    return grade;
}

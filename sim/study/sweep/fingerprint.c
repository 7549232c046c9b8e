#include "sim/study/sweep/fingerprint.h"

enum { KEPT_DIGITS = 16 };

/* The letter keeps a spreadsheet from reading the digits as a number. */
static char *fingerprint_of(Digest *digest) {
    return g_strdup_printf("f%.*s", KEPT_DIGITS, digest_finish(digest));
}

static char *digest_of_value(const Sweep *sweep, unsigned dimension, unsigned index) {
    g_auto(Digest) digest = digest_new();
    const Variation *variation = sweep_variation(sweep, dimension);
    digest_text(&digest, sweep_value(sweep, dimension, index));
    if (!variation)
        config_digest(sweep_gpu(sweep, index), &digest);
    else if (!variation->is_numeric && !variation->param)
        digest_file(&digest, variation->texts[index]);
    return fingerprint_of(&digest);
}

Fingerprints *fingerprints_new(const Sweep *sweep, const char *header) {
    g_auto(Digest) digest = digest_new();
    digest_text(&digest, MODEL_DIGEST);
    digest_text(&digest, header);
    digest_number(&digest, sweep->options.warm);
    digest_number(&digest, sweep->options.replay.exact);
    digest_number(&digest, replay_tolerance(&sweep->options.replay));
    workload_digest(sweep->workload, &digest);
    Fingerprints *fingerprints = g_new(Fingerprints, 1);
    *fingerprints = (Fingerprints){.sweep = sweep, .common = fingerprint_of(&digest)};
    for (unsigned dimension = 0; dimension < sweep->dimensions; dimension++) {
        fingerprints->values[dimension] = g_ptr_array_new_with_free_func(g_free);
        for (unsigned i = 0; i < sweep_extent(sweep, dimension); i++)
            g_ptr_array_add(fingerprints->values[dimension], digest_of_value(sweep, dimension, i));
    }
    return fingerprints;
}

void fingerprints_free(Fingerprints *fingerprints) {
    for (unsigned dimension = 0; dimension < MAX_DIMENSIONS; dimension++)
        g_clear_pointer(&fingerprints->values[dimension], g_ptr_array_unref);
    g_free(fingerprints->common);
    g_free(fingerprints);
}

char *fingerprint_of_point(const Fingerprints *fingerprints, unsigned point) {
    g_auto(Digest) digest = digest_new();
    Place place = sweep_place(fingerprints->sweep, point);
    digest_text(&digest, fingerprints->common);
    for (unsigned dimension = 0; dimension < fingerprints->sweep->dimensions; dimension++)
        digest_text(&digest, fingerprints->values[dimension]->pdata[place.along[dimension]]);
    return fingerprint_of(&digest);
}

char *fingerprint_of_sweep(const Fingerprints *fingerprints) {
    g_auto(Digest) digest = digest_new();
    digest_text(&digest, fingerprints->common);
    for (unsigned dimension = 0; dimension < fingerprints->sweep->dimensions; dimension++)
        for (unsigned i = 0; i < fingerprints->values[dimension]->len; i++)
            digest_text(&digest, fingerprints->values[dimension]->pdata[i]);
    return fingerprint_of(&digest);
}

#include "model/gpu_terms.h"

#include "model/config_file.h"
#include "model/support/scope.h"
#include "model/target.h"

#include <string.h>

GpuTerms gpu_terms_of(const GpuConfig *config) {
    const config_setting_t *family = family_of_target(config->target);
    GpuTerms words = {0};
    size_t count = 0;
    for (const config_setting_t *pair = NULL;
         family && (pair = setting_next(family, "terms", pair));) {
        g_assert(count + 2 < G_N_ELEMENTS(words.terms));
        words.terms[count++] = intern(config_setting_get_string_elem(pair, 0));
        words.terms[count++] = intern(config_setting_get_string_elem(pair, 1));
    }
    return words;
}

/* The pair whose first term stands whole at `place`, or null. */
static const char *const *term_at(const GpuTerms *words, const char *message, const char *place) {
    if (place > message && g_ascii_isalnum(place[-1]))
        return NULL;
    for (const char *const *pair = words->terms; *pair; pair += 2)
        if (g_str_has_prefix(place, *pair) && !g_ascii_isalnum(place[strlen(*pair)]))
            return pair;
    return NULL;
}

const char *say(const GpuTerms *words, const char *message) {
    if (!*words->terms)
        return message;
    g_autoptr(GString) text = g_string_new(NULL);
    for (const char *place = message; *place;) {
        const char *const *pair = term_at(words, message, place);
        g_string_append_len(text, pair ? pair[1] : place, pair ? -1 : 1);
        place += pair ? strlen(pair[0]) : 1;
    }
    return intern(text->str);
}

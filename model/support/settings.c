#include "model/support/settings.h"

#include <string.h>

/* Parsed after the text. It goes missing when an unclosed comment swallows the rest. */
#define END_MARK "end-of-the-file"

static unsigned line_at(const char *text, size_t offset) {
    unsigned line = 1;
    for (size_t i = 0; i < offset; i++)
        line += text[i] == '\n';
    return line;
}

/* The line of the first match outside comments and strings, or 0. */
static unsigned line_matching(const char *text, const char *pattern) {
    g_autofree char *outside = g_strconcat(
        "(?:(?:#|//)[^\\n]*|/\\*.*?\\*/|\"(?:[^\"\\\\]|\\\\.)*+\")(*SKIP)(*FAIL)|", pattern, NULL);
    g_autoptr(GRegex) regex = g_regex_new(outside, G_REGEX_RAW | G_REGEX_DOTALL, 0, NULL);
    g_autoptr(GMatchInfo) match = NULL;
    int start = 0;
    if (!g_regex_match(regex, text, 0, &match) || !g_match_info_fetch_pos(match, 0, &start, NULL))
        return 0;
    return line_at(text, (size_t)start);
}

/* Whether eight hex digits stand in a row. They seldom do, and a search by pattern is much of a
 * small run's time. */
static bool has_eight_digits(const char *text) {
    unsigned run = 0;
    for (; *text && run < 8; text++)
        run = g_ascii_isxdigit(*text) ? run + 1 : 0;
    return run == 8;
}

static bool check_format(const Dialect *dialect, const char *path, const config_t *tree,
                         GError **error) {
    const config_setting_t *format = config_lookup(tree, "format");
    if (!format)
        return true;
    int version = config_setting_get_int(format);
    if (version >= 1 && version <= dialect->format)
        return true;
    return fail_at(error, path, config_setting_source_line(format),
                   "this warpsim reads %s format %d; write 'format = %d;' or upgrade warpsim",
                   dialect->noun, dialect->format, dialect->format);
}

static bool lower_keys(const char *path, config_setting_t *group, GError **error) {
    for (int i = 0; config_setting_is_group(group) && i < config_setting_length(group); i++) {
        config_setting_t *member = config_setting_get_elem(group, (unsigned)i);
        g_autofree char *lower = g_ascii_strdown(member->name, -1);
        if (!g_str_equal(lower, member->name) && config_setting_get_member(group, lower))
            return fail_at(error, path, config_setting_source_line(member),
                           "'%s' is given twice, in different letter case; keep one", lower);
        g_strlcpy(member->name, lower, strlen(lower) + 1);
        if (!lower_keys(path, member, error))
            return false;
    }
    return true;
}

bool settings_parse(const Dialect *dialect, const char *path, const char *text, config_t *tree,
                    GError **error) {
    config_init(tree);
    unsigned line = strchr(text, '@') ? line_matching(text, "@include") : 0;
    if (line)
        return fail_at(error, path, line, "@include is not supported; %s",
                       dialect->instead_of_include);
    /* libconfig would wrap these round to small numbers. */
    if (has_eight_digits(text))
        line = line_matching(text, "(?<![\\w.])(?:\\d{10,}+(?![.eE])|0[xX][[:xdigit:]]{8,})");
    if (line)
        return fail_at(error, path, line,
                       "the number is too large for any key; use the unit in the key's name");
    unsigned last_line = line_at(text, strlen(text));
    g_autoptr(GString) marked = g_string_append(g_string_new(text), "\n" END_MARK " = true;\n");
    g_string_replace(marked, "\xC2\xA0", " ", 0); /* a no-break space, as pasted from a web page */
    bool is_read = config_read_string(tree, marked->str);
    if (is_read && config_setting_remove(config_root_setting(tree), END_MARK))
        return (!dialect->ignores_case || lower_keys(path, config_root_setting(tree), error)) &&
               check_format(dialect, path, tree, error);
    unsigned unclosed = line_matching(text, "/\\*|\"");
    line = (unsigned)config_error_line(tree);
    if (is_read || (unclosed && line > last_line))
        return fail_at(error, path, unclosed, "this comment or string never ends; close it");
    return fail_at(error, path, MIN(line, last_line), "%s; %s", config_error_text(tree),
                   dialect->syntax);
}

#include "traces/isa/sites.h"

#include "model/support/line_reader.h"
#include "model/support/scope.h"

/* Every site has counters, so past this the lines of a file become sites only as they are used. */
enum { MOST_OWN_LINES = 5000 };

struct Sites {
    Program *program;
    GHashTable *numbers; /* "path:line" -> its site */
    GHashTable *texts;   /* path -> its lines */
};

/* Takes over `split`. */
static GPtrArray *keep_lines(Sites *sites, const char *path, GStrv split) {
    GPtrArray *lines = g_ptr_array_new_with_free_func(g_free);
    for (GStrv line = split; *line; line++)
        g_ptr_array_add(lines, *line);
    g_free((void *)split);
    g_hash_table_insert(sites->texts, g_strdup(path), lines);
    return lines;
}

/* None where the file cannot be read, as with the headers that a compiler was lent. */
static const GPtrArray *lines_of(Sites *sites, const char *path) {
    const GPtrArray *known = g_hash_table_lookup(sites->texts, path);
    if (known)
        return known;
    g_autofree char *text = read_text_file(path, NULL);
    return keep_lines(sites, path,
                      g_regex_split_simple("\r\n?|\n", text ? text : "", G_REGEX_RAW, 0));
}

Sites *sites_new(Program *program, const char *path, const char *text) {
    Sites *sites = g_new(Sites, 1);
    *sites = (Sites){
        program, g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL),
        g_hash_table_new_full(g_str_hash, g_str_equal, g_free, (GDestroyNotify)g_ptr_array_unref)};
    program->path = g_strdup(path);
    const GPtrArray *lines =
        text ? keep_lines(sites, path, g_strsplit(text, "\n", -1)) : lines_of(sites, path);
    program->line_count = CLAMP(lines->len, 1, MOST_OWN_LINES);
    program->lines = g_new0(char *, program->line_count + 1);
    for (unsigned i = 0; i < program->line_count; i++)
        program->lines[i] = g_strdup(i < lines->len ? lines->pdata[i] : "");
    return sites;
}

void sites_free(Sites *sites) {
    if (!sites)
        return;
    g_hash_table_unref(sites->texts);
    g_hash_table_unref(sites->numbers);
    g_free(sites);
}

static bool is_main_file(const Program *program, const char *path) {
    g_autofree char *full = g_canonicalize_filename(path, NULL);
    g_autofree char *main_file = g_canonicalize_filename(program->path, NULL);
    return g_str_equal(full, main_file);
}

static uint32_t add_site(Sites *sites, const char *path, unsigned line) {
    Program *program = sites->program;
    bool is_main = is_main_file(program, path);
    if (is_main && line <= program->line_count)
        return line;
    g_autofree char *full = g_canonicalize_filename(path, NULL);
    bool is_library = g_str_has_prefix(full, "/usr/") || strstr(full, "/targets/");
    const GPtrArray *lines = is_main      ? lines_of(sites, program->path)
                             : is_library ? NULL
                                          : lines_of(sites, path);
    if (!lines || line == 0 || line > lines->len)
        return 0;
    g_autofree char *file = g_path_get_basename(path);
    g_autofree char *where =
        is_main ? g_strdup_printf("line %u", line) : g_strdup_printf("%s:%u", file, line);
    OtherSite site = {intern(is_main ? program->path : path), intern(where),
                      intern(g_strstrip(lines->pdata[line - 1])), line};
    g_array_append_val(program->other_sites, site);
    return program->line_count + program->other_sites->len;
}

uint32_t sites_find(Sites *sites, const char *path, unsigned line) {
    if (!path)
        return 0;
    g_autofree char *key = g_strdup_printf("%s:%u", path, line);
    gpointer site = NULL;
    if (!g_hash_table_lookup_extended(sites->numbers, key, NULL, &site)) {
        site = GUINT_TO_POINTER(add_site(sites, path, line));
        g_hash_table_insert(sites->numbers, g_steal_pointer(&key), site);
    }
    return GPOINTER_TO_UINT(site);
}

void fail_at_site(GError **error, const Program *program, uint32_t site, const char *opcode,
                  const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *cause = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    g_autofree char *place = program_place(program, site);
    if (opcode)
        fail(error, "%s: '%s' %s", place, opcode, cause);
    else
        fail(error, "%s: %s", program->path, cause);
}

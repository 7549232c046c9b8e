#include "sim/runtime/cc/device_symbols.h"

#include <stdbool.h>

/* The first group of each match, in text that may have many megabytes. */
static GStrv all_matches(const char *pattern, const char *text) {
    g_autoptr(GStrvBuilder) found = g_strv_builder_new();
    g_autoptr(GRegex) regex =
        g_regex_new(pattern, G_REGEX_MULTILINE | G_REGEX_RAW | G_REGEX_OPTIMIZE, 0, NULL);
    g_autoptr(GMatchInfo) match = NULL;
    for (g_regex_match(regex, text, 0, &match); g_match_info_matches(match);
         g_match_info_next(match, NULL)) {
        g_autofree char *name = g_match_info_fetch(match, 1);
        g_strv_builder_add(found, name);
    }
    return g_strv_builder_end(found);
}

/* No file defines what the simulator itself provides, or refuses by name when it is reached. */
static bool is_users(const char *name) {
    return !g_regex_match_simple(
        "\\A(__|_Z([nd][awl]|St|TVN10__cxxabi)|(v?printf|malloc|free)\\z)|warpsim", name,
        G_REGEX_RAW, 0);
}

/* In IR, a function is "define LINKAGE ... @name(" and a variable "@name = LINKAGE ...". Shared
 * memory has address space 3. */
#define NOT_UNIQUE                                                                                 \
    "internal|private|appending|external|extern_weak|available_externally|linkonce|weak"
#define VARIABLES "^@(\\w+) = (?!" NOT_UNIQUE ")(?![^\\n]*addrspace\\(3\\) global)"
#define DEFINED "(?|^define (?!" NOT_UNIQUE ")[^@\\n]*@(\\w+)\\(|" VARIABLES ")"
#define WEAK "(?|^define (?:linkonce|weak)[^@\\n]*@(\\w+)\\(|^@(\\w+) = (?:linkonce|weak))"
#define NEEDED                                                                                     \
    "(?|^declare (?!extern_weak)[^@\\n]*@(\\w+)\\(|^@(\\w+) = external "                           \
    "(?![^\\n]*addrspace\\(3\\)))"

/* `directive` precedes each name. */
static void add_stand_ins(GString *assembly, const char *ir, const char *pattern,
                          const char *directive, bool is_definition) {
    g_auto(GStrv) names = all_matches(pattern, ir);
    for (GStrv name = names; *name; name++) {
        if (!is_users(*name))
            continue;
        g_string_append_printf(assembly, "%s " DEVICE_SYMBOL_PREFIX "%s\n", directive, *name);
        if (is_definition)
            g_string_append_printf(assembly, DEVICE_SYMBOL_PREFIX "%s: .dc.a 0\n", *name);
    }
}

char *stand_ins_for(const char *ir) {
    GString *assembly = g_string_new(".section .note.GNU-stack, \"\", %progbits\n.data\n");
    add_stand_ins(assembly, ir, DEFINED, ".globl", true);
    add_stand_ins(assembly, ir, WEAK, ".weak", true);
    add_stand_ins(assembly, ir, NEEDED, ".dc.a", false);
    return g_string_free(assembly, false);
}

GStrv shared_variables(const char *ir) {
    return all_matches(VARIABLES, ir);
}

char *first_undefined_symbol(const char *code) {
    g_auto(GStrv) used =
        all_matches("(?|^\\.extern \\.func\\s+(?:\\([^)]*\\)\\s*)?(\\w+)|^\\.extern "
                    "\\.(?:global|const) .* (\\w+)"
                    "(?:\\[\\d*\\])?;|, (\\w+)@(?:gotpc)?rel32@lo)",
                    code);
    g_auto(GStrv) labels =
        all_matches("^(?:\\s*\\.(?:l?comm|set)\\s+)?([A-Za-z_]\\w*)(?:[:,]| =)", code);
    g_autoptr(GHashTable) defined = g_hash_table_new(g_str_hash, g_str_equal);
    for (GStrv label = labels; *label; label++)
        g_hash_table_add(defined, *label);
    for (GStrv name = used; *name; name++)
        if (is_users(*name) && !g_hash_table_contains(defined, *name))
            return g_strdup(*name);
    return NULL;
}

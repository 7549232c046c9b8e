#include "sim/report/document.h"

#include <math.h>
#include <string.h>
#include <yajl/yajl_gen.h>

/* A value or a list, with its whole dotted path from the nearest object that is being written. */
typedef struct {
    char *path;
    const Item *item;
    bool is_written;
} Member;

static void write_value(yajl_gen json, const Item *item);

static void write_string(yajl_gen json, const char *text, size_t length) {
    yajl_gen_string(json, (const unsigned char *)text, length);
}

static void collect_members(const Item *group, const char *prefix, GArray *members) {
    for (unsigned i = 0; i < group->children->len; i++) {
        const Item *item = group->children->pdata[i];
        if (item->is_page_only)
            continue;
        if (item->children && !item->is_list) {
            g_autofree char *inner = g_strconcat(prefix, item->key, ".", NULL);
            collect_members(item, inner, members);
        } else if (item->key) {
            Member member = {g_strconcat(prefix, item->key, NULL), item, false};
            g_array_append_val(members, member);
        }
    }
}

/* Writes the members whose paths share their first `depth` characters with that of `first`. */
static void write_object(yajl_gen json, Member *first, Member *end, size_t depth) {
    yajl_gen_map_open(json);
    for (Member *member = first; member < end; member++) {
        if (member->is_written || strncmp(member->path, first->path, depth) != 0)
            continue;
        const char *name = member->path + depth;
        size_t length = strcspn(name, ".");
        write_string(json, name, length);
        member->is_written = !name[length];
        if (member->is_written)
            write_value(json, member->item);
        else
            write_object(json, member, end, depth + length + 1);
    }
    yajl_gen_map_close(json);
}

static void clear_member(gpointer member) {
    g_free(((Member *)member)->path);
}

static void write_group(yajl_gen json, const Item *group) {
    if (group->is_list) {
        yajl_gen_array_open(json);
        for (unsigned i = 0; i < group->children->len; i++) {
            const Item *item = group->children->pdata[i];
            if (!item->is_page_only)
                write_value(json, item);
        }
        yajl_gen_array_close(json);
        return;
    }
    g_autoptr(GArray) members = g_array_sized_new(false, false, sizeof(Member), 1);
    g_array_set_clear_func(members, clear_member);
    collect_members(group, "", members);
    Member *first = &g_array_index(members, Member, 0);
    write_object(json, first, first + members->len, 0);
}

static void write_value(yajl_gen json, const Item *item) {
    char digits[G_ASCII_DTOSTR_BUF_SIZE];
    if (item->children) {
        write_group(json, item);
    } else if (item->kind == ITEM_TEXT) {
        write_string(json, item->text, strlen(item->text));
    } else if (item->kind == ITEM_FLAG) {
        yajl_gen_bool(json, item->number != 0);
    } else if (!isfinite(item->number)) {
        yajl_gen_null(json);
    } else {
        bool is_integer = item->number == floor(item->number) && fabs(item->number) < 1e20;
        g_ascii_formatd(digits, sizeof digits, is_integer ? "%.0f" : "%.12g", item->number);
        yajl_gen_number(json, digits, strlen(digits));
    }
}

char *render_json(const Item *document) {
    yajl_gen json = yajl_gen_alloc(NULL);
    yajl_gen_config(json, yajl_gen_beautify, 1);
    yajl_gen_config(json, yajl_gen_indent_string, "  ");
    write_value(json, document);
    const unsigned char *text = NULL;
    size_t length = 0;
    yajl_gen_get_buf(json, &text, &length);
    char *copy = g_strndup((const char *)text, length);
    yajl_gen_free(json);
    return copy;
}

#include "sim/report/document.h"

enum { OUTPUT_FORMAT = 1 };

static Item *add_item(Item *parent, ItemKind kind, const char *key, const char *label) {
    Item *item = g_new(Item, 1);
    *item = (Item){.kind = kind, .key = g_strdup(key), .label = g_strdup(label)};
    if (kind >= ITEM_LINES)
        item->children = g_ptr_array_new_with_free_func((GDestroyNotify)item_free);
    if (parent)
        g_ptr_array_add(parent->children, item);
    return item;
}

Item *document_new(void) {
    Item *document = add_item(NULL, ITEM_LINES, NULL, "");
    add_number(document, "format", NULL, OUTPUT_FORMAT, UNIT_COUNT);
    return document;
}

void item_free(Item *item) {
    g_free(item->key);
    g_free(item->label);
    g_free(item->text);
    g_clear_pointer(&item->children, g_ptr_array_unref);
    g_free(item);
}

Item *add_group(Item *parent, const char *key, const char *label, ItemKind kind) {
    return add_item(parent, kind, key, label);
}

Item *add_list(Item *parent, const char *key, const char *label, ItemKind kind) {
    Item *list = add_item(parent, kind, key, label);
    list->is_list = true;
    return list;
}

Item *add_row(Item *table) {
    return add_item(table, ITEM_FIELDS, NULL, "");
}

void add_text(Item *parent, const char *key, const char *label, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *text = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    add_item(parent, ITEM_TEXT, key, label)->text = g_utf8_make_valid(text, -1);
}

void add_number(Item *parent, const char *key, const char *label, double number, Unit unit) {
    Item *item = add_item(parent, ITEM_NUMBER, key, label);
    item->number = number;
    item->unit = unit;
}

void add_flag(Item *parent, const char *key, const char *label, bool flag) {
    add_item(parent, ITEM_FLAG, key, label)->number = flag;
}

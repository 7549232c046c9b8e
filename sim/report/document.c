#include "sim/report/document.h"

#include "sim/report/figure.h"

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
    g_free(item->anchor);
    g_free(item->link);
    g_clear_pointer(&item->plot, plot_free);
    g_clear_pointer(&item->figure, figure_free);
    g_clear_pointer(&item->children, g_ptr_array_unref);
    g_free(item);
}

Item *add_group(Item *parent, const char *key, const char *label, ItemKind kind) {
    return add_item(parent, kind, key, label);
}

void add_same_group(Item *parent, const Item *group) {
    Item *same = add_item(parent, group->kind, group->key, NULL);
    g_ptr_array_unref(same->children);
    same->children = g_ptr_array_ref(group->children);
}

Item *add_list(Item *parent, const char *key, const char *label, ItemKind kind) {
    Item *list = add_item(parent, kind, key, label);
    list->is_list = true;
    return list;
}

Item *add_page_group(Item *parent, const char *label, ItemKind kind) {
    Item *group = add_item(parent, kind, NULL, label);
    group->is_page_only = true;
    return group;
}

Item *add_row(Item *table) {
    return add_item(table, ITEM_FIELDS, NULL, "");
}

void add_column(Item *columns, const char *heading, const char *lines, double share) {
    add_text(columns, NULL, heading, "%s", lines)->number = share;
}

Item *add_slider(Item *parent, const char *label, unsigned first_shown) {
    Item *slider = add_page_group(parent, label, ITEM_SLIDER);
    slider->number = first_shown;
    return slider;
}

Item *add_stop(Item *slider, const char *value) {
    return add_item(slider, ITEM_LINES, NULL, value);
}

Item *add_text(Item *parent, const char *key, const char *label, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *text = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    Item *item = add_item(parent, ITEM_TEXT, key, label);
    item->text = g_utf8_make_valid(text, -1);
    return item;
}

Item *add_number(Item *parent, const char *key, const char *label, double number, Unit unit) {
    Item *item = add_item(parent, ITEM_NUMBER, key, label);
    item->number = number;
    item->unit = unit;
    return item;
}

void add_flag(Item *parent, const char *key, const char *label, bool flag) {
    add_item(parent, ITEM_FLAG, key, label)->number = flag;
}

Item *add_plot(Item *parent, const char *title, Plot *plot) {
    Item *item = add_item(parent, ITEM_PLOT, NULL, title);
    item->is_page_only = true;
    item->plot = plot;
    return item;
}

Item *add_picture(Item *parent, const char *title, Figure *figure) {
    Item *item = add_item(parent, ITEM_FIGURE, NULL, title);
    item->is_page_only = true;
    item->figure = figure;
    return item;
}

void set_anchor(Item *group_or_plot, const char *place) {
    g_free(group_or_plot->anchor);
    group_or_plot->anchor = g_strdup(place);
}

void set_link(Item *value, const char *place) {
    g_free(value->link);
    value->link = g_strdup(place);
}

#include "sim/report/plot.h"
#include "tests/support/expect.h"

#include <math.h>

static unsigned count_of(const char *page, const char *pattern) {
    g_auto(GStrv) parts = g_regex_split_simple(pattern, page, 0, 0);
    return g_strv_length(parts) - 1;
}

static Plot *plot_through(bool is_log, Drawing drawing, const double *heights, unsigned count) {
    Plot *plot = plot_new((Axis){"x", UNIT_COUNT, is_log}, (Axis){"y", UNIT_NUMBER, is_log}, "");
    plot_start_series(plot, "", "", drawing);
    for (unsigned i = 0; i < count; i++)
        plot_add_point(plot, (Point){i + 1, heights[i], NULL});
    return plot;
}

static const char *page_with(Plot *plot) {
    g_autoptr(Item) document = document_new();
    add_plot(document, "plot", plot);
    g_autofree char *page = render_html(document, "page");
    EXPECT_EQ(count_of(page, "nan|inf"), 0);
    return kept(page);
}

Test(html, text_and_json_leave_out_what_is_only_for_a_page) {
    g_autoptr(Item) document = document_new();
    Item *list = add_list(document, "list", "", ITEM_LINES);
    add_text(list, NULL, "", "answer");
    g_autofree char *text = render_text(document), *json = render_json(document);
    add_plot(list, "plot", plot_through(false, DRAW_BOTH, (double[]){1}, 1));
    add_text(add_page_group(document, "Curves", ITEM_LINES), "key", "", "more");
    g_autofree char *same_text = render_text(document), *same_json = render_json(document);
    EXPECT_TEXT(same_text, text);
    EXPECT_TEXT(same_json, json);
}

Test(html, every_kind_of_item_with_a_label_is_shown) {
    g_autoptr(Item) document = document_new();
    add_text(document, NULL, "", "two\n  lines");
    add_text(document, "key", NULL, "secret");
    add_flag(add_group(document, NULL, "Fields", ITEM_FIELDS), NULL, "sampled", true);
    add_number(add_row(add_group(document, NULL, "", ITEM_TABLE)), NULL, "load", 0.25, UNIT_LOAD);
    g_autofree char *page = render_html(document, "page");
    EXPECT_SAYS(page, "<pre>two\n  lines</pre>*<h2>Fields</h2>*<dt>sampled</dt><dd>true</dd>");
    EXPECT_SAYS(page, ">load</th>*>25%*width:25%");
    EXPECT_EQ(count_of(page, "secret"), 0);
}

Test(html, users_text_stays_text_everywhere) {
    const char *name = "\"><script>&%s\xff";
    g_autoptr(Item) document = document_new();
    Item *group = add_group(document, NULL, name, ITEM_LINES);
    set_anchor(group, name);
    set_link(add_text(group, NULL, "", "%s", name), name);
    add_text(add_group(group, NULL, name, ITEM_FIELDS), NULL, name, "%s", name);
    add_text(add_row(add_group(group, NULL, name, ITEM_TABLE)), NULL, name, "%s", name);
    Axis axis = {name, UNIT_NUMBER, false};
    Plot *plot = plot_new(axis, axis, name);
    plot_start_series(plot, name, name, DRAW_BOTH);
    plot_add_point(plot, (Point){1, 1, name});
    add_plot(group, name, plot);
    g_autofree char *page = render_html(document, name);
    cr_assert(g_utf8_validate(page, -1, NULL));
    EXPECT_EQ(count_of(page, "<script|script>|&%"), 0);
    EXPECT_SAYS(page, "<h1>&quot;&gt;&lt;script&gt;&amp;%s");
}

Test(html, a_missing_value_breaks_the_line) {
    const char *page = page_with(plot_through(false, DRAW_BOTH, (double[]){1, 2, NAN, 3, 4}, 5));
    EXPECT_EQ(count_of(page, "class=\"line d0\" d=\"(?:M[0-9. ]+L[0-9. ]+){2}\""), 1);
    EXPECT_EQ(count_of(page, "class=\"mark\""), 4);
    EXPECT_SAYS(page, "<title>x: 5\ny: 4</title>");
}

Test(html, a_log_axis_shows_zero_and_owns_up_to_negative_values) {
    const char *page = page_with(plot_through(true, DRAW_POINTS, (double[]){0, -1, -2, 10}, 4));
    EXPECT_EQ(count_of(page, "class=\"mark\""), 2);
    EXPECT_SAYS(page, "cannot show: 2");
}

Test(html, plots_of_no_point_and_of_one_have_axes) {
    for (unsigned i = 0; i < 4; i++) {
        const char *page = page_with(plot_through(i % 2, DRAW_LINE, (double[]){7}, i / 2));
        EXPECT_SAYS(page, "class=\"grid\"*class=\"frame\"");
        EXPECT_EQ(count_of(page, "class=\"spot\""), i / 2);
    }
}

#include "model/support/json_tree.h"
#include "model/support/line_reader.h"
#include "model/support/quantity.h"
#include "model/support/shuffle.h"
#include "model/support/suggest.h"
#include "tests/support/files.h"

#include <unistd.h>

TestSuite(line_reader, .fini = remove_scratch);

static double value_of(const char *text) {
    Quantity quantity;
    return quantity_parse(text, &quantity) ? quantity.value : -1;
}

Test(quantity, binary_and_decimal_units_differ) {
    EXPECT_EQ(value_of("64MiB"), 67108864);
    EXPECT_EQ(value_of("64 MB"), 64000000);
    EXPECT_EQ(value_of("1.5kib"), 1536);
    EXPECT_EQ(value_of("2^20"), 1048576);
    EXPECT_EQ(value_of("1e6"), 1000000);
    EXPECT_EQ(value_of("-2^2"), -4);
}

Test(quantity, what_is_not_one_finite_number_is_refused) {
    const char *texts[] = {"", "MiB", "2^", "1,000", "12x", "inf", "nan", "1e999", "1 2"};
    for (size_t i = 0; i < G_N_ELEMENTS(texts); i++)
        EXPECT_EQ(value_of(texts[i]), -1);
}

Test(shuffle, every_item_has_exactly_one_position) {
    for (uint64_t count = 1; count < 300; count++) {
        Shuffle order = shuffle_of(count, count * 7);
        for (uint64_t position = 0; position < count; position++) {
            uint64_t item = shuffle_item(&order, position);
            EXPECT_LESS(item, count);
            EXPECT_EQ(shuffle_position(&order, item), position);
        }
    }
}

Test(shuffle, neighbours_land_a_third_of_the_range_apart) {
    Shuffle order = shuffle_of(30000, 1);
    int64_t distance = 0;
    for (uint64_t i = 0; i < 10000; i++)
        distance += ABS((int64_t)shuffle_item(&order, i) - (int64_t)shuffle_item(&order, i + 1));
    EXPECT_NEAR((double)distance / 10000, 10000, 0.05);
}

Test(suggest, only_a_close_name_is_offered) {
    Suggestion close = suggestion_for("traid"), far = suggestion_for("convolution");
    const char *names[] = {"stride", "triad", "gather"};
    for (size_t i = 0; i < G_N_ELEMENTS(names); i++) {
        suggestion_offer(&close, names[i]);
        suggestion_offer(&far, names[i]);
    }
    EXPECT_SAYS(close.text, "'triad'");
    EXPECT_TEXT(far.text, "");
}

static const char *contents_or_error(const char *path) {
    GError *error = NULL;
    g_autofree char *text = read_text_file(path, &error);
    return text ? kept(text) : take_message(&error);
}

Test(line_reader, a_windows_file_reads_like_a_unix_one) {
    EXPECT_TEXT(contents_or_error(write_file("a", "\xEF\xBB\xBFone \r\n\r\n\ttwo")),
                "one\n\ntwo\n");
    EXPECT_TEXT(contents_or_error(write_file("empty", "")), "");
}

Test(line_reader, compression_changes_no_line) {
    g_autoptr(GString) text = g_string_new(NULL);
    for (unsigned i = 0; i < 30000; i++) /* several reads' worth */
        g_string_append_printf(text, "%u\n", i);
    const char *names[] = {"a", "a.gz", "a.xz", "a.zst", "a.bz2"};
    for (size_t i = 0; i < G_N_ELEMENTS(names); i++)
        EXPECT_EQ(g_str_equal(contents_or_error(write_file(names[i], text->str)), text->str), true);
}

Test(line_reader, an_unreadable_file_is_named_with_the_cause) {
    const char *cut = write_file("cut.xz", "one\ntwo\nthree\n");
    EXPECT_EQ(truncate(cut, 30), 0);
    EXPECT_SAYS(contents_or_error(cut), "cut.xz:1: *cut short");
    const char *zeros = write_file("zeros", "a");
    EXPECT_EQ(truncate(zeros, 8), 0);
    EXPECT_SAYS(contents_or_error(zeros), "zeros:1: *binary");
    g_autofree char *endless = g_strnfill((gsize)2 * LONGEST_LINE_BYTES, 'x');
    EXPECT_SAYS(contents_or_error(write_file("long", endless)), "long:1: *longer than");
    EXPECT_SAYS(contents_or_error(text_of("%s/absent", scratch_folder())),
                "absent: *check the path");
}

Test(json_tree, depth_is_limited_whatever_strings_and_comments_hold) {
    g_autofree char *opening = g_strnfill(1000, '['), *closing = g_strnfill(1000, ']');
    GError *error = NULL;
    yajl_val deepest = json_tree_parse("a", text_of("%s\"[\"%s", opening, closing), &error);
    require_no_error(error);
    yajl_tree_free(deepest);
    cr_expect_null(json_tree_parse("a", text_of("[/* \" */%s%s]", opening, closing), &error));
    EXPECT_SAYS(take_message(&error), "a nests lists and objects over 1000 deep");
}

#include "sim/report/document.h"
#include "tests/support/expect.h"
#include "tests/support/json.h"

#include <math.h>

static const char *shown(double number, Unit unit) {
    Formatted formatted = format_number(number, unit);
    return kept(formatted.text);
}

Test(report, numbers_keep_three_digits_in_the_largest_unit) {
    EXPECT_TEXT(shown(412.4, UNIT_MICROSECONDS), "412 us");
    EXPECT_TEXT(shown(999.6, UNIT_MICROSECONDS), "1.00 ms");
    EXPECT_TEXT(shown(65536, UNIT_BYTES), "65.5 kB");
    EXPECT_TEXT(shown(1.9e12, UNIT_BYTES_PER_SECOND), "1.90 TB/s");
    EXPECT_TEXT(shown(-123456, UNIT_COUNT), "-123,456");
    EXPECT_TEXT(shown(0.87, UNIT_LOAD), "#########.  87%");
    EXPECT_TEXT(shown(NAN, UNIT_SHARE), "");
}

Test(report, dotted_keys_nest_in_json_wherever_they_stand) {
    g_autoptr(Item) document = document_new();
    add_number(document, "l1.hits", NULL, 9007199254740991.0, UNIT_COUNT);
    add_flag(document, "sampled", NULL, true);
    add_number(add_group(document, NULL, "", ITEM_FIELDS), "l1.rate", "rate", NAN, UNIT_SHARE);
    add_list(document, "rows", NULL, ITEM_TABLE);
    g_autofree char *json = render_json(document);
    EXPECT_TEXT(json_at(json, "l1.hits"), "9007199254740991");
    EXPECT_TEXT(json_at(json, "l1.rate"), "null");
    EXPECT_TEXT(json_at(json, "sampled"), "true");
    EXPECT_TEXT(json_at(json, "rows"), "[0]");
}

Test(report, text_from_a_users_file_breaks_neither_json_nor_the_terminal) {
    g_autoptr(Item) document = document_new();
    add_text(document, "name", "", "%s", "a\"\\\x1b[2J\xff");
    g_autofree char *json = render_json(document), *text = render_text(document);
    EXPECT_TEXT(json_at(json, "name"), "a\"\\\x1b[2J\xEF\xBF\xBD");
    EXPECT_TEXT(text, "a\"\\ [2J\xEF\xBF\xBD\n");
}

Test(report, a_table_lines_text_up_on_the_left_and_numbers_on_the_right) {
    g_autoptr(Item) document = document_new();
    Item *table = add_list(document, "rows", "", ITEM_TABLE);
    for (unsigned i = 0; i < 2; i++) {
        Item *row = add_row(table);
        add_text(row, "level", "level", "%s", i ? "DRAM" : "L1");
        add_number(row, "hidden", NULL, 1, UNIT_COUNT);
        add_number(row, "reads", "n", i ? 7 : 1000, UNIT_COUNT);
    }
    g_autofree char *text = render_text(document);
    EXPECT_TEXT(text, "  level      n\n"
                      "  L1     1,000\n"
                      "  DRAM       7\n");
}

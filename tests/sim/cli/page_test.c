#include "tests/support/command.h"

#include <sys/stat.h>
#include <unistd.h>

TestSuite(page, .fini = remove_scratch);

static const char *contents_of(const char *path) {
    g_autofree char *text = NULL;
    cr_assert(g_file_get_contents(path, &text, NULL, NULL));
    return kept(text);
}

Test(page, it_is_written_beside_the_usual_answer_and_through_a_link) {
    const char *path = write_file("a.html", "old"), *link = text_of("%s.link", path);
    cr_assert(symlink(path, link) == 0);
    EXPECT_TEXT(answer_to(text_of("gpus mi300x --html %s", link)), answer_to("gpus mi300x"));
    EXPECT_SAYS(contents_of(path), "<!DOCTYPE html>*<h1>warpsim gpus mi300x</h1>*sm.count*</html>");
}

Test(page, a_path_that_cannot_be_written_is_refused_before_anything_else) {
    const char *folder = scratch_folder(), *pipe = text_of("%s/pipe", folder);
    cr_assert(mkfifo(pipe, 0600) == 0);
    EXPECT_SAYS(refusal_of(text_of("run nothing --html %s/no/a.html", folder)), "cannot write");
    EXPECT_SAYS(refusal_of(text_of("gpus --html %s", folder)), "not an ordinary file");
    EXPECT_SAYS(refusal_of(text_of("gpus --html %s", pipe)), "not an ordinary file");
    EXPECT_SAYS(refusal_of("gpus --html --json"), "needs the name of a file");
}

Test(page, a_refused_command_leaves_the_old_page) {
    const char *path = write_file("a.html", "old");
    refusal_of(text_of("gpus nothing --html %s", path));
    EXPECT_TEXT(contents_of(path), "old");
}

Test(page, validate_links_its_summary_to_plots_of_rows_without_a_prediction) {
    const char *path = write_file("a.html", "");
    const char *data = write_file("a.csv", "device,benchmark,params,value,unit\n"
                                           "my gpu,Copy,n=1,5,us\nother,copy,n=1,6,us\n"
                                           "My GPU,COPY,n=2,7,us\n");
    const char *json = answer_to(text_of("validate --data %s --json --html %s", data, path));
    EXPECT_TEXT(json_at(json, "summary.0.rows"), "2");
    EXPECT_TEXT(json_at(json, "summary.0.bias"), "null");
    EXPECT_TEXT(json_at(json, "summary.0.correlation"), "null");
    EXPECT_SAYS(contents_of(path), "href=\"#curves/other/Copy\"*<figure id=\"curves/other/Copy\">");
    EXPECT_SAYS(contents_of(path), "Copy on my gpu*2 not simulated*<title>n: 2\nus: 7\n");
}

#include "model/support/json_tree.h"

#include <string.h>
#include <yajl/yajl_parse.h>

/* YAJL frees a tree by recursion, so a much deeper one would overflow the stack. */
enum { MOST_DEPTH = 1000 };

static int go_in(void *depth) {
    return ++*(unsigned *)depth <= MOST_DEPTH;
}

static int go_out(void *depth) {
    --*(unsigned *)depth;
    return true;
}

static bool is_too_deep(const char *text) {
    static const yajl_callbacks CALLBACKS = {.yajl_start_map = go_in,
                                             .yajl_end_map = go_out,
                                             .yajl_start_array = go_in,
                                             .yajl_end_array = go_out};
    size_t length = strlen(text);
    if (length <= MOST_DEPTH)
        return false;
    unsigned depth = 0;
    yajl_handle parser = yajl_alloc(&CALLBACKS, NULL, &depth);
    yajl_config(parser, yajl_allow_comments, 1); /* as yajl_tree_parse does */
    yajl_parse(parser, (const unsigned char *)text, length);
    yajl_free(parser);
    return depth > MOST_DEPTH;
}

yajl_val json_tree_parse(const char *name, const char *text, GError **error) {
    if (is_too_deep(text)) {
        fail(error, "%s nests lists and objects over %d deep; check that it is the right file",
             name, MOST_DEPTH);
        return NULL;
    }
    char complaint[128] = "";
    yajl_val root = yajl_tree_parse(text, complaint, sizeof complaint);
    if (!root)
        fail(error, "%s is not JSON: %.*s", name, (int)strcspn(complaint, "\n"), complaint);
    return root;
}

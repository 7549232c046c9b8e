#include "traces/readers/profile/json_paths.h"

#include "traces/readers/profile/json_stream.h"

typedef struct {
    const JsonVisitor *visitor;
    GString *path, *value;
    GArray *lengths; /* of the path of each open object and array */
    GError **error;
} Stream;

static void return_to_innermost(Stream *stream) {
    g_string_truncate(stream->path,
                      g_array_index(stream->lengths, size_t, stream->lengths->len - 1));
}

static int on_number(void *context, const char *text, size_t length) {
    Stream *stream = context;
    g_string_append_len(g_string_truncate(stream->value, 0), text, (gssize)length);
    return stream->visitor->on_value(stream->visitor->context, stream->path->str,
                                     stream->value->str, stream->error);
}

static int on_string(void *context, const unsigned char *text, size_t length) {
    return on_number(context, (const char *)text, length);
}

static int on_object(void *context) {
    Stream *stream = context;
    g_array_append_val(stream->lengths, stream->path->len);
    return true;
}

static int on_key(void *context, const unsigned char *text, size_t length) {
    Stream *stream = context;
    return_to_innermost(stream);
    g_string_append_len(g_string_append_c(stream->path, '.'), (const char *)text, (gssize)length);
    return true;
}

static int on_array(void *context) {
    on_object(context);
    g_string_append(((Stream *)context)->path, "[]");
    return true;
}

static int on_array_end(void *context) {
    Stream *stream = context;
    return_to_innermost(stream);
    g_array_set_size(stream->lengths, stream->lengths->len - 1);
    return true;
}

static int on_object_end(void *context) {
    Stream *stream = context;
    on_array_end(stream);
    return stream->visitor->on_object_end(stream->visitor->context, stream->path->str,
                                          stream->error);
}

bool stream_json_paths(const char *file, const JsonVisitor *visitor, GError **error) {
    static const yajl_callbacks CALLBACKS = {.yajl_number = on_number,
                                             .yajl_string = on_string,
                                             .yajl_start_map = on_object,
                                             .yajl_map_key = on_key,
                                             .yajl_end_map = on_object_end,
                                             .yajl_start_array = on_array,
                                             .yajl_end_array = on_array_end};
    g_autoptr(GString) path = g_string_new(NULL), value = g_string_new(NULL);
    g_autoptr(GArray) lengths = g_array_new(false, false, sizeof(size_t));
    return stream_json(file, NULL, &CALLBACKS, &(Stream){visitor, path, value, lengths, error},
                       error);
}

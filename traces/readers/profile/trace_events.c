#include "traces/readers/profile/trace_events.h"

#include "traces/readers/profile/json_stream.h"

#include <math.h>
#include <string.h>
#include <yajl/yajl_gen.h>

/* How many objects and arrays enclose a key. */
enum { IN_FILE = 1, IN_RECORD = 3, IN_ARGS = 4 };

static const char *const KEY_TEXTS[] = {
#define KEY(name, text) text,
#include "traces/readers/profile/trace_keys.def"
#undef KEY
};

typedef struct {
    TraceRecord record;
    void (*take)(void *context, const TraceRecord *record);
    void *context;
    unsigned depth;
    bool is_in_records;
    GString *value;       /* where the next one goes, or null */
    unsigned array_depth; /* at which that value opened as an array, or 0 */
    yajl_gen array;       /* writes it out again */
} Stream;

double record_number(const TraceRecord *record, TraceKey key) {
    char *end = NULL;
    double number = g_ascii_strtod(record_text(record, key), &end);
    return *end || end == record_text(record, key) || !isfinite(number) ? NAN : number;
}

static bool is(const unsigned char *text, size_t length, const char *word) {
    return strlen(word) == length && memcmp(text, word, length) == 0;
}

static int on_key(void *context, const unsigned char *text, size_t length) {
    Stream *stream = context;
    if (stream->depth == IN_FILE) {
        stream->record.is_device = is(text, length, "deviceProperties");
        stream->is_in_records = stream->record.is_device || is(text, length, "traceEvents");
    }
    stream->value = NULL;
    stream->array_depth = 0;
    bool is_kept = stream->is_in_records && stream->depth >= IN_RECORD && stream->depth <= IN_ARGS;
    for (TraceKey key = 0; is_kept && key < KEY_COUNT; key++)
        if (is(text, length, KEY_TEXTS[key]) && (stream->depth == IN_RECORD || key > KEY_DURATION))
            stream->value = g_string_truncate(stream->record.values[key], 0);
    return true;
}

static void append(void *context, const char *text, size_t length) {
    Stream *stream = context;
    if (stream->value)
        g_string_append_len(stream->value, text, (gssize)length);
}

static int on_number(void *context, const char *text, size_t length) {
    Stream *stream = context;
    if (stream->array_depth)
        yajl_gen_number(stream->array, text, length);
    else
        append(stream, text, length);
    return true;
}

static int on_string(void *context, const unsigned char *text, size_t length) {
    Stream *stream = context;
    if (stream->array_depth)
        yajl_gen_string(stream->array, text, length);
    else
        append(stream, (const char *)text, length);
    return true;
}

static int on_array(void *context) {
    Stream *stream = context;
    stream->depth++;
    if (stream->value && !stream->array_depth) {
        stream->array_depth = stream->depth;
        yajl_gen_reset(stream->array, NULL);
    }
    if (stream->array_depth)
        yajl_gen_array_open(stream->array);
    return true;
}

static int on_array_end(void *context) {
    Stream *stream = context;
    if (stream->array_depth)
        yajl_gen_array_close(stream->array);
    if (stream->array_depth == stream->depth--)
        stream->array_depth = 0;
    return true;
}

static int on_object(void *context) {
    ((Stream *)context)->depth++;
    return true;
}

/* A no-break space or a full-width letter in a name would otherwise hide what the record is. */
static void normalise(GString *text) {
    if (g_str_is_ascii(text->str) || !g_utf8_validate(text->str, -1, NULL))
        return;
    g_autofree char *plain = g_utf8_normalize(text->str, -1, G_NORMALIZE_NFKC);
    g_string_assign(text, plain);
}

static int on_object_end(void *context) {
    Stream *stream = context;
    stream->value = NULL;
    if (stream->depth-- != IN_RECORD || !stream->is_in_records)
        return true;
    normalise(stream->record.values[KEY_CATEGORY]);
    normalise(stream->record.values[KEY_NAME]);
    stream->take(stream->context, &stream->record);
    for (TraceKey key = 0; key < KEY_COUNT; key++)
        g_string_truncate(stream->record.values[key], 0);
    return true;
}

bool stream_trace_records(const char *path, void (*take)(void *context, const TraceRecord *record),
                          void *context, GError **error) {
    static const yajl_callbacks CALLBACKS = {.yajl_number = on_number,
                                             .yajl_string = on_string,
                                             .yajl_start_map = on_object,
                                             .yajl_map_key = on_key,
                                             .yajl_end_map = on_object_end,
                                             .yajl_start_array = on_array,
                                             .yajl_end_array = on_array_end};
    Stream stream = {.take = take, .context = context, .array = yajl_gen_alloc(NULL)};
    yajl_gen_config(stream.array, yajl_gen_print_callback, append, &stream);
    for (TraceKey key = 0; key < KEY_COUNT; key++)
        stream.record.values[key] = g_string_new(NULL);
    g_auto(JsonRepair) repair = json_repair_new();
    bool is_read = stream_json(path, &repair, &CALLBACKS, &stream, error);
    yajl_gen_free(stream.array);
    for (TraceKey key = 0; key < KEY_COUNT; key++)
        g_string_free(stream.record.values[key], true);
    return is_read;
}

#include "traces/readers/profile/json_stream.h"

#include "model/support/line_reader.h"

typedef struct {
    const char *text;
    size_t length, offset; /* the second counts what the parser was fed before */
} Piece;

/* Repairs move the bytes, so there the place is quoted and not counted. */
static bool refuse_text(yajl_handle parser, const char *path, Piece piece, bool is_repaired,
                        GError **error) {
    enum { SHOWN_BYTES = 60 };
    size_t end = MIN(yajl_get_bytes_consumed(parser), piece.length), shown = MIN(end, SHOWN_BYTES);
    g_autofree char *place = g_utf8_make_valid(piece.text + end - shown, (gssize)shown);
    unsigned char *cause = yajl_get_error(parser, false, NULL, 0);
    g_strchomp((char *)cause);
    if (is_repaired)
        fail(error,
             "%s is not JSON after '%s' (%s); it is damaged or cut short there. If that is in a "
             "name, which PyTorch leaves unescaped, record without with_stack=True",
             path, g_strdelimit(place, "\t\r\n", ' '), cause);
    else
        fail(error, "%s is not JSON at byte %zu (%s); it is damaged there, so record it again",
             path, piece.offset + end, cause);
    yajl_free_error(parser, cause);
    return false;
}

static bool feed(yajl_handle parser, LineReader *reader, JsonRepair *repair, GError **error) {
    Piece piece = {0};
    for (const char *chunk = ""; chunk;) {
        g_autoptr(GError) problem = NULL;
        chunk = line_reader_next_chunk(reader, &problem);
        if (problem)
            return fail(error, "%s", problem->message);
        piece =
            (Piece){chunk ? chunk : "", chunk ? reader->length : 0, piece.offset + piece.length};
        if (repair) {
            const GString *repaired = json_repair_feed(repair, piece.text, piece.length);
            piece = (Piece){repaired->str, repaired->len, piece.offset};
        }
        yajl_status status = yajl_parse(parser, (const unsigned char *)piece.text, piece.length);
        if (status != yajl_status_ok)
            return status == yajl_status_error &&
                   refuse_text(parser, reader->path, piece, repair != NULL, error);
    }
    return yajl_complete_parse(parser) == yajl_status_ok ||
           fail(error, "%s ends before its JSON does; it is cut short, so record it again",
                reader->path);
}

bool stream_json(const char *path, JsonRepair *repair, const yajl_callbacks *callbacks,
                 void *context, GError **error) {
    g_autoptr(LineReader) reader = line_reader_open(path, error);
    if (!reader)
        return false;
    yajl_handle parser = yajl_alloc(callbacks, NULL, context);
    yajl_config(parser, yajl_dont_validate_strings, 1); /* profilers copy any bytes into names */
    bool is_read = feed(parser, reader, repair, error);
    yajl_free(parser);
    return is_read;
}

#include "model/support/line_reader.h"

#include "model/support/scope.h"

#include <archive.h>
#include <errno.h>
#include <string.h>

enum { READ_BYTES = 1 << 16 };
static const char BYTE_ORDER_MARK[] = "\xEF\xBB\xBF";

static bool fail_to_read(LineReader *reader, GError **error) {
    int code = archive_errno(reader->archive);
    if (code == ENOENT || code == EACCES || code == EISDIR || code == ENOTDIR)
        return fail(error, "%s: %s; check the path", reader->path, g_strerror(code));
    const char *cause = archive_error_string(reader->archive);
    return fail_at(error, reader->path, reader->line_number + 1,
                   "cannot read the file (%s); it is damaged or cut short, so copy it again",
                   cause ? cause : "truncated input");
}

void end_lines_at_bare_returns(char *start, const char *end) {
    for (char *at = start; (at = memchr(at, '\r', (size_t)(end - at))) && at + 1 < end; at++)
        *at = at[1] == '\n' ? '\r' : '\n';
}

/* Moves the unfinished line to the front of the buffer and reads more behind it. */
static bool refill(LineReader *reader, GError **error) {
    if (!check_not_cancelled(scope_current(), error))
        return false;
    size_t kept = (size_t)(reader->end - reader->cursor);
    if (kept > LONGEST_LINE_BYTES)
        return fail_at(error, reader->path, reader->line_number + 1,
                       "the line is longer than %d bytes; check that this is the right file",
                       LONGEST_LINE_BYTES);
    memmove(reader->buffer, reader->cursor, kept);
    reader->cursor = reader->buffer;
    reader->end = reader->buffer + kept;
    la_ssize_t count = archive_read_data(reader->archive, reader->end, READ_BYTES);
    if (count < 0)
        return fail_to_read(reader, error);
    reader->end[count] = '\0';
    bool is_plain = strchrnul(reader->end, '\r') == reader->end + count; /* one pass for both */
    if (!is_plain && memchr(reader->end, 0, (size_t)count))
        return fail_at(error, reader->path, reader->line_number + 1,
                       "the file is binary or UTF-16; give a text file saved as UTF-8");
    reader->end += count;
    char *fresh = reader->end - count;
    end_lines_at_bare_returns(fresh - (kept > 0),
                              is_plain ? MIN(fresh + 1, reader->end) : reader->end);
    reader->exhausted = count == 0;
    return true;
}

bool is_stream(const char *path) {
    return g_file_test(path, G_FILE_TEST_EXISTS) &&
           !g_file_test(path, G_FILE_TEST_IS_REGULAR | G_FILE_TEST_IS_DIR);
}

static bool start_reading(LineReader *reader, GError **error) {
    struct archive *archive = reader->archive;
    archive_read_support_filter_gzip(archive);
    archive_read_support_filter_xz(archive);
    archive_read_support_filter_zstd(archive);
    archive_read_support_filter_bzip2(archive);
    archive_read_support_format_raw(archive);
    archive_read_support_format_empty(archive);
    /* Standard input may be a socket, which cannot be opened again by its name. */
    bool is_inherited = g_str_equal(reader->path, STANDARD_INPUT) && is_stream(reader->path);
    if (archive_read_open_filename(archive, is_inherited ? NULL : reader->path, READ_BYTES) !=
        ARCHIVE_OK)
        return fail_to_read(reader, error);
    struct archive_entry *entry = NULL;
    int status = archive_read_next_header(archive, &entry);
    reader->exhausted = status == ARCHIVE_EOF;
    if (reader->exhausted)
        return true;
    return status == ARCHIVE_OK ? refill(reader, error) : fail_to_read(reader, error);
}

LineReader *line_reader_open(const char *path, GError **error) {
    g_autoptr(LineReader) reader = g_new0(LineReader, 1);
    reader->path = g_strdup(path);
    reader->archive = archive_read_new();
    reader->buffer = g_malloc(LONGEST_LINE_BYTES + READ_BYTES + 1);
    reader->cursor = reader->end = reader->buffer;
    if (!start_reading(reader, error))
        return NULL;
    size_t mark_length = strlen(BYTE_ORDER_MARK);
    if (reader->end >= reader->cursor + mark_length &&
        memcmp(reader->cursor, BYTE_ORDER_MARK, mark_length) == 0)
        reader->cursor += mark_length;
    return g_steal_pointer(&reader);
}

void line_reader_free(LineReader *reader) {
    archive_read_free(reader->archive);
    g_free(reader->buffer);
    g_free(reader->path);
    g_free(reader);
}

char *line_reader_next(LineReader *reader, GError **error) {
    char *stop = NULL;
    while (!(stop = memchr(reader->cursor, '\n', (size_t)(reader->end - reader->cursor)))) {
        if (reader->exhausted && reader->cursor == reader->end)
            return NULL;
        if (reader->exhausted)
            *reader->end++ = '\n';
        else if (!refill(reader, error))
            return NULL;
    }
    char *line = reader->cursor;
    reader->cursor = stop + 1;
    while (stop > line && g_ascii_isspace(stop[-1]))
        stop--;
    *stop = '\0';
    // NOLINTNEXTLINE(clang-analyzer-core.uninitialized.ArraySubscript): libarchive filled it
    while (g_ascii_isspace(*line))
        line++;
    reader->length = (size_t)(stop - line);
    reader->line_number++;
    return line;
}

const char *line_reader_next_chunk(LineReader *reader, GError **error) {
    if (reader->cursor == reader->end && (reader->exhausted || !refill(reader, error)))
        return NULL;
    const char *chunk = reader->cursor;
    reader->length = (size_t)(reader->end - chunk);
    reader->cursor = reader->end;
    return reader->length ? chunk : NULL;
}

char *read_text_file(const char *path, GError **error) {
    g_autoptr(LineReader) reader = line_reader_open(path, error);
    if (!reader)
        return NULL;
    GString *text = g_string_new(NULL);
    GError *problem = NULL;
    for (const char *line; !problem && (line = line_reader_next(reader, &problem));) {
        g_string_append_c(g_string_append(text, line), '\n');
        if (text->len > LARGEST_TEXT_BYTES)
            fail(&problem, "%s: larger than the limit of %d MiB; check that it is the right file",
                 path, LARGEST_TEXT_BYTES >> 20);
    }
    if (problem)
        g_propagate_error(error, problem);
    return g_string_free(text, problem != NULL);
}

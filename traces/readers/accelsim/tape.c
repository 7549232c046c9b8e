#include "traces/readers/accelsim/tape.h"

#include <errno.h>
#include <fcntl.h>
#include <string.h>
#include <unistd.h>

enum { BUDGET_BYTES = 24 << 20, DRAFT_WORDS = 1 << 16, WINDOW_WORDS = 512 };

void tape_store_init(TapeStore *store) {
    *store = (TapeStore){.draft = g_new(uint32_t, DRAFT_WORDS), .file = -1};
    store->draft_end = store->draft;
}

void tape_store_destroy(TapeStore *store) {
    g_free(store->draft);
    if (store->file >= 0)
        close(store->file);
}

static size_t draft_bytes(const TapeStore *store) {
    return (size_t)(store->draft_end - store->draft) * sizeof(uint32_t);
}

static bool fail_on_file(GError **error) {
    return fail(error,
                "cannot keep a long trace's blocks in %s (%s); free some space or set TMPDIR",
                g_get_tmp_dir(), g_strerror(errno));
}

static bool spill_draft(TapeStore *store, GError **error) {
    if (store->file < 0) {
        g_autofree char *path = NULL;
        store->file = g_file_open_tmp("warpsim-XXXXXX", &path, NULL);
        if (store->file < 0)
            return fail_on_file(error);
        unlink(path);
    }
    for (size_t done = 0; done < draft_bytes(store);) {
        ssize_t count = write(store->file, (char *)store->draft + done, draft_bytes(store) - done);
        if (count < 0)
            return fail_on_file(error);
        done += (size_t)count;
    }
    store->file_bytes += draft_bytes(store);
    store->draft_end = store->draft;
    return true;
}

bool tape_store_reserve(TapeStore *store, GError **error) {
    return store->draft_end - store->draft <= DRAFT_WORDS - LONGEST_RECORD_WORDS ||
           spill_draft(store, error);
}

bool tape_store_cut(TapeStore *store, Tape *tape, GError **error) {
    size_t bytes = draft_bytes(store);
    bool fits =
        bytes <= WINDOW_WORDS * sizeof(uint32_t) || store->held_bytes + bytes <= BUDGET_BYTES;
    if (fits && store->file_bytes == store->draft_file_start) {
        *tape = (Tape){.words = g_malloc(bytes + 1)};
        memcpy(tape->words, store->draft, bytes);
        tape->next = tape->words;
        tape->end = tape->words + bytes / sizeof(uint32_t);
        store->held_bytes += bytes;
        store->draft_end = store->draft;
        return true;
    }
    if (!spill_draft(store, error))
        return false;
    uint32_t *window = g_new(uint32_t, WINDOW_WORDS);
    uint64_t start = store->draft_file_start;
    *tape = (Tape){window, window, window, start, start, store->file_bytes};
    store->draft_file_start = store->file_bytes;
    return true;
}

void tape_release(TapeStore *store, Tape *tape) {
    if (tape->file_end > tape->file_start) /* the file then takes no more space than is in use */
        (void)fallocate(store->file, FALLOC_FL_PUNCH_HOLE | FALLOC_FL_KEEP_SIZE,
                        (off_t)tape->file_start, (off_t)(tape->file_end - tape->file_start));
    else if (tape->words)
        store->held_bytes -= (size_t)(tape->end - tape->words) * sizeof(uint32_t);
    g_free(tape->words);
}

bool tape_refill(const TapeStore *store, Tape *tape, GError **error) {
    size_t kept = (size_t)(tape->end - tape->next);
    memmove(tape->words, tape->next, kept * sizeof(uint32_t));
    size_t bytes = MIN((WINDOW_WORDS - kept) * sizeof(uint32_t), tape->file_end - tape->file_next);
    if (pread(store->file, tape->words + kept, bytes, (off_t)tape->file_next) != (ssize_t)bytes)
        return fail_on_file(error);
    tape->file_next += bytes;
    tape->next = tape->words;
    tape->end = tape->words + kept + bytes / sizeof(uint32_t);
    return true;
}

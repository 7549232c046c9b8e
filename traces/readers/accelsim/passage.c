#include "traces/readers/accelsim/passage.h"

#include "traces/readers/accelsim/record.h"

#include <string.h>

/* Bounds the memory that a trace with very many distinct instructions can take. */
enum { MOST_PASSAGES = 4096, LONGEST_PLAIN_LINE = 128 };

static void free_passage(gpointer passage) {
    g_string_free(((Passage *)passage)->text, true);
    g_free(((Passage *)passage)->run);
    g_free(passage);
}

void passages_init(Passages *passages, bool shares_runs) {
    *passages = (Passages){g_ptr_array_new_with_free_func(free_passage), NULL, shares_runs,
                           g_string_new(NULL)};
}

void passages_destroy(Passages *passages) {
    g_ptr_array_unref(passages->all);
    g_string_free(passages->line, true);
}

static void keep_next_line(Passages *passages, const char *ahead, size_t available) {
    const char *end = available ? memchr(ahead, '\n', MIN(available, LONGEST_PLAIN_LINE)) : NULL;
    if (passages->line->len)
        g_string_truncate(passages->line, 0);
    if (end && !g_ascii_isspace(*ahead)) /* after a blank line, the reader takes the next */
        g_string_append_len(passages->line, ahead, end + 1 - ahead);
}

/* Null unless it has records, and all are plain. */
static PlainOp *run_of(const Passage *passage, const InstructionTable *table) {
    g_autofree PlainOp *run = g_new0(PlainOp, passage->lines + 1);
    PlainOp *op = run;
    for (const uint32_t *record = passage->records; record < passage->records + passage->words;
         op++) {
        if (!(*record & IS_PLAIN))
            return NULL;
        op->instruction = &instruction_numbered(table, record_site(record))->instruction;
        op->mask = *record & HAS_MASK ? record[1] : UINT32_MAX;
        record += 1 + (*record & HAS_MASK);
    }
    return op > run ? g_steal_pointer(&run) : NULL;
}

unsigned passages_read(Passages *passages, InstructionTable *table, LineReader *reader,
                       TapeStore *tapes, uint64_t most) {
    size_t available = 0;
    const char *ahead = line_reader_ahead(reader, &available);
    Passage *known = table->latest ? table->latest->passage : NULL;
    if (!known || passages->growing || known->lines > most || known->text->len > available ||
        memcmp(ahead, known->text->str, known->text->len) != 0) {
        const StaticInstruction *likely = table->latest ? table->latest->follower : NULL;
        bool may_learn = (!known || passages->growing) && !(likely && likely->has_addresses);
        keep_next_line(passages, ahead, may_learn ? available : 0);
        return 0;
    }
    line_reader_skip(reader, known->text->len, known->lines);
    if (passages->shares_runs && !known->was_used)
        known->run = run_of(known, table);
    known->was_used = true;
    if (known->run)
        *tapes->draft_end++ = known->number << RECORD_FLAG_BITS | IS_PASSAGE;
    else
        for (unsigned i = 0; i < known->words; i++)
            *tapes->draft_end++ = known->records[i];
    known->uses++;
    table->latest = known->instructions[known->lines - 1];
    return known->lines;
}

void passages_count_executions(const Passages *passages) {
    for (unsigned i = 0; i < passages->all->len; i++) {
        Passage *passage = passages->all->pdata[i];
        for (unsigned line = 0; line < passage->lines; line++)
            passage->instructions[line]->executions += passage->uses;
        passage->uses = 0;
    }
}

void passages_learn(Passages *passages, StaticInstruction *before, StaticInstruction *read,
                    const uint32_t *record, const uint32_t *end) {
    unsigned words = (unsigned)(end - record);
    Passage *passage = g_steal_pointer(&passages->growing);
    if (read->has_addresses || passages->line->len == 0)
        return;
    if (!passage && before && !before->passage && passages->all->len < MOST_PASSAGES) {
        passage = before->passage = g_new0(Passage, 1);
        passage->text = g_string_new(NULL);
        passage->number = passages->all->len;
        g_ptr_array_add(passages->all, passage);
    }
    if (!passage || MAX(passage->words + words, passage->lines + 1) > LONGEST_RECORD_WORDS)
        return;
    g_string_append_len(passage->text, passages->line->str, (gssize)passages->line->len);
    memcpy(passage->records + passage->words, record, words * sizeof *record);
    passage->words += words;
    passage->instructions[passage->lines++] = read;
    /* What follows a branch varies, so a passage ends there. */
    passages->growing = read->traits.op_class == OP_BRANCH ? NULL : passage;
}

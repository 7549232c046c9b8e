/* A stretch of lines without addresses, which most warps spell exactly alike. The text that
 * followed an instruction once is kept with its records, so that it next costs a single comparison.
 * Where all its instructions are plain, warps also share it as one run of operations. */
#pragma once

#include "model/support/line_reader.h"
#include "traces/readers/accelsim/instruction_table.h"
#include "traces/readers/accelsim/tape.h"

typedef struct Passage {
    GString *text; /* as it is in the file */
    unsigned number, lines, words;
    bool was_used;
    uint64_t uses; /* not yet added to its instructions' `executions` */
    uint32_t records[LONGEST_RECORD_WORDS];
    StaticInstruction *instructions[LONGEST_RECORD_WORDS];
    PlainOp *run; /* the same as the records, once it has been used, where all of those are plain */
} Passage;

typedef struct {
    GPtrArray *all;
    Passage *growing; /* null between passages */
    bool shares_runs; /* tapes may name a passage in place of its records */
    GString *line;    /* the next one, before the reader trims it */
} Passages;

void passages_init(Passages *passages, bool shares_runs);
void passages_destroy(Passages *passages);

/* Where the passage that once followed the table's latest instruction follows again, and has at
 * most `most` lines, reads it onto the tape. Returns its lines, or else 0. The tape needs room for
 * one record. */
unsigned passages_read(Passages *passages, InstructionTable *table, LineReader *reader,
                       TapeStore *tapes, uint64_t most);

/* Brings the instructions' counts of executions up to date. */
void passages_count_executions(const Passages *passages);

/* After passages_read gave 0: the one line that was read instead, and its record. */
void passages_learn(Passages *passages, StaticInstruction *before, StaticInstruction *read,
                    const uint32_t *record, const uint32_t *end);

/* Decodes one #BEGIN_TB ... #END_TB section into a tape for each warp. */
#include "traces/readers/accelsim/recording.h"

#include "traces/readers/accelsim/tokens.h"

#include <inttypes.h>
#include <string.h>

typedef struct {
    BlockStream stream;
    unsigned warp_count;
    RecordedWarp warps[];
} RecordedBlock;

G_GNUC_PRINTF(2, 3) static bool refuse(Recording *recording, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *cause = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    return fail_at(&recording->source.error, recording->reader->path,
                   recording->reader->line_number, "%s", cause);
}

static const char *next_line(Recording *recording) {
    const char *line = g_steal_pointer(&recording->held_line);
    while (!line || !*line)
        if (!(line = line_reader_next(recording->reader, &recording->source.error)))
            break;
    return line;
}

/* What follows `key =`, or null where the line has another key. */
static inline const char *value_of(const char *line, const char *key) {
    for (; line && *key && *line == *key; key++)
        line++;
    if (!line || *key)
        return NULL;
    const char *sign = skip_blanks(line);
    return *sign == '=' ? skip_blanks(sign + 1) : NULL;
}

static inline bool number_of(const char *line, const char *key, uint64_t *number) {
    const char *value = value_of(line, key);
    return value && take_decimal(&value, number) && !*value;
}

/* Accel-Sim 2.0 added a second immediate without changing the version. It writes version 6 where
 * register values follow them. */
static bool ends_in_immediates(const TraceHeader *header, const char *rest) {
    if (header->tracer_version >= 6)
        return true;
    take_token(&rest);
    if (header->tracer_version == 5)
        take_token(&rest);
    return !*rest;
}

static bool read_instruction(Recording *recording, const char *line) {
    const TraceHeader *header = &recording->header;
    const char *end = line + recording->reader->length, *field = NULL;
    for (int i = 0; header->tracer_version < 3 && i < 4; i++)
        take_token(&line); /* the block and warp, again */
    uint32_t mask = 0;
    StaticInstruction *before = recording->table.latest;
    StaticInstruction *instruction =
        instruction_table_read(&recording->table, &line, end, &mask, &field);
    if (!instruction)
        return refuse(recording,
                      "cannot read the %s of this instruction; check the header's tracer version "
                      "and lineinfo, or record the trace again",
                      field);
    TapeStore *tapes = &recording->tapes;
    uint32_t *record_end =
        record_write(tapes->draft_end, instruction, mask, &line, &recording->tally);
    if (record_end && instruction->has_addresses && !ends_in_immediates(header, line))
        record_end = NULL;
    if (!record_end && is_bulk(&instruction->instruction))
        return refuse(recording, "cannot read the transfers of this copy; record the trace again");
    if (!record_end)
        return refuse(recording,
                      "the addresses do not match the %u active lanes; record the trace again",
                      count_bits(mask));
    passages_learn(&recording->passages, before, instruction, tapes->draft_end, record_end);
    tapes->draft_end = record_end;
    instruction->executions++;
    return true;
}

static bool is_structure(const char *line) {
    return *line == '#' || *line == 'w' || *line == 'i' || *line == 't'; /* never starts a PC */
}

static bool read_warp(Recording *recording, RecordedBlock *block, uint64_t number) {
    if (number >= recording->recorded_warps)
        return refuse(recording, "a block of this size has warps 0 to %u; check '-block dim'",
                      recording->recorded_warps - 1);
    Tape *tape =
        &block->warps[number / recording->tapes_per_warp].tapes[number % recording->tapes_per_warp];
    if (tape->words) // NOLINT(clang-analyzer-core.uninitialized.Branch): every tape was zeroed
        return refuse(recording, "warp %" PRIu64 " appears twice in this block; remove one",
                      number);
    uint64_t declared = 0;
    if (!number_of(next_line(recording), "insts", &declared))
        return refuse(recording,
                      "expected 'insts = N' here; the file is damaged, so copy it again");
    recording->passages.growing = NULL;
    tally_next_warp(&recording->tally);
    for (uint64_t count = 0, known = 0; count < declared; count += MAX(known, 1)) {
        if (!tape_store_reserve(&recording->tapes, &recording->source.error))
            return false;
        known = passages_read(&recording->passages, &recording->table, recording->reader,
                              &recording->tapes, declared - count);
        if (known)
            continue;
        const char *line = next_line(recording);
        if (!line || is_structure(line))
            return refuse(recording,
                          "warp %" PRIu64 " declares %" PRIu64 " instructions but has %" PRIu64
                          "; the trace is cut short, so copy or record it again",
                          number, declared, count);
        if (!read_instruction(recording, line))
            return false;
    }
    return tape_store_cut(&recording->tapes, tape, &recording->source.error);
}

static bool read_position(Recording *recording, uint64_t *index) {
    const char *text = value_of(next_line(recording), "thread block");
    Dim3 at, grid = recording->header.grid;
    if (!text || !parse_dim3(text, &at))
        return refuse(recording, "expected 'thread block = X,Y,Z' here; copy the file again");
    if (at.x >= grid.x || at.y >= grid.y || at.z >= grid.z ||
        ++recording->blocks_read > dim3_volume(grid))
        return refuse(recording, "this block does not fit in the grid; check '-grid dim'");
    *index = (at.z * grid.y + at.y) * grid.x + at.x;
    return true;
}

static bool read_block(Recording *recording, RecordedBlock *block) {
    if (!read_position(recording, &block->stream.index))
        return false;
    for (const char *line; (line = next_line(recording));) {
        uint64_t number = 0;
        if (number_of(line, "warp", &number)) {
            if (!read_warp(recording, block, number))
                return false;
        } else if (strcmp(line, "#END_TB") == 0) {
            return true;
        } else if (!g_str_has_prefix(line, "cluster ")) {
            return refuse(recording, "expected 'warp = N' or '#END_TB' here; if the warp above has "
                                     "more lines than it declares, correct its 'insts'");
        }
    }
    return refuse(recording, "the file ends inside a block; it is cut short, so copy it again");
}

static bool find_block(Recording *recording) {
    for (const char *line; (line = next_line(recording));) {
        if (strcmp(line, "#BEGIN_TB") == 0)
            return true;
        if (g_ascii_isdigit(*line) && recording->blocks_read == 0)
            return refuse(recording,
                          "this is a raw trace; group it with Accel-Sim's post-traces-processing "
                          "(adding --text from 2.0 on), and run the .traceg files that it writes");
        if (*line != '#')
            return refuse(recording, "expected '#BEGIN_TB' here; copy the file again");
    }
    if (recording->blocks_read == 0)
        refuse(recording, "the trace has no blocks; it is cut short, so copy or record it again");
    return false;
}

static void settle_mbarriers(Recording *recording, RecordedBlock *block) {
    MbarrierTally *tally = &recording->tally;
    if (tally->count == 0 && !tally->is_incomplete)
        return;
    bool is_complete = !recording->table.hides_arrivals && tally_is_complete(tally);
    for (unsigned i = 0; i < block->warp_count; i++)
        block->warps[i].has_mbarriers = is_complete;
    recording->skipped_mbarriers |= !is_complete;
    *tally = (MbarrierTally){0};
}

BlockStream *recording_open_block(KernelSource *source) {
    Recording *recording = (Recording *)source;
    if (!find_block(recording))
        return NULL;
    unsigned count = (unsigned)divide_up(recording->recorded_warps, recording->tapes_per_warp);
    RecordedBlock *block = g_malloc0(sizeof *block + count * sizeof(RecordedWarp));
    block->stream.warps = g_new(void *, count);
    block->warp_count = count;
    for (unsigned i = 0; i < count; i++) {
        block->warps[i].recording = recording;
        block->stream.warps[i] = &block->warps[i];
    }
    if (!read_block(recording, block)) {
        recording_close_block(source, &block->stream);
        return NULL;
    }
    settle_mbarriers(recording, block);
    source->register_count = recording->table.register_count;
    source->guesses_barriers = recording->table.guesses_barriers;
    source->site_count = recording->table.instructions->len;
    return &block->stream;
}

void recording_close_block(KernelSource *source, BlockStream *stream) {
    Recording *recording = (Recording *)source;
    RecordedBlock *block = (RecordedBlock *)stream;
    for (RecordedWarp *warp = block->warps; warp < block->warps + block->warp_count; warp++) {
        for (unsigned i = 0; i < recording->tapes_per_warp; i++)
            tape_release(&recording->tapes, &warp->tapes[i]);
        g_clear_pointer(&warp->decoded, g_free);
    }
    g_free(stream->warps);
    g_free(block);
}

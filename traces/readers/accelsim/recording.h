/* The state of a trace being replayed, shared by the block reader and the warp player. */
#pragma once

#include "traces/readers/accelsim/header.h"
#include "traces/readers/accelsim/passage.h"
#include "traces/readers/accelsim/record.h"
#include "traces/readers/accelsim/tape.h"

typedef struct {
    KernelSource source;
    Gpu gpu;
    bool is_foreign; /* the GPU has another instruction set */
    LineReader *reader;
    const char *held_line; /* read ahead by the header */
    TraceHeader header;
    InstructionTable table;
    Passages passages;
    TapeStore tapes;
    unsigned recorded_warps, tapes_per_warp;
    uint64_t blocks_read;
    MbarrierTally tally;
    bool skipped_mbarriers; /* in any block */
} Recording;

/* What lies behind a warp's last operation, where that was listed lanes, a bulk copy or a SYNCS. */
typedef struct {
    AsyncOperands operands;
    uint64_t lanes[]; /* of the GPU's width */
} Decoded;

/* One recorded warp, or two that make a 64-wide wave. */
typedef struct {
    Recording *recording;
    const PlainOp *run; /* what is left of a passage, for a caller that takes no runs */
    Decoded *decoded;   /* made on first use */
    bool has_mbarriers; /* those of its block are replayed */
    Tape tapes[MAX_WARP_WIDTH / RECORDED_WIDTH];
} RecordedWarp;

/* block_reader.c */
BlockStream *recording_open_block(KernelSource *source);
void recording_close_block(KernelSource *source, BlockStream *stream);

/* warp_player.c */
bool recording_next(void *warp, WarpOp *op);
bool recording_next_with_run(void *warp, WarpOp *op);

#include "sim/core/sampling/requests.h"

static LineRequestKind kind_of(const Instruction *instruction) {
    if (is_bulk(instruction))
        return instruction->async == ASYNC_BULK_STORE ? REQUEST_WRITE : REQUEST_READ;
    return (LineRequestKind)(REQUEST_READ + instruction->op_class - OP_LOAD);
}

static void set_line(LineRequest *request, LineAccess line, unsigned sector_bytes) {
    request->address = line.address;
    request->pieces = pieces_touched(line.words);
    if (request->kind == REQUEST_READ)
        request->pieces = whole_sectors(request->pieces, sector_bytes);
    else if (request->kind == REQUEST_WRITE)
        request->covered = pieces_covered(line.words);
}

void visit_requests(const Replay *replay, const WarpOp *op, uint64_t slot, RequestVisitor visit,
                    void *context) {
    const Instruction *instruction = op->instruction;
    LineRequest request = {.kind = (uint8_t)kind_of(instruction),
                           .retention = (uint8_t)retention_of(instruction)};
    LineAccess lines[MAX_LINES_PER_ACCESS];
    if (is_bulk(instruction)) {
        Box box = op->async->box;
        for (uint32_t done = 0; box_take_line(&box, &done, replay->l1_line_bytes, lines);) {
            set_line(&request, *lines, PIECE_BYTES);
            visit(context, op, &request);
        }
        return;
    }
    unsigned count = load_store_lines(replay, op, slot, lines);
    unsigned sector_bytes = fetched_bytes(replay->gpu, op);
    for (unsigned i = 0; i < count; i++) {
        set_line(&request, lines[i], sector_bytes);
        visit(context, op, &request);
    }
}

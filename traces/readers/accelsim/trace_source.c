#include "traces/readers/accelsim/trace_source.h"

#include "model/support/arena.h"
#include "model/target.h"
#include "traces/readers/accelsim/recording.h"

#include <inttypes.h>

static SiteName name_site(const KernelSource *source, uint32_t site) {
    const StaticInstruction *entry =
        instruction_numbered(&((const Recording *)source)->table, site);
    char *where = entry->source_line ? g_strdup_printf("line %" PRIu64 ", PC 0x%04" PRIx64,
                                                       entry->source_line, entry->pc)
                                     : g_strdup_printf("PC 0x%04" PRIx64, entry->pc);
    return (SiteName){where, g_strdup(entry->opcode)};
}

static unsigned capabilities_for(const StaticInstruction *entry) {
    const Instruction *instruction = &entry->instruction;
    if (instruction->async == ASYNC_COPY)
        return 1U << (entry->traits.bytes > WORD_BYTES ? CAN_WIDE_COPY : CAN_COPY);
    if (is_bulk(instruction))
        return 1U << CAN_BULK;
    return instruction->mma.issuer == MMA_BY_GROUP ? 1U << CAN_GROUP_MMA : 0;
}

static void warn_of_instruction(const Recording *recording, const StaticInstruction *entry,
                                Warnings *warnings) {
    const OpcodeTraits *traits = &entry->traits;
    const Gpu *gpu = &recording->gpu;
    if (traits->fidelity == REPLAY_UNAWAITED ? recording->skipped_mbarriers
                                             : traits->fidelity != REPLAY_FAITHFUL)
        add_warning(warnings, entry->executions, "%s %s", entry->opcode,
                    fidelity_remark(traits->fidelity));
    warn_of_substitutes(gpu, capabilities_for(entry), warnings);
    if (traits->op_class == OP_MATRIX)
        warn_of_mma(gpu, &entry->instruction.mma, entry->executions, warnings);
    if (traits->op_class == OP_UNIFORM && gpu->uniform.per_cycle == 0)
        add_warning(warnings, entry->executions,
                    "this GPU has no uniform unit, so its work was mapped to the integer unit");
    if (traits->op_class == OP_FP64 && gpu->fp64.lanes == 0)
        add_warning(warnings, entry->executions,
                    "this GPU has no FP64 unit, so its work was mapped to the FP32 unit");
    if (traits->op_class == OP_FP16 && gpu->fp16.lanes == 0)
        add_warning(warnings, entry->executions,
                    "this GPU has no FP16 unit, so its work was mapped to the FP32 unit");
}

static void add_warnings(const KernelSource *source, Warnings *warnings) {
    const Recording *recording = (const Recording *)source;
    if (recording->tapes_per_warp > 1)
        add_warning(warnings, 0,
                    "the result is approximate: recorded 32-lane warps were paired into 64-lane "
                    "waves, and a compiler for this GPU would emit other instructions");
    else if (recording->is_foreign)
        add_warning(
            warnings, 0,
            "the result is approximate: NVIDIA's instructions were recorded, and a compiler for "
            "this GPU would emit others");
    if (recording->header.tracer_version > NEWEST_TRACER_VERSION)
        add_warning(warnings, 0, "tracer version %" PRIu64 " is new, and was read as version %d",
                    recording->header.tracer_version, NEWEST_TRACER_VERSION);
    if (recording->blocks_read < dim3_volume(source->grid))
        add_warning(warnings, 0,
                    "%s holds only %" PRIu64 " of its grid's %" PRIu64
                    " blocks, and only those were run; it may be cut short",
                    source->origin, recording->blocks_read, dim3_volume(source->grid));
    passages_count_executions(&recording->passages);
    for (unsigned site = 0; site < recording->table.instructions->len; site++)
        warn_of_instruction(recording, instruction_numbered(&recording->table, site), warnings);
}

static void free_recording(KernelSource *source) {
    Recording *recording = (Recording *)source;
    line_reader_free(recording->reader);
    instruction_table_destroy(&recording->table);
    passages_destroy(&recording->passages);
    tape_store_destroy(&recording->tapes);
    g_free(recording);
}

static const SourceMethods METHODS = {
    recording_open_block, recording_close_block, recording_next,         name_site,
    add_warnings,         free_recording,        recording_next_with_run};

static KernelSource source_of(const TraceHeader *header, const char *path) {
    return (KernelSource){.methods = &METHODS,
                          .name = header->name,
                          .origin = g_strdup(path),
                          .recorded_sm = (unsigned)header->binary_version,
                          .grid = header->grid,
                          .block = header->block,
                          .needs = {.threads = (unsigned)dim3_volume(header->block),
                                    .registers = (unsigned)header->registers,
                                    .shared_bytes = header->shared_bytes},
                          .stream = header->stream,
                          .upcoming_bytes = 2 * HOST_LINE_BYTES};
}

KernelSource *trace_source_open(const char *path, const GpuConfig *config, GError **error) {
    const Gpu *gpu = &config->gpu;
    if (g_str_has_suffix(path, ".tracez")) {
        fail(error,
             "%s is in the indexed .tracez form; convert it to .traceg with Accel-Sim's "
             "traceDsm, or group the raw trace again with --text",
             path);
        return NULL;
    }
    g_autoptr(LineReader) reader = line_reader_open(path, error);
    if (!reader)
        return NULL;
    TraceHeader header = {0};
    const char *held_line = NULL;
    GError *problem = NULL;
    if (!trace_header_read(reader, &header, &held_line, &problem)) {
        g_free(header.name);
        g_propagate_error(error, problem);
        return NULL;
    }
    Recording *recording = g_new(Recording, 1);
    *recording = (Recording){.source = source_of(&header, path),
                             .gpu = *gpu,
                             .is_foreign = target_runs_amdgcn(config->target),
                             .reader = g_steal_pointer(&reader),
                             .held_line = held_line,
                             .header = header,
                             .recorded_warps =
                                 (unsigned)divide_up(dim3_volume(header.block), RECORDED_WIDTH),
                             .tapes_per_warp = gpu->sm.warp_width / RECORDED_WIDTH};
    instruction_table_init(&recording->table, header.has_line_numbers, recording->tapes_per_warp,
                           gpu);
    passages_init(&recording->passages, recording->tapes_per_warp == 1);
    tape_store_init(&recording->tapes);
    return &recording->source;
}

char *trace_digest(const char *path) {
    g_autoptr(GError) error = NULL;
    g_autoptr(LineReader) reader = line_reader_open(path, &error);
    g_autoptr(GChecksum) sum = g_checksum_new(G_CHECKSUM_MD5);
    for (const char *line; reader && (line = line_reader_next(reader, &error));)
        if (!g_str_has_prefix(line, "-kernel id") && !g_str_has_prefix(line, "-cuda stream id"))
            g_checksum_update(sum, (const guchar *)line, (gssize)reader->length + 1);
    return error ? NULL : g_strdup(g_checksum_get_string(sum));
}

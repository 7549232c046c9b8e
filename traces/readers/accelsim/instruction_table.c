#include "traces/readers/accelsim/instruction_table.h"

#include "model/support/pattern.h"
#include "traces/readers/accelsim/barriers.h"
#include "traces/readers/accelsim/tokens.h"

#include <string.h>

enum { FIRST_UNIFORM = 256 };
enum { MAX_NAMED_REGISTERS = 64, MASK_DIGITS = 8, NO_REGISTER = -1, BAD_REGISTER = -2 };

static void free_instruction(gpointer data) {
    StaticInstruction *instruction = data;
    g_free(instruction->text);
    g_free(instruction->opcode);
    g_free(instruction);
}

void instruction_table_init(InstructionTable *table, bool has_line_numbers, unsigned warps_per_wave,
                            const Gpu *gpu) {
    *table =
        (InstructionTable){.instructions = g_ptr_array_new_with_free_func(free_instruction),
                           .by_text = g_hash_table_new(g_str_hash, g_str_equal),
                           .has_line_numbers = has_line_numbers,
                           .guesses_barriers = warps_per_wave > 1, /* a wave may straddle two */
                           .has_slow_fp64 = gpu->fp64.lanes < gpu->special.lanes,
                           .warps_per_wave = warps_per_wave};
}

void instruction_table_destroy(InstructionTable *table) {
    g_hash_table_unref(table->by_text);
    g_ptr_array_unref(table->instructions);
}

typedef struct {
    unsigned count;
    int names[MAX_NAMED_REGISTERS];
} RegisterList;

/* The fields of a line before its addresses. */
typedef struct {
    uint64_t source_line, pc, mask, bytes;
    uint64_t commits, groups_left; /* of a GMMA, and of a DEPBAR */
    RegisterList results, sources;
    const char *mask_start, *mask_end, *opcode, *end;
    const char *immediates; /* of a BAR */
    size_t opcode_length;
} Fields;

/* The last register of each file always reads as zero or true, so nothing waits for it. Newer
 * tracers give it the number 255 in the uniform file too. */
static int take_register(const char **cursor) {
    static const struct {
        const char *prefix;
        int first;
        uint64_t constant;
    } FILES[] = {{"R", 0, 255}, {"UR", FIRST_UNIFORM, 63}, {"P", 512, 7}, {"UP", 768, 7}};
    const char *word = *cursor;
    take_token(cursor);
    for (size_t i = 0; i < G_N_ELEMENTS(FILES); i++) {
        size_t length = strlen(FILES[i].prefix);
        if (strncmp(word, FILES[i].prefix, length) != 0)
            continue;
        const char *digits = word + length;
        uint64_t number = 0;
        if (*digits == 'Z' || *digits == 'T')
            return NO_REGISTER;
        if (!take_decimal(&digits, &number) || number > 255)
            break;
        return number == FILES[i].constant || number == 255 ? NO_REGISTER
                                                            : FILES[i].first + (int)number;
    }
    return BAD_REGISTER;
}

static bool take_registers(const char **cursor, RegisterList *list) {
    uint64_t count = 0;
    if (!take_decimal(cursor, &count) || count > MAX_NAMED_REGISTERS)
        return false;
    for (list->count = 0; list->count < count; list->count++)
        if ((list->names[list->count] = take_register(cursor)) == BAD_REGISTER)
            return false;
    return true;
}

static bool opcode_has(const Fields *fields, const char *part) {
    return g_strstr_len(fields->opcode, (gssize)fields->opcode_length, part) != NULL;
}

/* What follows the width tells one BAR or DEPBAR from another, so it counts as a field there. */
static const char *take_last_fields(const char *cursor, Fields *fields) {
    fields->commits = fields->groups_left = 0;
    if (opcode_has(fields, "GMMA") && strchr(cursor, ' ') &&
        !take_decimal(&cursor, &fields->commits))
        return "commit-group flag";
    fields->end = cursor + strcspn(cursor, " \t");
    if (!take_decimal(&cursor, &fields->bytes))
        return "access width";
    fields->immediates = cursor;
    if (g_str_has_prefix(fields->opcode, "BAR"))
        fields->end = cursor + strlen(cursor);
    if (!opcode_has(fields, "DEPBAR") || !g_ascii_isdigit(*cursor))
        return NULL;
    fields->end = cursor + strcspn(cursor, " \t");
    return take_decimal(&cursor, &fields->groups_left) ? NULL : "immediate";
}

/* Returns the name of the field at fault, or null. */
static const char *take_fields(const char *cursor, bool has_line_number, Fields *fields) {
    if (has_line_number && !take_decimal(&cursor, &fields->source_line))
        return "source line";
    if (!take_hex(&cursor, &fields->pc))
        return "PC";
    fields->mask_start = cursor;
    if (!take_hex(&cursor, &fields->mask) || fields->mask > UINT32_MAX)
        return "lane mask";
    fields->mask_end = cursor;
    if (!take_registers(&cursor, &fields->results))
        return "destination registers";
    fields->opcode = cursor;
    fields->opcode_length = take_token(&cursor);
    if (!g_ascii_isalpha(*fields->opcode))
        return "opcode";
    if (!take_registers(&cursor, &fields->sources))
        return "source registers";
    return take_last_fields(cursor, fields);
}

static void add_registers(InstructionTable *table, Instruction *instruction, int name,
                          unsigned width, unsigned limit) {
    for (unsigned i = 0; name != NO_REGISTER && i < width; i++) {
        uint16_t *number = &table->register_numbers[((unsigned)name + i) % REGISTER_NAMES];
        if (!*number)
            *number = (uint16_t)++table->register_count;
        if (instruction->register_count < limit)
            instruction->registers[instruction->register_count++] = (uint16_t)(*number - 1);
    }
}

static void link_registers(InstructionTable *table, StaticInstruction *entry,
                           const Fields *fields) {
    Instruction *instruction = &entry->instruction;
    const OpcodeTraits *traits = &entry->traits;
    bool borrows = traits->result_is_listed_as_source && !fields->results.count;
    const RegisterList *results = borrows ? &fields->sources : &fields->results;
    for (unsigned i = 0; i < (borrows ? MIN(results->count, 1) : results->count); i++)
        add_registers(table, instruction, results->names[i], traits->result_width, MAX_RESULTS);
    instruction->result_count = instruction->register_count;
    for (unsigned i = borrows; i < fields->sources.count; i++) {
        bool is_address = is_memory_class(traits->op_class) && i + 1 < fields->sources.count;
        add_registers(table, instruction, fields->sources.names[i],
                      is_address ? 1 : traits->source_width, MAX_INSTRUCTION_REGISTERS);
    }
}

static bool reads_only_zeros(const RegisterList *sources) {
    for (unsigned i = 0; i < sources->count; i++)
        if (sources->names[i] != NO_REGISTER)
            return false;
    return sources->count > 0;
}

/* Settles what the opcode alone leaves open, by whether the line has addresses. */
static void classify(const InstructionTable *table, StaticInstruction *entry,
                     const Fields *fields) {
    OpcodeTraits *traits = &entry->traits;
    *traits = opcode_traits(entry->opcode);
    if (traits->fidelity == REPLAY_UNKNOWN && fields->bytes) {
        traits->op_class = fields->results.count ? OP_LOAD : OP_STORE;
        traits->is_generic = true;
    }
    /* The tracer gives a bulk copy a width of 0 where no lane is active. */
    if (is_bulk(&(Instruction){.async = (uint8_t)traits->async}) && !fields->bytes)
        *traits = (OpcodeTraits){.op_class = OP_CONTROL,
                                 .fidelity = fields->mask ? REPLAY_ASYNC : REPLAY_FAITHFUL};
    if (traits->converts_fp64 && table->has_slow_fp64)
        traits->op_class = OP_FP64;
    if (traits->op_class == OP_FP16 && reads_only_zeros(&fields->sources))
        traits->flops = 0; /* the compiler's way to load a constant on an idle pipeline */
    entry->instruction.async =
        (uint8_t)(fields->commits && traits->op_class == OP_MATRIX ? ASYNC_COMMIT : traits->async);
    entry->instruction.queue = (uint8_t)traits->queue;
    entry->operands.amount = (uint32_t)MIN(fields->groups_left, MOST_OPEN_GROUPS);
    entry->has_addresses =
        fields->bytes && (is_memory_class(traits->op_class) || is_bulk(&entry->instruction));
    entry->transfer_bytes = (unsigned)CLAMP(fields->bytes, 1, UINT16_MAX);
    if (!traits->bytes)
        traits->bytes = (unsigned)CLAMP(fields->bytes, 1, MAX_LANE_BYTES);
    entry->instruction.op_class = (uint8_t)traits->op_class;
    entry->instruction.flops = (uint8_t)traits->flops;
    entry->instruction.hint = (uint8_t)traits->hint;
    if (traits->op_class == OP_ATOMIC && matches("\\.B?F(16|32|64)", entry->opcode))
        entry->instruction.atomic = ATOMIC_ON_FLOATS;
}

static void link_barrier(InstructionTable *table, StaticInstruction *entry, const Fields *fields) {
    BarrierRegisters registers = {fields->results.count > 0, fields->sources.count > 0};
    if (entry->traits.fidelity == REPLAY_CLUSTER_BARRIER)
        entry->instruction.barrier = GUESSED_BARRIER;
    else if (read_barrier(fields->immediates, registers, &entry->instruction))
        return;
    else
        entry->traits.fidelity = REPLAY_GUESSED_BARRIER;
    table->guesses_barriers = true;
}

/* Says what a barrier, a fence or a DEPBAR waits for. The tracer omits a DEPBAR's scoreboard, so
 * it is taken to wait for the kind of copies that the code before it committed. */
static void link_waits(InstructionTable *table, StaticInstruction *entry, const Fields *fields) {
    const OpcodeTraits *traits = &entry->traits;
    if (traits->op_class == OP_BARRIER || traits->op_class == OP_ARRIVE)
        link_barrier(table, entry, fields);
    else if (traits->op_class == OP_FENCE)
        entry->instruction.fence = (uint8_t)traits->fence;
    else if (traits->async == ASYNC_COMMIT)
        table->committed = traits->queue;
    else if (traits->async == ASYNC_WAIT_GROUPS && traits->queue == QUEUE_COPIES)
        entry->instruction.queue = (uint8_t)table->committed;
}

static void link_mbarrier(InstructionTable *table, StaticInstruction *entry, const Fields *fields) {
    SyncsKind kind = syncs_kind_of(entry->opcode);
    entry->has_operands = is_bulk(&entry->instruction);
    if (kind == SYNCS_UNSEEN || (kind && !fields->bytes)) {
        table->hides_arrivals = true;
    } else if (kind) {
        entry->idle = entry->instruction;
        entry->instruction.op_class = OP_ASYNC;
        entry->instruction.async = (uint8_t)syncs_async_kind(kind);
        entry->traits.fidelity = REPLAY_UNAWAITED;
        entry->has_addresses = entry->has_operands = true;
        entry->syncs = kind;
        entry->operand_place = fields->results.count + 1; /* after the address */
    }
}

/* A GMMA names its sum among its sources, and A too where that is in registers. */
static Mma product_of(const InstructionTable *table, Mma mma, const RegisterList *sources) {
    unsigned matrices = 0;
    for (unsigned i = 0; i < sources->count; i++)
        matrices += sources->names[i] >= 0 && sources->names[i] < FIRST_UNIFORM;
    if (mma.issuer == MMA_BY_WARP)
        mma.m = (uint16_t)(mma.m * table->warps_per_wave);
    mma.a_is_shared = mma.issuer == MMA_BY_GROUP && matrices < 2U + mma.is_sparse;
    return mma;
}

static StaticInstruction *shared_entry(InstructionTable *table, const char *line,
                                       const Fields *fields) {
    size_t head = (size_t)(fields->mask_start - line),
           tail = (size_t)(fields->end - fields->mask_end);
    g_autofree char *text = g_malloc0(head + tail + 1);
    memcpy(text, line, head);
    memcpy(text + head, fields->mask_end, tail);
    StaticInstruction *entry = g_hash_table_lookup(table->by_text, text);
    if (entry || table->instructions->len == MAX_SITES)
        return entry;
    entry = g_new(StaticInstruction, 1);
    *entry = (StaticInstruction){.instruction = {.site = table->instructions->len},
                                 .pc = fields->pc,
                                 .source_line = fields->source_line,
                                 .text = g_steal_pointer(&text),
                                 .head_length = head,
                                 .tail_length = tail,
                                 .opcode = g_strndup(fields->opcode, fields->opcode_length)};
    classify(table, entry, fields);
    entry->instruction.mma = product_of(table, entry->traits.mma, &fields->sources);
    link_registers(table, entry, fields);
    link_waits(table, entry, fields);
    count_register_reads(&entry->instruction, &table->newest);
    link_mbarrier(table, entry, fields);
    g_ptr_array_add(table->instructions, entry);
    g_hash_table_insert(table->by_text, entry->text, entry);
    return entry;
}

/* A call of memcmp costs more than comparing these few bytes. */
static inline bool are_equal(const char *one, const char *other, size_t length) {
    enum { STEP = sizeof(uint64_t), HALF = STEP / 2 };
    if (length < HALF)
        return memcmp(one, other, length) == 0;
    if (length < STEP)
        return memcmp(one, other, HALF) == 0 &&
               memcmp(one + length - HALF, other + length - HALF, HALF) == 0;
    for (size_t done = 0; done + STEP < length; done += STEP)
        if (memcmp(one + done, other + done, STEP) != 0)
            return false;
    return memcmp(one + length - STEP, other + length - STEP, STEP) == 0;
}

/* Whether the line spells `guess` again, with a mask of the usual eight digits. */
static bool repeats(const StaticInstruction *guess, const char **cursor, const char *end,
                    uint32_t *mask) {
    size_t length = guess->head_length + MASK_DIGITS + 1 + guess->tail_length;
    const char *line = *cursor;
    if ((size_t)(end - line) < length || (line[length] && !is_blank(line[length])))
        return false;
    const char *digits = line + guess->head_length, *tail = digits + MASK_DIGITS + 1;
    if (!are_equal(line, guess->text, guess->head_length) ||
        !are_equal(tail, guess->text + guess->head_length, guess->tail_length))
        return false;
    uint64_t lanes = UINT32_MAX;
    if (memcmp(digits, "ffffffff ", MASK_DIGITS + 1) != 0 &&
        (!take_hex(&digits, &lanes) || digits != tail))
        return false;
    *mask = (uint32_t)lanes;
    *cursor = skip_blanks(line + length);
    return true;
}

static StaticInstruction *read_slowly(InstructionTable *table, const char **cursor, uint32_t *mask,
                                      const char **problem) {
    Fields fields;
    fields.source_line = 0;
    *problem = take_fields(*cursor, table->has_line_numbers, &fields);
    if (*problem)
        return NULL;
    StaticInstruction *entry = shared_entry(table, *cursor, &fields);
    if (!entry)
        *problem = "PC, as over a million distinct instructions came before it,";
    *mask = (uint32_t)fields.mask;
    *cursor = skip_blanks(fields.end);
    return entry;
}

StaticInstruction *instruction_table_read(InstructionTable *table, const char **cursor,
                                          const char *end, uint32_t *mask, const char **problem) {
    StaticInstruction *entry = table->latest ? table->latest->follower : NULL;
    if (!entry || !repeats(entry, cursor, end, mask)) {
        StaticInstruction *other = table->latest ? table->latest->other_follower : NULL;
        if (table->latest)
            table->latest->other_follower = entry;
        entry = other && repeats(other, cursor, end, mask)
                    ? other
                    : read_slowly(table, cursor, mask, problem);
    }
    if (table->latest)
        table->latest->follower = entry;
    table->latest = entry;
    return entry;
}

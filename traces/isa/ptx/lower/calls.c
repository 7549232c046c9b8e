/* Calls are inlined, and what they pass through parameters stays in registers. */
#include "traces/isa/ptx/lower/lowering.h"

#include "traces/simt/exec/messages.h"

enum { MOST_CALL_DEPTH = 100, MOST_STEPS_TO_RECURSE = 50 * 1000 };

/* Some bytes of a parameter. */
typedef struct {
    int64_t offset, bytes;
    Operand reg;
} Piece;

static GArray *pieces_of(const Frame *frame, const PtxVariable *variable) {
    GArray *pieces = g_hash_table_lookup(frame->passed, variable);
    if (!pieces) {
        pieces = g_array_new(false, false, sizeof(Piece));
        g_hash_table_insert(frame->passed, (gpointer)variable, pieces);
    }
    return pieces;
}

static void write_piece(Lowering *lowering, GArray *pieces, Piece wanted, Operand value) {
    unsigned i = 0;
    while (i < pieces->len && (g_array_index(pieces, Piece, i).offset != wanted.offset ||
                               g_array_index(pieces, Piece, i).bytes != wanted.bytes))
        i++;
    if (i == pieces->len) {
        wanted.reg = temporary(lowering, 8 * (unsigned)wanted.bytes);
        g_array_append_val(pieces, wanted);
    }
    emit_copy_to(lowering, g_array_index(pieces, Piece, i).reg, value);
}

static Operand low_bytes(Lowering *lowering, Operand value, int64_t bytes) {
    return emit_free(lowering, CODE_AND, value,
                     constant(lowering, (int64_t)low_bits(8 * (unsigned)bytes)), NEVER_HOLDS);
}

/* Extended by its sign. It may be read in other pieces than it was written in. */
static Operand read_piece(Lowering *lowering, const GArray *pieces, Piece wanted) {
    Operand value = NEVER_HOLDS;
    for (unsigned i = 0; i < pieces->len; i++) {
        Piece piece = g_array_index(pieces, Piece, i);
        int64_t shift = piece.offset - wanted.offset;
        if (shift == 0 && piece.bytes == wanted.bytes)
            return piece.reg;
        if (shift >= wanted.bytes || -shift >= piece.bytes)
            continue;
        Operand part = emit_free(lowering, shift < 0 ? CODE_SHIFT_RIGHT : CODE_SHIFT_LEFT,
                                 low_bytes(lowering, piece.reg, piece.bytes),
                                 constant(lowering, 8 * ABS(shift)), NEVER_HOLDS);
        value = emit_free(lowering, CODE_OR, value, part, NEVER_HOLDS);
    }
    return emit_wrapped(lowering, value, 8 * (unsigned)wanted.bytes);
}

/* Null where the address is not that of a call's parameter. `*first` is its first element. */
static GArray *pieces_at(Lowering *lowering, const PtxOperand *address, Piece *first) {
    const Frame *frame = lowering->frame;
    if (address->kind != OPERAND_ADDRESS || address->count != 1 ||
        address->items->kind != OPERAND_VARIABLE)
        return NULL;
    const PtxVariable *variable = address->items->variable;
    if (variable->space != PTX_PARAM ||
        (!frame->caller && g_ptr_array_find(frame->function->parameters, variable, NULL)))
        return NULL;
    *first = (Piece){address->value + address->items->value,
                     PTX_TYPES[ptx_element_type(lowering->instruction)].bits / 8, 0};
    if (first->bytes == 0 || (variable->bytes && (uint64_t)first->offset >= variable->bytes)) {
        refuse_instruction(lowering);
        *first = (Piece){0, 1, 0};
    }
    return pieces_of(frame, variable);
}

/* The label after a guarded instruction, or 0: a function's labels come before any of these. */
static unsigned open_guard(Lowering *lowering) {
    return lowering->instruction->guard ? emit_skip_unless(lowering, lowering->guard) : 0;
}

static void close_guard(Lowering *lowering, unsigned after) {
    if (after)
        emit(lowering, make_label(after));
}

bool lower_passed_load(Lowering *lowering) {
    Piece piece = {0};
    const GArray *pieces = pieces_at(lowering, operand_at(lowering, 1), &piece);
    const PtxOperand *results = operand_at(lowering, 0);
    bool is_signed = PTX_TYPES[ptx_element_type(lowering->instruction)].kind == PTX_SIGNED;
    unsigned after = pieces ? open_guard(lowering) : 0;
    for (unsigned i = 0; pieces && i < item_count(results); i++, piece.offset += piece.bytes) {
        const PtxOperand *result = item_at(lowering, results, i);
        Operand value = read_piece(lowering, pieces, piece);
        bool adds_zeros = !is_signed && register_bits(lowering, result) > 8 * piece.bytes;
        emit_copy(lowering, result, adds_zeros ? low_bytes(lowering, value, piece.bytes) : value);
    }
    close_guard(lowering, after);
    return pieces;
}

bool lower_passed_store(Lowering *lowering) {
    Piece piece = {0};
    GArray *pieces = pieces_at(lowering, operand_at(lowering, 0), &piece);
    const PtxOperand *data = operand_at(lowering, 1);
    unsigned after = pieces ? open_guard(lowering) : 0;
    for (unsigned i = 0; pieces && i < item_count(data); i++, piece.offset += piece.bytes) {
        const PtxOperand *datum = item_at(lowering, data, i);
        Operand value = source_of(lowering, datum, ptx_element_type(lowering->instruction));
        if (register_bits(lowering, datum) > 8 * piece.bytes)
            value = emit_wrapped(lowering, value, 8 * (unsigned)piece.bytes);
        write_piece(lowering, pieces, piece, value);
    }
    close_guard(lowering, after);
    return pieces;
}

/* As on the machine, a parameter whose address is taken is copied to the stack. */
uint64_t address_of_passed(Lowering *lowering, const PtxVariable *variable) {
    static const PtxType TYPES[] = {PTX_B8, PTX_B16, PTX_B32, PTX_B64};
    uint64_t address = GPOINTER_TO_SIZE(g_hash_table_lookup(lowering->frame->locals, variable));
    const GArray *pieces = pieces_of(lowering->frame, variable);
    uint64_t bytes = variable->bytes; /* 0 where the caller decides */
    for (unsigned i = 0; i < pieces->len; i++)
        bytes = MAX(bytes, (uint64_t)(g_array_index(pieces, Piece, i).offset +
                                      g_array_index(pieces, Piece, i).bytes));
    if (!address)
        address = add_local_array(lowering, "a parameter", bytes);
    g_hash_table_insert(lowering->frame->locals, (gpointer)variable, GSIZE_TO_POINTER(address));
    for (unsigned i = 0; i < pieces->len; i++) {
        Piece piece = g_array_index(pieces, Piece, i);
        Step store = access_step(lowering, CODE_STORE, constant(lowering, (int64_t)address),
                                 piece.offset, TYPES[highest_bit((uint64_t)piece.bytes)], 1);
        add_value(&store, piece.reg);
        emit(lowering, store);
    }
    return address;
}

static Piece whole_of(const PtxVariable *variable) {
    return (Piece){0, (int64_t)CLAMP(variable->bytes, 1, 8), 0};
}

static unsigned register_count(const PtxVariable *formal) {
    return (unsigned)(formal->bytes * 8 / CLAMP(PTX_TYPES[formal->type].bits, 8, 64));
}

/* Either side may be a register instead of a parameter. */
static void pass_in(Lowering *lowering, const Frame *callee, const PtxVariable *formal,
                    const PtxOperand *actual, bool has_value) {
    bool is_register = formal->space == PTX_GENERIC;
    GArray *pieces = actual->kind == OPERAND_VARIABLE && actual->variable->space == PTX_PARAM
                         ? pieces_of(lowering->frame, actual->variable)
                         : NULL;
    if (pieces && !is_register) {
        g_hash_table_insert(callee->passed, (gpointer)formal, g_array_ref(pieces));
    } else if (has_value && is_register && actual->kind == OPERAND_VECTOR) {
        for (unsigned i = 0; i < MIN(actual->count, register_count(formal)); i++)
            emit_copy_to(lowering, callee->first_register + (Operand)(formal->offset + i),
                         source_of(lowering, &actual->items[i], formal->type));
    } else if (has_value) {
        Operand value = pieces ? read_piece(lowering, pieces, whole_of(formal))
                               : source_of(lowering, actual, formal->type);
        if (is_register)
            emit_copy_to(lowering, callee->first_register + (Operand)formal->offset, value);
        else
            write_piece(lowering, pieces_of(callee, formal), whole_of(formal), value);
    }
}

static void pass_out(Lowering *lowering, const Frame *callee, const PtxVariable *formal,
                     const PtxOperand *actual) {
    bool is_register = formal->space == PTX_GENERIC;
    Operand reg = callee->first_register + (Operand)formal->offset;
    if (is_register && actual->kind == OPERAND_VECTOR)
        for (unsigned i = 0; i < MIN(actual->count, register_count(formal)); i++)
            emit_copy(lowering, &actual->items[i], reg + (Operand)i);
    else if (actual->kind != OPERAND_VARIABLE)
        emit_copy(lowering, actual,
                  is_register ? reg
                              : read_piece(lowering, pieces_of(callee, formal), whole_of(formal)));
    else if (is_register)
        write_piece(lowering, pieces_of(lowering->frame, actual->variable), whole_of(formal), reg);
}

static void inline_call(Lowering *lowering, const PtxFunction *function, const PtxOperand *results,
                        const PtxOperand *arguments) {
    const PtxInstruction *call = lowering->instruction;
    if (results->count != function->returns->len || arguments->count != function->parameters->len) {
        lowering_fail(lowering, "does not match the parameters of %s", function->name);
        return;
    }
    Frame callee = frame_new(lowering, function);
    for (unsigned i = 0; i < arguments->count; i++)
        pass_in(lowering, &callee, function->parameters->pdata[i], &arguments->items[i], true);
    for (unsigned i = 0; i < results->count; i++)
        pass_in(lowering, &callee, function->returns->pdata[i], &results->items[i], false);
    bool allocates = has_instruction(function, "alloca");
    Operand stack_used = allocates ? emit_wrapped(lowering, lowering->stack_used, 32) : NEVER_HOLDS;
    lower_body(lowering, &callee);
    if (allocates)
        emit_copy_to(lowering, lowering->stack_used, stack_used);
    lowering->instruction = call;
    lowering->site = site_of(lowering, call);
    for (unsigned i = 0; i < results->count; i++)
        pass_out(lowering, &callee, function->returns->pdata[i], &results->items[i]);
    frame_clear(&callee);
}

static unsigned count_own_calls(const PtxFunction *function) {
    unsigned calls = 0;
    for (unsigned i = 0; i < function->instructions->len; i++) {
        const PtxInstruction *instruction =
            &g_array_index(function->instructions, PtxInstruction, i);
        for (unsigned k = 0; k < instruction->operand_count; k++)
            calls += instruction->operands[k].kind == OPERAND_FUNCTION &&
                     g_str_equal(instruction->operands[k].name, function->name);
    }
    return calls;
}

static bool is_too_deep(const Lowering *lowering, const PtxFunction *function) {
    unsigned depth = 0, recursion = 0;
    for (const Frame *frame = lowering->frame; frame; frame = frame->caller, depth++)
        recursion += frame->function == function;
    return depth > MOST_CALL_DEPTH ||
           (recursion &&
            recursion >= most_recursion(lowering->program, count_own_calls(function))) ||
           (recursion && lowering->program->steps->len > MOST_STEPS_TO_RECURSE);
}

/* The first `count` arguments become the step's operands, with a guard after the first. */
static void add_message_operands(Lowering *lowering, Step *step, const PtxOperand *arguments,
                                 unsigned count) {
    for (unsigned i = 0; i < count; i++) {
        const PtxOperand *actual = item_at(lowering, arguments, i);
        add_value(step, actual->kind == OPERAND_VARIABLE && actual->variable->space == PTX_PARAM
                            ? read_piece(lowering, pieces_of(lowering->frame, actual->variable),
                                         whole_of(actual->variable))
                            : source_of(lowering, actual, PTX_B64));
        if (i == 0)
            add_value(step, ALWAYS_HOLDS);
    }
}

static void call_printf(Lowering *lowering, const PtxOperand *results,
                        const PtxOperand *arguments) {
    Step print = make_print(lowering->site);
    add_message_operands(lowering, &print, arguments, PRINT_ARGUMENTS);
    add_result(&print, temporary(lowering, 32));
    emit(lowering, print);
    const PtxOperand *count = results->count ? results->items : NULL;
    if (count && count->kind == OPERAND_VARIABLE)
        write_piece(lowering, pieces_of(lowering->frame, count->variable),
                    whole_of(count->variable), print.results[0]);
    else if (count)
        emit_copy(lowering, count, print.results[0]);
}

static void call_outside(Lowering *lowering, const char *name, const PtxOperand *results,
                         const PtxOperand *arguments) {
    if (g_str_equal(name, "vprintf")) {
        call_printf(lowering, results, arguments);
    } else if (g_str_equal(name, "__assertfail")) {
        Step failure = make_failed_assertion(lowering->site);
        add_message_operands(lowering, &failure, arguments, ASSERTED_FUNCTION);
        emit(lowering, failure);
    } else {
        lowering_fail(lowering,
                      "calls %s, which this file does not define; put its definition in the same "
                      "file, or give the whole program's files to 'warpsim exec'",
                      name);
    }
}

static void call_function(Lowering *lowering, const PtxFunction *function,
                          const PtxOperand *results, const PtxOperand *arguments) {
    if (is_too_deep(lowering, function))
        emit_trap(lowering, "recurses deeper than warpsim inlines; write the recursion as a loop");
    else
        inline_call(lowering, function, results, arguments);
}

static bool fits_parameters(const GPtrArray *formals, const PtxOperand *actuals) {
    bool fits = formals->len == actuals->count;
    for (unsigned i = 0; fits && i < formals->len; i++) {
        const PtxVariable *formal = formals->pdata[i], *actual = actuals->items[i].variable;
        fits = !actual || actual->space != PTX_PARAM || !formal->bytes ||
               formal->bytes == actual->bytes;
    }
    return fits;
}

/* Every function that it may lead to is inlined. The machine jumps there at once, so of the tests
 * that stand for that, only one is timed. */
static void call_through(Lowering *lowering, Operand pointer, const PtxOperand *results,
                         const PtxOperand *arguments) {
    const PtxModule *module = lowering->launch->module;
    g_autoptr(GPtrArray) functions = functions_pointed_to(module);
    unsigned after = lowering->program->label_count++;
    lower_no_operation(lowering);
    for (unsigned i = 0; i < functions->len && !lowering->error; i++) {
        const PtxFunction *function = functions->pdata[i];
        if (function->is_kernel || !fits_parameters(function->parameters, arguments) ||
            !fits_parameters(function->returns, results))
            continue;
        Operand address = constant(lowering, (int64_t)address_of_function(module, function->name));
        unsigned next = emit_skip_unless(
            lowering, emit_free(lowering, CODE_EQUAL, pointer, address, NEVER_HOLDS));
        call_function(lowering, function, results, arguments);
        emit(lowering, make_jump(lowering->site, after));
        emit(lowering, make_label(next));
    }
    emit_trap(lowering, "calls through a pointer that leads to no function of this file");
    emit(lowering, make_label(after));
}

void lower_function_call(Lowering *lowering) {
    static const PtxOperand NOTHING = {.kind = OPERAND_LIST};
    unsigned at = operand_at(lowering, 0)->kind == OPERAND_LIST;
    const PtxOperand *target = operand_at(lowering, at);
    const PtxOperand *results = at ? operand_at(lowering, 0) : &NOTHING;
    const PtxOperand *next = at + 1 < lowering->instruction->operand_count ? target + 1 : &NOTHING;
    /* A list with a name is a prototype, or the targets. */
    const PtxOperand *arguments = next->kind == OPERAND_LIST && !next->name ? next : &NOTHING;
    if (target->kind != OPERAND_FUNCTION) {
        call_through(lowering, source_of(lowering, target, PTX_U64), results, arguments);
        return;
    }
    const PtxFunction *function = ptx_function_named(lowering->launch->module, target->name);
    if (function && function->has_body)
        call_function(lowering, function, results, arguments);
    else
        call_outside(lowering, target->name, results, arguments);
}

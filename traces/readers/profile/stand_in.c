#include "traces/readers/profile/stand_in.h"

#include "model/support/json_tree.h"
#include "traces/readers/profile/patterns.h"

#include <glib.h>
#include <math.h>
#include <stdbool.h>
#include <string.h>

static const StandIn NO_STAND_IN;

enum { MOST_INPUTS = 16, MOST_DIMS = 8 };

typedef struct {
    unsigned rank;
    double dims[MOST_DIMS], elements;
    bool is_dense; /* its elements lie side by side, in order */
    const char *type, *value;
} Input;

typedef struct {
    Input inputs[MOST_INPUTS]; /* those that the call lacks have no rank */
    const char *kernel;
} Arguments;

double tensor_element_bytes(const char *type) {
    return text_matches("float8|char|bool|byte", type) ? 1
           : text_matches("half|float16|short", type)  ? 2
           : text_matches("double|long", type)         ? 8
                                                       : 4;
}

/* The number at a place of such a text, or NaN. */
static double item_of_list(const char *text, unsigned place) {
    char *end = NULL;
    for (; *(text += strcspn(text, "0123456789")); text = end) {
        double item = g_ascii_strtod(text, &end);
        if (place-- == 0)
            return item;
    }
    return NAN;
}

double product_of_list(const char *text) {
    double product = item_of_list(text, 0);
    for (unsigned i = 1; i < MOST_DIMS && !isnan(item_of_list(text, i)); i++)
        product *= item_of_list(text, i);
    return product;
}

static yajl_val item_at(yajl_val list, size_t index) {
    return YAJL_IS_ARRAY(list) && index < list->u.array.len ? list->u.array.values[index] : NULL;
}

static const char *text_at(yajl_val list, size_t index) {
    yajl_val item = item_at(list, index);
    return YAJL_IS_STRING(item) ? item->u.string : "";
}

static Input tensor_of(yajl_val dims, yajl_val strides) {
    Input input = {.elements = 1, .is_dense = true};
    for (yajl_val dim;
         input.rank < MOST_DIMS && (dim = item_at(dims, input.rank)) && YAJL_IS_NUMBER(dim);)
        input.dims[input.rank++] = YAJL_GET_DOUBLE(dim);
    for (unsigned i = input.rank; i-- > 0;) {
        yajl_val stride = item_at(strides, i);
        input.is_dense &= !YAJL_IS_NUMBER(stride) || input.dims[i] == 1 ||
                          YAJL_GET_DOUBLE(stride) == input.elements;
        input.elements *= input.dims[i];
    }
    input.elements = input.rank ? input.elements : 0;
    return input;
}

/* A list of tensors counts as one that holds them all. */
static Input input_of(yajl_val dims, yajl_val strides) {
    Input input = tensor_of(dims, strides);
    for (size_t i = 0; YAJL_IS_ARRAY(item_at(dims, i)); i++)
        input.elements += tensor_of(item_at(dims, i), NULL).elements;
    input.is_dense &= input.rank > 0;
    return input;
}

/* Counting from the end; 1 before the start. */
static double last(const Input *input, unsigned back) {
    return back < input->rank ? input->dims[input->rank - 1 - back] : 1;
}

static const char *vector_type(const char *type) {
    double bytes = tensor_element_bytes(type);
    return bytes > 4 ? "fp64" : bytes > 2 ? "fp32" : text_matches("half", type) ? "fp16" : "bf16";
}

static const char *matrix_type(const Arguments *call, const Input *input) {
    if (tensor_element_bytes(input->type) == 1)
        return text_matches("float8", input->type) ? "fp8" : "int8";
    bool is_tf32 =
        tensor_element_bytes(input->type) == 4 && text_matches("tf32|s1688", call->kernel);
    return is_tf32 ? "tf32" : vector_type(input->type);
}

static Setting count(const char *name, double value) {
    return (Setting){name, NULL, nearbyint(value)};
}

static StandIn gemm(double batch, double m, double n, double k, const char *type) {
    return (StandIn){
        "gemm",
        {count("batch", batch), count("m", m), count("n", n), count("k", k), {"dtype", type, 0}}};
}

/* `first` is the place of the left matrix. */
static StandIn product(const Arguments *call, unsigned first) {
    const Input *a = &call->inputs[first], *b = a + 1;
    return a->rank < 2 || b->rank < 2
               ? NO_STAND_IN
               : gemm(last(a, 2), last(a, 1), last(b, 0), last(a, 0), matrix_type(call, a));
}

/* As the GEMM of its unfolded input, with a border that keeps the size. `place` is the stride's. */
static StandIn convolution(const Arguments *call, unsigned place) {
    const Input *image = &call->inputs[0], *filter = &call->inputs[1];
    double stride = product_of_list(call->inputs[place].value);
    if (image->rank < 3 || filter->rank < 3 || !(stride >= 1))
        return NO_STAND_IN;
    double groups = image->dims[1] / filter->dims[1];
    return gemm(groups, ceil(image->elements / image->dims[1] / stride), filter->dims[0] / groups,
                filter->elements / filter->dims[0], matrix_type(call, image));
}

static StandIn convolution_backward(const Arguments *call, G_GNUC_UNUSED unsigned place) {
    const Input *output = &call->inputs[0], *image = output + 1, *filter = output + 2;
    if (output->rank < 3 || image->rank < 3 || filter->rank < 3)
        return NO_STAND_IN;
    double groups = image->dims[1] / filter->dims[1];
    return gemm(groups, output->elements / output->dims[1], filter->elements / filter->dims[0],
                filter->dims[0] / groups, matrix_type(call, image));
}

/* `heads` counts the dimension of the heads from the end; that of the tokens is the other one. The
 * first flag that is set is the mask's in every such operator but for rare debugging. */
static StandIn attention_of(const Arguments *call, unsigned first, unsigned heads) {
    const Input *q = &call->inputs[first], *k = q + 1;
    const Input *flag = k;
    while (flag + 1 < call->inputs + MOST_INPUTS && !text_matches("^(true|false)$", flag->value))
        flag++;
    if (q->rank != 4 || k->rank != 4)
        return NO_STAND_IN;
    double queries = last(q, 3 - heads), keys = last(k, 3 - heads);
    return (StandIn){"attention",
                     {count("batch", q->dims[0]),
                      count("q_len", queries),
                      count("kv_len", keys),
                      count("heads", last(q, heads)),
                      count("kv_heads", last(k, heads)),
                      count("head_dim", last(q, 0)),
                      count("causal", text_matches("true", flag->value) && queries <= keys),
                      {"dtype", matrix_type(call, q), 0}}};
}

static StandIn attention_by_tokens(const Arguments *call, unsigned first) {
    return attention_of(call, first, 1);
}

static StandIn attention_by_heads(const Arguments *call, unsigned first) {
    return attention_of(call, first, 2);
}

static StandIn by_rows(const char *name, const Input *input, double cols) {
    return cols >= 1 && input->rank ? (StandIn){name,
                                                {count("rows", input->elements / cols),
                                                 count("cols", cols),
                                                 {"dtype", vector_type(input->type), 0}}}
                                    : NO_STAND_IN;
}

static StandIn softmax(const Arguments *call, G_GNUC_UNUSED unsigned place) {
    return by_rows("softmax", call->inputs, last(call->inputs, 0));
}

/* `place` is that of the normalised shape. */
static StandIn layernorm(const Arguments *call, unsigned place) {
    double cols = product_of_list(call->inputs[place].value);
    return by_rows("layernorm", call->inputs, isnan(cols) ? last(call->inputs, 0) : cols);
}

static StandIn elementwise_of(double elements, const char *op, const char *type, bool is_dense) {
    return (StandIn){"elementwise",
                     {count("n", elements),
                      {"op", op, 0},
                      {"dtype", vector_type(type), 0},
                      count(is_dense ? NULL : "vector", 1)}};
}

/* PyTorch takes several elements in one access only where all tensors are dense and of one size. */
static StandIn elementwise(const Arguments *call, unsigned is_costly) {
    const Input *largest = call->inputs;
    for (const Input *input = call->inputs; input < call->inputs + MOST_INPUTS; input++)
        largest = input->elements > largest->elements ? input : largest;
    unsigned streams = 0;
    bool is_dense = true;
    for (const Input *input = call->inputs; input < call->inputs + MOST_INPUTS; input++) {
        streams += input->elements == largest->elements;
        is_dense &= !input->elements || (input->is_dense && input->elements == largest->elements);
    }
    bool is_copy = text_matches("copy", call->kernel); /* one of its two is only written */
    const char *op = is_costly ? "gelu" : streams > 1 && !is_copy ? "add" : "relu";
    bool has_type = largest->rank > 0; /* a list of tensors has none */
    return elementwise_of(largest->elements, op, has_type ? largest->type : "half", is_dense);
}

static StandIn rows_of_table(const Arguments *call, unsigned place) {
    const Input *table = call->inputs;
    return table->rank < 2 ? NO_STAND_IN
                           : elementwise_of(call->inputs[place].elements * last(table, 0), "relu",
                                            table->type, false);
}

/* The first row whose patterns fit the operator and the kernel counts. */
static const struct {
    const char *operator_name, *kernel;
    StandIn (*stand_in)(const Arguments *call, unsigned detail);
    unsigned detail;
} RULES[] = {
    {"^aten::(mm|bmm|_int_mm|_scaled_mm)$", "", product, 0},
    {"^aten::(addmm|baddbmm|_addmm_activation)$", "", product, 1},
    {"^aten::(cudnn_convolution|_?convolution)$", "", convolution, 3},
    {"^aten::miopen_(depthwise_)?convolution$", "", convolution, 4},
    {"^aten::convolution_backward$", "", convolution_backward, 0},
    {"^aten::_(flash|efficient)_attention_forward$|flash_attn_forward$", "", attention_by_tokens,
     0},
    {"^aten::_(flash|efficient)_attention_backward$|flash_attn_backward$", "", attention_by_tokens,
     1},
    {"^aten::_(scaled_dot_product|cudnn_attention).*backward$", "", attention_by_heads, 1},
    {"^aten::_(scaled_dot_product|cudnn_attention)", "", attention_by_heads, 0},
    {"^aten::_(log_)?softmax", "", softmax, 0},
    {"^aten::(native_layer_norm|_fused_rms_norm)$|rms_?norm$", "", layernorm, 1},
    {"^aten::native_layer_norm_backward$", "", layernorm, 2},
    {"^aten::index_select$", "", rows_of_table, 2},
    {"^aten::(index|gather|scatter|embedding)", "", NULL, 0}, /* they touch a part of a tensor */
    {"^aten::(gelu|silu|sigmoid|tanh|exp|log|erf|sin|cos)(_|$)", "", elementwise, true},
    {"^aten::.*batch_norm|^aten::.*pool|^aten::.*dropout", "", elementwise, false},
    {"^aten::", "elementwise_kernel|reduce_kernel|CatArray|multi_tensor_apply", elementwise, false},
    {"^triton_(poi|red|per)_", "", elementwise, false},
};

StandIn stand_in_for(const OperatorCall *call, const char *kernel) {
    size_t rule = 0;
    while (rule < G_N_ELEMENTS(RULES) && !(text_matches(RULES[rule].operator_name, call->name) &&
                                           text_matches(RULES[rule].kernel, kernel)))
        rule++;
    if (rule == G_N_ELEMENTS(RULES) || !RULES[rule].stand_in)
        return NO_STAND_IN;
    yajl_val dims = json_tree_parse("", call->dims, NULL),
             types = json_tree_parse("", call->types, NULL),
             strides = json_tree_parse("", call->strides, NULL),
             values = json_tree_parse("", call->values, NULL);
    Arguments arguments = {.kernel = kernel};
    double elements = 0;
    for (size_t i = 0; i < MOST_INPUTS; i++) {
        arguments.inputs[i] = input_of(item_at(dims, i), item_at(strides, i));
        arguments.inputs[i].type = text_at(types, i);
        arguments.inputs[i].value = text_at(values, i);
        elements += arguments.inputs[i].elements;
    }
    StandIn stand_in =
        elements > 0 ? RULES[rule].stand_in(&arguments, RULES[rule].detail) : NO_STAND_IN;
    yajl_tree_free(dims);
    yajl_tree_free(types);
    yajl_tree_free(strides);
    yajl_tree_free(values);
    return stand_in;
}

char *stand_in_label(const StandIn *stand_in) {
    if (!stand_in->kernel)
        return NULL;
    GString *label = g_string_new(stand_in->kernel);
    for (const Setting *setting = stand_in->settings; setting->name; setting++)
        if (setting->text)
            g_string_append_printf(label, " %s=%s", setting->name, setting->text);
        else
            g_string_append_printf(label, " %s=%.0f", setting->name, setting->number);
    return g_string_free(label, false);
}

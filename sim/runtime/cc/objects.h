/* Turns one source file into an object file. */
#pragma once

#include "sim/runtime/cc/request.h"
#include "traces/toolchain/compiler_run.h"

typedef enum { STAGE_OBJECT, STAGE_PREPROCESSED, STAGE_DEVICE_CODE } Stage;

typedef struct {
    CompilerRun run; /* its inputs are those of both halves */
    bool is_for_gpu;
    char *undefined; /* a symbol that device code uses and lacks, unless it is relocatable */
} Product;

void product_clear(Product *product);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Product, product_clear)

/* Threads can share the request. The caller clears the product, whatever the outcome. */
bool compile_input(const BuildRequest *request, const Input *input, Stage stage, Product *product,
                   GError **error);

/* gpu_object.c */
bool compile_gpu_source(const BuildRequest *request, const char *path, Stage stage,
                        Product *product, GError **error);

/* host_object.c */
bool compile_host_source(const BuildRequest *request, const Input *input, Stage stage,
                         Product *product, GError **error);

/* The start of a command that compiles or links for the host. */
bool start_host_command(GStrvBuilder *command, const BuildRequest *request, GError **error);

/* Flags are written for gcc or for clang, and either may get them. Where the messages say that the
 * compiler does not know one of the list, it is taken out, with a warning. */
bool drop_unknown_flag(GPtrArray *flags, const char *messages, GString *warnings);

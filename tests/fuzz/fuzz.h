/* The fuzzer's targets. Each gives one input to the parsers of its kind. */
#pragma once

#include "model/config.h"

typedef struct {
    const char *path, *text; /* the main file, and its contents up to the first zero */
    const GpuConfig *gpu;    /* the first whose target the text names, or else an H100 */
} FuzzInput;

/* input_files.c. Empties the folder, and writes the input into it. The start goes to `main_file`,
 * and each line "==> NAME" begins another file. One named *.db is made by running its SQL. Returns
 * the main file's text. */
char *unpack_input(const char *data, size_t size, const char *main_file);
void write_input_file(const char *name, const char *data, size_t size);

#define INPUT_FOLDER "input/"

/* time_limit.c. What runs between the last two is cancelled after a moment. */
void prepare_time_limits(void);
void start_time_limit(void);
void end_time_limit(void);

/* workloads.c */
void fuzz_workload(const FuzzInput *input);
void fuzz_assembly(const FuzzInput *input);
void fuzz_amd_instructions(const FuzzInput *input);
void fuzz_model(const FuzzInput *input);
void fuzz_profile(const FuzzInput *input);
void fuzz_recording(const FuzzInput *input);
void fuzz_device_unit(const FuzzInput *input);
void fuzz_request(const FuzzInput *input);

/* other_inputs.c */
void fuzz_matrix(const FuzzInput *input);
void fuzz_table(const FuzzInput *input);
void fuzz_config(const FuzzInput *input);
void fuzz_exercise(const FuzzInput *input);
void fuzz_words(const FuzzInput *input);
void fuzz_sweep_file(const FuzzInput *input);
void fuzz_cc_options(const FuzzInput *input);

/* lessons.c */
void fuzz_lesson(const FuzzInput *input);

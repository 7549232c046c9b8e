/* Each appends the text of one kind of input, with that many of its parts. */
#pragma once

#include <glib.h>

void write_kernel(GString *text, unsigned lines);
void write_ptx(GString *text, unsigned lines);
void write_launches(GString *text, unsigned steps);
void write_matrix(GString *text, unsigned rows);
void write_profile(GString *text, unsigned kernels);
void write_measurements(GString *text, unsigned rows);
void write_nothing(GString *text, unsigned size);
void write_amd_instructions(GString *text, unsigned lines);
void write_amd_branches(GString *text, unsigned branches);
void write_amd_variables(GString *text, unsigned variables);
void write_recorded_launches(GString *text, unsigned launches);
void write_pytorch_trace(GString *text, unsigned kernels);
void write_rocprof_json(GString *text, unsigned kernels);
void write_nsight_sql(GString *text, unsigned kernels);
void write_model(GString *text, unsigned layers);
void write_cc_options(GString *text, unsigned options);

/* What a language model's run means to those who serve or train it. */
#pragma once

#include "sim/report/document.h"
#include "sim/run/trial.h"
#include "traces/readers/inference/inference.h"

/* The trials are of one model, each on its GPU. Adds nothing for another kind of workload.
 * `prices` has one for each trial, or is null. */
void describe_inference(Item *parent, const Trial *trials, unsigned count, const double *prices);

/* Its parts, which the search for a deployment shares. `where` ends the sentence. */
void describe_weights(Item *group, const Inference *inference, const char *where);
void describe_parallelism(Item *row, const Inference *inference, bool is_shown);
void describe_cost(Item *row, const Trial *trial, double throughput, double hourly_price,
                   bool is_shown);
void describe_trial_doubts(Item *group, const Trial *trial);
void describe_model_limits(Item *group, const Inference *inference);

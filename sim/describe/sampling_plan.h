/* What sampling decided for each launch, for `run --plan`. */
#pragma once

#include "sim/report/document.h"
#include "sim/run/predict.h"

void describe_sampling_plans(Item *parent, const Gpu *gpu, const Prediction *prediction);

/* Streams the records of a PyTorch profiler trace, which is JSON in Chrome's trace format. */
#pragma once

#include "model/support/error.h"

/* The keys that are kept, whether they stand in a record or in its "args". */
#define TRACE_KEYS(KEY)                                                                            \
    KEY(CATEGORY, "cat")                                                                           \
    KEY(NAME, "name")                                                                              \
    KEY(START, "ts")                                                                               \
    KEY(DURATION, "dur") KEY(OPERATOR, "External id") KEY(CALL, "correlation")                     \
        KEY(DEVICE, "device") KEY(STREAM, "stream") KEY(GRID, "grid") KEY(BLOCK, "block")          \
            KEY(BYTES, "bytes") KEY(DIMS, "Input Dims") KEY(TYPES, "Input type")                   \
                KEY(STRIDES, "Input Strides") KEY(VALUES, "Concrete Inputs")                       \
                    KEY(AWAITED_STREAM, "wait_on_stream")                                          \
                        KEY(AWAITED_CALL, "wait_on_cuda_event_record_corr_id")                     \
                            KEY(COLLECTIVE, "Collective name") KEY(ELEMENTS_IN, "In msg nelems")   \
                                KEY(ELEMENTS_OUT, "Out msg nelems") KEY(GROUP, "Group size")       \
                                    KEY(DTYPE, "dtype") KEY(ID, "id") KEY(SMS, "numSms")           \
                                        KEY(MEMORY, "totalGlobalMem") KEY(MAJOR, "computeMajor")   \
                                            KEY(MINOR, "computeMinor")

#define KEY(name, text) KEY_##name,
typedef enum { TRACE_KEYS(KEY) KEY_COUNT } TraceKey;
#undef KEY

typedef struct {
    bool is_device;             /* from "deviceProperties", rather than "traceEvents" */
    GString *values[KEY_COUNT]; /* empty where absent; an array stays JSON */
} TraceRecord;

static inline const char *record_text(const TraceRecord *record, TraceKey key) {
    return record->values[key]->str;
}

/* NaN where it is absent, or no finite number. */
double record_number(const TraceRecord *record, TraceKey key);

bool stream_trace_records(const char *path, void (*take)(void *context, const TraceRecord *record),
                          void *context, GError **error);

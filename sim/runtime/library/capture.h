/* Stream capture: work that is put into a stream becomes a graph's nodes, and is not done. */
#pragma once

#include "sim/runtime/library/streams.h"

#pragma GCC visibility push(hidden)

cudaError_t capture_work(Stream *stream, Work work);

/* The stream waits for an event that was recorded after these nodes, and so is captured too. */
cudaError_t join_capture(Stream *stream, Capture *capture, const Nodes *after);

/* A call that is illegal during a capture spoils it. This returns the error. */
cudaError_t break_capture(Capture *capture, cudaError_t error);

/* Spoils those of a GPU's streams, or of its blocking ones. Says whether there were any. */
bool break_captures(uint32_t gpu, bool only_blocking);

#pragma GCC visibility pop

/* How a manifest spells the fields of a command. Each list ends with null, and has empty words for
 * values that no recording holds. */
#pragma once

#include "traces/workload/command.h"

static const char *const KIND_WORDS[] = {[COMMAND_LAUNCH] = "launch",
                                         [COMMAND_UPLOAD] = "upload",
                                         [COMMAND_DOWNLOAD] = "download",
                                         [COMMAND_PEER_COPY] = "peer_copy",
                                         [COMMAND_DEVICE_COPY] = "device_copy",
                                         [COMMAND_MEMSET] = "memset",
                                         [COMMAND_COLLECTIVE] = "",
                                         [COMMAND_SEND] = "",
                                         [COMMAND_RECEIVE] = "",
                                         [COMMAND_EXCHANGE] = "",
                                         [COMMAND_RECORD] = "record",
                                         [COMMAND_WAIT] = "wait",
                                         [COMMAND_SYNC] = "sync",
                                         [COMMAND_HOST] = "host",
                                         NULL};

static const char *const SUBMITTER_WORDS[] = {[BY_HOST] = "host",
                                              [BY_BLOCKING_HOST] = "blocking_host",
                                              [BY_GRAPH_LAUNCH] = "graph_launch",
                                              [BY_GRAPH] = "graph",
                                              NULL};

static const char *const PAGING_WORDS[] = {[PAGES_PINNED] = "pinned",
                                           [PAGES_PAGEABLE] = "pageable",
                                           [PAGES_PREFETCHED] = "prefetched",
                                           [PAGES_FAULTED] = "faulted",
                                           NULL};

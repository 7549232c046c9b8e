/* The calls that make a workload, in the order in which a host program would make them. Every
 * reader is a client of these. After an error, the workload can only be freed. */
#pragma once

#include "traces/workload/argument.h"
#include "traces/workload/workload.h"

enum { MAX_REPEATED_COMMANDS = 100000 };

/* It is empty, and for one GPU. */
Workload *workload_new(Inputs *inputs, const char *name);

/* The object, which may be null, is freed with the workload. Returns it. */
void *workload_keep(Workload *workload, void *object, GDestroyNotify free_object);

/* A copy that lasts as long as the workload; null for null. */
const char *workload_text(Workload *workload, const char *text);

/* Notes a file whose contents it depends on. */
void workload_add_file(Workload *workload, const char *path);

/* Before the first command. */
bool workload_set_gpus(Workload *workload, uint64_t gpus, GError **error);

/* Takes the buffer over, whatever the outcome, and gives it its index and address. */
bool workload_add_buffer(Workload *workload, Buffer *buffer, const char *name, GError **error);

/* Puts a buffer in unified memory. It starts on the host, and comes when a launch is given it. */
void workload_manage(Workload *workload, const Buffer *buffer);
bool workload_is_managed(const Workload *workload, const Buffer *buffer);

/* For the launches that follow. It takes the contents over, and copies the name. */
void workload_fill(Workload *workload, FilledVariable variable);

/* `command` says where and how it runs. The call is copied, but its kernel must outlive the
 * workload, and its arguments must not change any more. */
bool workload_launch(Workload *workload, const KernelCall *call, Command command, GError **error);

/* A copy of the call that lasts as long as the workload, for a launch that is submitted as it is.
 */
const KernelCall *workload_keep_call(Workload *workload, const KernelCall *call);

/* Any other command. */
bool workload_submit(Workload *workload, Command command, GError **error);

/* The commands between these two run `count` times. */
void workload_begin_repeat(Workload *workload);
bool workload_end_repeat(Workload *workload, uint64_t count, GError **error);

/* The host submits the commands between these two at once. Both kinds of group can nest. */
void workload_begin_graph(Workload *workload);
void workload_end_graph(Workload *workload);

/* A workload of the call of one of another's commands, with the same buffers. */
Workload *workload_of_call(const Workload *whole, const Command *command);

/* The program's process. It never outlives warpsim's. */
#pragma once

#include "model/support/error.h"

typedef struct {
    GPid pid;
    int socket;
} Process;

/* It inherits the standard streams, the file of device memory, and the other end of the socket. */
bool process_start(Process *process, const char *const *arguments, int memory_file,
                   bool diverts_output, GError **error);

/* Waits until a request comes. False where the process has ended instead. */
bool process_has_request(const Process *process);

/* Returns its status, as waitpid gives it. */
int process_end(Process *process, bool by_force);

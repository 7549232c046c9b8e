#include "sim/runtime/library/arena.h"

#include <errno.h>
#include <signal.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

static char *second_mapping;
static struct sigaction programs_action;

static void *map(void *place, int file) {
    int flags = MAP_SHARED | MAP_NORESERVE | (place ? MAP_FIXED_NOREPLACE : 0);
    void *start = mmap(place, 2 * ARENA_PART_BYTES, PROT_READ | PROT_WRITE, flags, file, 0);
    if (start == MAP_FAILED || (place && start != place))
        give_up("cannot map the GPU's memory: %s. Is there a limit on address space (ulimit -v)?",
                strerror(errno));
    /* A core dump would walk through terabytes. */
    madvise(start, 2 * ARENA_PART_BYTES, MADV_DONTDUMP);
    return start;
}

void map_arena(int file) {
    map(pointer_to(ARENA_START), file);
    second_mapping = map(NULL, file);
}

/* On return the access is tried again, and meets what the program had set up for it. */
static void explain_crash(int signal, siginfo_t *info, void *context) {
    (void)context;
    static const char MESSAGE[] = "warpsim: the host's code followed a pointer to device memory. "
                                  "Copy the data to the host first, or use managed memory.\n";
    if (is_on_device(info->si_addr))
        (void)!write(STDERR_FILENO, MESSAGE, sizeof MESSAGE - 1);
    sigaction(signal, &programs_action, NULL);
    bool was_sent = info->si_code <= 0;
    if (was_sent)
        (void)raise(signal);
}

void guard_device_memory(bool is_shared_with_host) {
    if (is_shared_with_host)
        return;
    mprotect(pointer_to(ARENA_START), ARENA_PART_BYTES, PROT_NONE);
    struct sigaction action = {.sa_sigaction = explain_crash, .sa_flags = SA_SIGINFO | SA_ONSTACK};
    sigaction(SIGSEGV, &action, &programs_action);
}

void *arena_view(uint64_t address) {
    return second_mapping + (address - ARENA_START);
}

/* A valid input may take any time to run, so a timer cancels the scope that all targets run in. */
#include "tests/fuzz/fuzz.h"

#include "model/support/scope.h"

#include <signal.h>
#include <sys/time.h>

static Scope *scope;

static void cancel(G_GNUC_UNUSED int signal_number) {
    scope->is_cancelled = true;
}

void prepare_time_limits(void) {
    scope = scope_new();
    scope_enter(scope);
    sigaction(SIGVTALRM, &(struct sigaction){.sa_handler = cancel, .sa_flags = SA_RESTART}, NULL);
}

void start_time_limit(void) {
    enum { CPU_US = 10000 };
    setitimer(ITIMER_VIRTUAL, &(struct itimerval){.it_value.tv_usec = CPU_US}, NULL);
}

void end_time_limit(void) {
    setitimer(ITIMER_VIRTUAL, &(struct itimerval){0}, NULL);
    scope->is_cancelled = false;
}

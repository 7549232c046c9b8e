#include "sim/runtime/driver/process.h"

#include "sim/runtime/protocol.h"

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <signal.h>
#include <sys/prctl.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

/* High numbers, which a script's own redirections leave alone. */
enum { PROGRAMS_SOCKET = 200, PROGRAMS_MEMORY, PATIENCE_MS = 100 };

static const int ENDING_SIGNALS[] = {SIGINT, SIGTERM, SIGHUP};

/* A signal's handler can find it nowhere else. */
static volatile sig_atomic_t
    running; /* NOLINT(cppcoreguidelines-avoid-non-const-global-variables) */

static void end_with_program(int signal) {
    if (running) {
        kill(running, SIGKILL);
        waitpid(running, NULL, 0);
    }
    (void)raise(signal);
}

static void catch_ending_signals(void) {
    for (size_t i = 0; i < G_N_ELEMENTS(ENDING_SIGNALS); i++) {
        struct sigaction before,
            action = {.sa_handler = end_with_program, .sa_flags = (int)SA_RESETHAND};
        if (sigaction(ENDING_SIGNALS[i], NULL, &before) == 0 && before.sa_handler != SIG_IGN)
            sigaction(ENDING_SIGNALS[i], &action, NULL);
    }
}

static void prepare_child(void *diverts_output) {
    if (*(const bool *)diverts_output)
        dup2(STDERR_FILENO, STDOUT_FILENO);
    prctl(PR_SET_PDEATHSIG, SIGKILL);
    (void)signal(SIGPIPE, SIG_DFL); /* warpsim ignores these two */
    (void)signal(SIGXFSZ, SIG_DFL);
}

bool process_start(Process *process, const char *const *arguments, int memory_file,
                   bool diverts_output, GError **error) {
    int ends[2];
    if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends) != 0)
        return fail(error, "cannot start %s: %s", *arguments, g_strerror(errno));
    g_autofree char *handles =
        g_strdup_printf("%d,%d,%d", PROGRAMS_SOCKET, PROGRAMS_MEMORY, RUNTIME_PROTOCOL);
    g_auto(GStrv) environment = g_environ_setenv(g_get_environ(), DRIVER_VARIABLE, handles, true);
    g_autoptr(GError) cause = NULL;
    bool has_started = g_spawn_async_with_pipes_and_fds(
        NULL, arguments, (const char *const *)environment,
        G_SPAWN_DO_NOT_REAP_CHILD | G_SPAWN_SEARCH_PATH | G_SPAWN_CHILD_INHERITS_STDIN,
        prepare_child, &diverts_output, -1, -1, -1, (int[]){ends[1], memory_file},
        (int[]){PROGRAMS_SOCKET, PROGRAMS_MEMORY}, 2, &process->pid, NULL, NULL, NULL, &cause);
    close(ends[1]);
    if (!has_started) {
        close(ends[0]);
        return fail(error, "%s", cause->message);
    }
    process->socket = ends[0];
    running = process->pid;
    catch_ending_signals();
    return true;
}

/* A process that the program has left behind may hold the socket open. */
bool process_has_request(const Process *process) {
    struct pollfd wanted = {process->socket, .events = POLLIN};
    while (poll(&wanted, 1, PATIENCE_MS) <= 0) {
        siginfo_t ended = {0};
        if (waitid(P_PID, (id_t)process->pid, &ended, WEXITED | WNOHANG | WNOWAIT) != 0 ||
            ended.si_pid)
            return false;
    }
    return true;
}

/* A program that is hung up on flushes its output and ends. It has a moment for that. */
int process_end(Process *process, bool by_force) {
    close(process->socket);
    int status = 0;
    pid_t ended = 0;
    for (int waited = 0; by_force && !ended && waited < 5 * PATIENCE_MS; waited++) {
        g_usleep(1000);
        ended = waitpid(process->pid, &status, WNOHANG);
    }
    if (by_force && !ended)
        kill(process->pid, SIGKILL);
    if (!ended)
        TEMP_FAILURE_RETRY(waitpid(process->pid, &status, 0));
    running = 0;
    return status;
}

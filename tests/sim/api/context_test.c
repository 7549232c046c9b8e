#include "tests/sim/api/calls.h"
#include "tests/support/distinct_calls.h"

#include <signal.h>
#include <stdatomic.h>
#include <sys/time.h>

TestSuite(api_context, .fini = remove_scratch, .timeout = TIMEOUT_SECONDS);

static const warpsim_option T4 = {"gpu", "t4"};

static gpointer port_stride(gpointer size) {
    g_autoptr(warpsim_context) context = test_context();
    g_autoptr(warpsim_workload) stride = warpsim_workload_open("stride");
    return warpsim_port(context, stride, OPTIONS({"from", "t4"}, {"to", "mi210"}, {"param", size}));
}

Test(api_context, two_in_two_threads_give_what_each_gives_alone) {
    char *sizes[] = {"n=4096", "n=8192"};
    GThread *threads[] = {g_thread_new(NULL, port_stride, sizes[0]),
                          g_thread_new(NULL, port_stride, sizes[1])};
    warpsim_result *together[] = {g_thread_join(threads[0]), g_thread_join(threads[1])};
    for (unsigned i = 0; i < 2; i++)
        EXPECT_TEXT(take_document(NULL, together[i], WARPSIM_JSON),
                    take_document(NULL, port_stride(sizes[i]), WARPSIM_JSON));
}

static warpsim_context *_Atomic interrupted;

static void interrupt(G_GNUC_UNUSED int signal) {
    warpsim_cancel(interrupted); // NOLINT(bugprone-signal-handler,cert-sig30-c): it sets a flag
}

/* Without cancelling, each of these runs for hours. */
Test(api_context, a_signal_handler_can_cancel_each_study) {
    g_autoptr(warpsim_context) context = test_context();
    g_autoptr(warpsim_workload) gemm = warpsim_workload_open("sgemm-naive");
    const warpsim_option large = {"param", "n=16384"}, exact = {"exact", NULL};
    const struct {
        warpsim_result *(*study)(warpsim_context *, const warpsim_workload *,
                                 const warpsim_option *);
        const warpsim_option *options;
    } cases[] = {{warpsim_run, OPTIONS(large, exact, T4)},
                 {warpsim_port, OPTIONS(large, exact, {"from", "t4"}, {"to", "mi210"})},
                 {warpsim_sweep, OPTIONS(large, exact, T4, {"vary", "sm.count=1..40"})}};
    interrupted = context;
    sigaction(SIGVTALRM, &(struct sigaction){.sa_handler = interrupt}, NULL);
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        setitimer(ITIMER_VIRTUAL, &(struct itimerval){.it_value.tv_usec = 100000}, NULL);
        cr_expect_null(cases[i].study(context, gemm, cases[i].options));
        EXPECT_EQ(warpsim_last_status(context), WARPSIM_CANCELLED);
    }
    EXPECT_TEXT(json_of_run(context, gemm, OPTIONS(T4, {"param", "n=32"})),
                answer_to("run sgemm-naive --gpu t4 -p n=32 --json"));
}

Test(api_context, cancelling_between_calls_ends_the_next_one_only) {
    g_autoptr(warpsim_context) context = test_context();
    g_autoptr(warpsim_workload) triad = warpsim_workload_open("triad");
    warpsim_cancel(context);
    EXPECT_TEXT(refusal_of_run(context, triad, OPTIONS(T4, {"param", "n=1"})), "cancelled");
    json_of_run(context, triad, OPTIONS(T4, {"param", "n=1"}));
}

Test(api_context, the_hosts_signals_stay_as_they_are) {
    sigset_t blocked;
    sigemptyset(&blocked);
    sigaddset(&blocked, SIGINT);
    pthread_sigmask(SIG_BLOCK, &blocked, NULL);
    g_autoptr(warpsim_context) context = test_context();
    g_autoptr(warpsim_workload) idle =
        warpsim_workload_from_text("idle.cu", "__global__ void idle() {}");
    json_of_run(context, idle, OPTIONS(T4, {"grid", "1"}, {"block", "32"}));
    pthread_sigmask(SIG_BLOCK, NULL, &blocked);
    cr_expect(sigismember(&blocked, SIGINT));
}

Test(api_context, a_companion_that_ends_at_once_raises_no_sigpipe) {
    (void)signal(SIGPIPE, SIG_DFL);
    g_autoptr(warpsim_context) context = warpsim_context_new("/bin/false");
    g_autoptr(warpsim_workload) many = warpsim_workload_from_text(
        "many.workload", "repeat 1000 {\nrun triad(n = 8192)\nrun triad(n = 8192) stream 1\n}\n");
    EXPECT_SAYS(refusal_of_run(context, many, OPTIONS(T4)),
                "/bin/false did not finish the timeline");
}

Test(api_context, calls_leave_no_text_in_the_process) {
    g_autoptr(warpsim_context) context = test_context();
    GQuark before = 0;
    for (unsigned number = 0; number < 12; number++) {
        if (number == 4) /* GLib has named its own errors by now */
            before = g_quark_from_static_string("before the calls");
        cr_assert(make_distinct_call(context, number), "%s", warpsim_last_error(context));
    }
    EXPECT_EQ(g_quark_from_static_string("after the calls"), before + 1);
}

/* Every call succeeds, since a failure would empty the caches. Each PTX module takes kilobytes. */
Test(api_context, caches_are_bounded) {
    enum { ROUND = 64 };
    g_autoptr(warpsim_context) context = test_context();
    double bytes[3];
    for (unsigned round = 0; round < G_N_ELEMENTS(bytes); round++) {
        for (unsigned i = 0; i < ROUND; i++)
            cr_assert(make_distinct_call(context, 4 * (round * ROUND + i) + 1));
        bytes[round] = allocated_bytes();
    }
    if (bytes[0] == 0)
        cr_skip_test("a sanitizer has replaced malloc");
    EXPECT_LESS(bytes[2] - bytes[1], ROUND * 1024);
}

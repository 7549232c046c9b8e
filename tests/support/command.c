#include "tests/support/command.h"

#include <sys/wait.h>

const char *warpsim_path(void) {
    g_autofree char *tests = g_file_read_link("/proc/self/exe", NULL);
    g_autofree char *folder = g_path_get_dirname(tests);
    return text_of("%s/warpsim", folder);
}

Finished run_warpsim(const char *arguments) {
    g_autofree char *quoted = g_shell_quote(warpsim_path());
    g_autofree char *output = NULL, *errors = NULL;
    g_autoptr(GError) error = NULL;
    int status = 0;
    now_checking("in 'warpsim %s'", arguments);
    g_spawn_command_line_sync(text_of("%s %s", quoted, arguments), &output, &errors, &status,
                              &error);
    require_no_error(error);
    return (Finished){WIFEXITED(status) ? WEXITSTATUS(status) : -1, kept(output), kept(errors)};
}

const char *answer_to(const char *arguments) {
    Finished finished = run_warpsim(arguments);
    now_checking("in 'warpsim %s': %s", arguments, finished.errors);
    EXPECT_EQ(finished.status, 0);
    return finished.output;
}

const char *refusal_of(const char *arguments) {
    Finished finished = run_warpsim(arguments);
    EXPECT_EQ(finished.status, 2);
    EXPECT_TEXT(finished.output, "");
    return finished.errors;
}

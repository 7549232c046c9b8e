/* A lesson's formulas and prose are read as it is worked out, even if its runs are cancelled. */
#include "tests/fuzz/fuzz.h"

#include "sim/study/lesson/teach.h"

void fuzz_lesson(const FuzzInput *input) {
    g_autoptr(GError) error = NULL;
    g_autoptr(Lesson) lesson = lesson_parse(input->path, input->text, &error);
    if (!lesson)
        return;
    g_autoptr(SimContext) sim = sim_context_new("");
    TeachOptions options = {{sim, .jobs = 1}, .changes = (const char *[]){NULL}};
    start_time_limit();
    g_autoptr(Teaching) teaching = teach(lesson, &options, &error);
    end_time_limit();
}

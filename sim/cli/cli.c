#include "sim/cli/cli.h"

#include "model/support/suggest.h"

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

void common_options_clear(CommonOptions *options) {
    g_strfreev(options->client.operands);
    g_free(options->html_path);
    outputs_clear(&options->outputs);
    g_clear_pointer(&options->client.sim, sim_context_free);
}

static bool offer_options(const GOptionEntry *entries, Suggestion *suggestion) {
    bool is_known = false;
    for (; entries->long_name; entries++) {
        g_autofree char *spelling = g_strconcat("--", entries->long_name, NULL);
        is_known |= strcmp(spelling, suggestion->typed) == 0;
        suggestion_offer(suggestion, spelling);
    }
    return is_known;
}

static bool refuse_options(const CliCommand *command, char **arguments, const GOptionEntry *own,
                           const GOptionEntry *shared, const GError *cause, GError **error) {
    for (; *arguments; arguments++) {
        g_autofree char *typed = g_strndup(*arguments, strcspn(*arguments, "="));
        Suggestion suggestion = suggestion_for(typed);
        if (g_str_has_prefix(typed, "--") && !offer_options(own, &suggestion) &&
            !offer_options(shared, &suggestion) && *suggestion.text)
            return fail(error, "unknown option '%s'%s", typed, suggestion.text);
    }
    return fail(error, "%s; see 'warpsim %s --help'", cause->message, command->name);
}

static void warn(G_GNUC_UNUSED void *common, const char *text) {
    cli_warn(text);
}

static void show_progress(void *common, double share) {
    progress_update(&((CommonOptions *)common)->progress, share);
}

static bool spares_inputs(void *common, GError **error) {
    return outputs_spare_inputs(&((CommonOptions *)common)->outputs, error);
}

static bool may_replace_inputs(void *common) {
    return outputs_may_be_inputs(&((CommonOptions *)common)->outputs);
}

bool cli_check_operands(const CliCommand *command, const Client *client, unsigned most,
                        GError **error) {
    return g_strv_length(client->operands) <= most ||
           fail(error, "unexpected '%s'; the usage is 'warpsim %s %s'", client->operands[most],
                command->name, command->arguments);
}

bool cli_parse(const CliCommand *command, char **arguments, const GOptionEntry *entries,
               unsigned most_operands, CommonOptions *common, GError **error) {
    gboolean wants_help = false;
    g_autofree char *jobs = NULL;
    common->client =
        (Client){.owner = common, warn, show_progress, spares_inputs, may_replace_inputs};
    const GOptionEntry shared[] = {
        FLAG_OPTION("json", &common->json, "Print one JSON object"),
        TEXT_OPTION("html", 0, &common->html_path, "FILE", "Also write the answer as a web page"),
        JOBS_OPTION(&jobs),
        {"help", 'h', 0, G_OPTION_ARG_NONE, &wants_help, "Show this help", NULL},
        TEXTS_OPTION(G_OPTION_REMAINING, 0, &common->client.operands, NULL, NULL),
        {0}};
    g_autofree char *program = g_strconcat("warpsim ", command->name, NULL);
    g_set_prgname(program);
    g_autoptr(GOptionContext) context = g_option_context_new(command->arguments);
    g_option_context_set_summary(context, command->summary);
    g_option_context_set_description(context, command->examples);
    g_option_context_set_help_enabled(context, false);
    g_option_context_add_main_entries(context, entries, NULL);
    g_option_context_add_main_entries(context, shared, NULL);
    g_auto(GStrv) consumed =
        detach_option_values(arguments, (const GOptionEntry *[]){entries, shared, NULL});
    g_autoptr(GError) cause = NULL;
    if (!g_option_context_parse_strv(context, &consumed, &cause))
        return refuse_options(command, arguments, entries, shared, cause, error);
    if (wants_help) {
        char *help = g_option_context_get_help(context, true, NULL);
        int status = cli_print(help);
        g_free(help);
        exit(status);
    }
    if (!read_jobs(jobs, &common->client, error))
        return false;
    if (!common->client.operands)
        common->client.operands = g_new0(char *, 1);
    if (!cli_check_operands(command, &common->client, most_operands, error))
        return false;
    common->client.sim = sim_context_beside("/proc/self/exe");
    common->outputs.inputs = common->client.sim->inputs->files;
    return outputs_add(&common->outputs, "--html", common->html_path, error);
}

bool cli_note_input(const CommonOptions *common, const char *path, GError **error) {
    input_files_add(common->client.sim->inputs->files, path);
    return outputs_spare_inputs(&common->outputs, error);
}

static void end_without_memory(const char *domain, GLogLevelFlags level, const char *message,
                               gpointer unused) {
    if (!message || !strstr(message, "failed to allocate")) {
        g_log_default_handler(domain, level, message, unused);
        return;
    }
    (void)fputs("warpsim: out of memory on this computer; use a smaller input or fewer --jobs, or "
                "allow more memory\n",
                stderr);
    _exit(EXIT_BAD_INPUT);
}

void cli_catch_lack_of_memory(void) {
    g_log_set_default_handler(end_without_memory, NULL);
}

static void print_to_error_stream(const char *prefix, const char *message) {
    g_autofree char *text = g_utf8_make_valid(message, -1);
    for (char *at = text; *at; at++) /* it may quote a user's file */
        if (g_ascii_iscntrl(*at) && *at != '\n')
            *at = ' ';
    (void)fprintf(stderr, "%s%s\n", prefix, text);
}

int cli_print(const char *text) {
    /* A reader that has seen enough, such as head, is no error. */
    if ((fputs(text, stdout) >= 0 && fflush(stdout) == 0) || errno == EPIPE)
        return EXIT_ANSWERED;
    print_to_error_stream("warpsim: cannot write the result: ", g_strerror(errno));
    return EXIT_BAD_INPUT;
}

static bool write_page(const Item *page, const char *title, const CommonOptions *options,
                       GError **error) {
    g_autofree char *html = options->html_path ? render_html(page, title) : NULL;
    return !html || outputs_write_text(&options->outputs, options->html_path, html, error);
}

int cli_answer_with_page(const Item *document, const Item *page, const char *title,
                         const CommonOptions *options) {
    g_autofree char *text = options->json ? render_json(document) : render_text(document);
    g_autoptr(GError) error = NULL;
    write_page(page, title, options, &error);
    int status = cli_print(text); /* even without its page, a long run's answer is worth having */
    return error ? cli_refuse(error) : status;
}

static char *title_of(const CommonOptions *options) {
    g_autofree char *operands = g_strjoinv(" ", options->client.operands);
    return g_strchomp(g_strconcat(g_get_prgname(), " ", operands, NULL));
}

int cli_answer(const Item *document, const CommonOptions *options) {
    g_autofree char *title = title_of(options);
    return cli_answer_with_page(document, document, title, options);
}

int cli_answer_on_error_stream(const Item *document, const CommonOptions *options) {
    if (options->json)
        return cli_answer(document, options);
    g_autofree char *text = render_text(document), *title = title_of(options);
    g_autoptr(GError) error = NULL;
    (void)fprintf(stderr, "\n%s", text);
    return write_page(document, title, options, &error) ? EXIT_ANSWERED : cli_refuse(error);
}

int cli_refuse(const GError *error) {
    print_to_error_stream("warpsim: ", error->message);
    return EXIT_BAD_INPUT;
}

void cli_tell(const char *text) {
    print_to_error_stream("warpsim: ", text);
}

void cli_warn(const char *text) {
    print_to_error_stream("warning: ", text);
}

int cli_give_answer(const Answer *answer, const CommonOptions *options) {
    client_warn_of(&options->client, &answer->warnings);
    return cli_answer(answer->document, options);
}

int cli_ask(CommonOptions *common, const StudyRequest *given, Question *question) {
    g_autoptr(GError) error = NULL;
    g_auto(Answer) answer = answer_new(common->html_path);
    progress_start(&common->progress);
    bool is_answered = question(&common->client, given, &answer, &error);
    progress_end(&common->progress);
    return is_answered ? cli_give_answer(&answer, common) : cli_refuse(error);
}

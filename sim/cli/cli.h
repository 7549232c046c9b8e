/* What the commands share: reading options, and answering. */
#pragma once

#include "sim/api/request/studies.h"
#include "sim/cli/output_file.h"
#include "sim/cli/progress.h"

enum { EXIT_ANSWERED = 0, EXIT_CHECK_FAILED = 1, EXIT_BAD_INPUT = 2 };

typedef struct {
    const char *name, *arguments, *summary, *examples;
    int (*run)(char **arguments);
} CliCommand;

#define COMMAND(name) extern const CliCommand name##_COMMAND;
#include "sim/cli/commands.def"
#undef COMMAND

typedef struct {
    Client client;
    gboolean json;
    char *html_path;   /* null without --html */
    Progress progress; /* the client's; the command starts and ends it */
    Outputs outputs;
} CommonOptions;

void common_options_clear(CommonOptions *options);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(CommonOptions, common_options_clear)

/* Reads the command's own options and those that all have, and allows up to `most_operands`. With
 * --help it prints the help and exits. */
bool cli_parse(const CliCommand *command, char **arguments, const GOptionEntry *entries,
               unsigned most_operands, CommonOptions *common, GError **error);

bool cli_check_operands(const CliCommand *command, const Client *client, unsigned most,
                        GError **error);

/* Notes a file that the command reads. Fails where an output would replace any input so far. */
bool cli_note_input(const CommonOptions *common, const char *path, GError **error);

/* Ends the process with a message and EXIT_BAD_INPUT wherever GLib would abort for lack of memory.
 */
void cli_catch_lack_of_memory(void);

/* Each returns the exit status. */
int cli_ask(CommonOptions *common, const StudyRequest *given, Question *question);
int cli_answer(const Item *document, const CommonOptions *options);
int cli_answer_with_page(const Item *document, const Item *page, const char *title,
                         const CommonOptions *options);
int cli_give_answer(const Answer *answer, const CommonOptions *options); /* after its warnings */
int cli_print(const char *text);
int cli_answer_on_error_stream(const Item *document, const CommonOptions *options); /* but JSON */
int cli_refuse(const GError *error);

void cli_tell(const char *text);
void cli_warn(const char *text);

/* Runs a compiler or an assembler, with a temporary folder for its files. */
#pragma once

#include "model/support/error.h"

enum { TOOL_LIMIT_SECONDS = 120 }; /* of processor time */

/* The build of a whole program takes as long as it takes. */
typedef enum { TOOL_LIMITED, TOOL_UNLIMITED } ToolLimit;

/* A folder's path. Freeing it removes the folder and all that is in it. */
typedef char Workspace;
Workspace *workspace_new(GError **error);
Workspace *workspace_new_in(const char *folder, GError **error);
void workspace_free(Workspace *workspace);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Workspace, workspace_free)

/* `name` may have folders, which are made. */
bool workspace_write(const Workspace *workspace, const char *name, const char *text,
                     GError **error);

/* No shell sees the arguments. Returns what the tool printed; or null if it failed, and then that
 * is the error's message. */
char *tool_run(GStrv arguments, GError **error);
char *tool_run_within(GStrv arguments, ToolLimit limit, GError **error);

/* Adds one argument to a command. */
G_GNUC_PRINTF(2, 3) void command_add(GStrvBuilder *command, const char *format, ...);

/* Runs a step of a program's build, whose messages only matter if it fails. Empties the command. */
bool run_command(GStrvBuilder *command, GError **error);

/* It keeps any "..", which may follow a link. The caller frees it. */
char *absolute_path(const char *path);

/* A tool reads "-x.cu" as an option, and "@x.cu" as a file of options. The caller frees it. */
char *as_path(const char *path);

GBytes *read_bytes(const char *path, GError **error);
char *text_of_bytes(GBytes *bytes);

/* A reader finds the whole file or none. */
bool write_bytes(const char *path, GBytes *bytes, int mode, GError **error);

/* By a shell's pattern, or null. */
char *first_file_like(const char *pattern);

/* A file, or a folder with all that is in it. */
void remove_tree(const char *path);

/* The first line of a tool's messages that tells of an error, from the word after "error:" on. */
char *first_complaint(const char *messages);

/* What the first group of the pattern matches first, or null. ^ and $ match at each line. */
char *first_match(const char *pattern, const char *text);

/*
 * The shell reads a line, cuts it into words and runs the command that the first word names. This
 * is the state that the commands share, and the commands themselves.
 */
#ifndef RTMSH_SHELL_H
#define RTMSH_SHELL_H

#include "watcher.h"

#include "common/input.h"
#include "progress.h"

struct shell {
    struct table table;
    struct watcher watcher;
    struct protocol_name protocol; /* of routes that name none */
    bool quitting;
    struct progress progress; /* of the latest load */

    /* The command being run. A command that returns false has filled `problem`. */
    const char *line;
    struct words words;
    struct problem problem;
};

/* Runs every command of `input`, which messages call `name`. False if a script had an error. */
bool shell_run(struct shell *shell, struct input *input, const char *name, bool echo);

void print_command_summary(void);

/* The words that may follow a command, separated by spaces, or else one of these two. */
const char *shell_completions(const char *name);
#define COMPLETES_FILE "FILE"
#define COMPLETES_COMMAND "COMMAND"

/* Each is followed by a space. */
struct narrow shell_command_names(void);

/* Checks that the command has no words from number `count` on. */
bool shell_expect_end(struct shell *shell, size_t count);

/* Gives the shell's protocol to a route that names none. */
void shell_default_protocol(const struct shell *shell, struct route *route);

bool command_load(struct shell *shell);

bool command_add(struct shell *shell);
bool command_delete(struct shell *shell);
bool command_protocol(struct shell *shell);
bool command_lookup(struct shell *shell);
bool command_show(struct shell *shell);
bool command_hold(struct shell *shell);

bool command_watch(struct shell *shell);
bool command_unwatch(struct shell *shell);
bool command_mark(struct shell *shell);
bool command_unmark(struct shell *shell);
bool command_wait(struct shell *shell);
bool command_changes(struct shell *shell);
bool command_ignore(struct shell *shell);

#endif

/*
 * rtmsh, a shell over rtm.dll's public API.
 *
 * The `struct shell` reads a line from a script or from the line editor (line_editor.h), cuts it
 * into words, and runs the command that the first word names. `add` parses the rest into a `struct
 * route`. `load` gets many of those from a `struct route_file` (formats/route_file.h).
 *
 * The `struct table` (table.h) holds rtmsh's registrations with rtm.dll. It turns a route into the
 * API's calls, and reads routes back for `show` and `lookup`. The `struct watcher` (watcher.h) is
 * told by rtm.dll when a destination has changed, for `wait` and `changes`.
 */
#ifndef RTMSH_SHELL_H
#define RTMSH_SHELL_H

#include "watcher.h"

#include "lib/text/line_reader.h"

struct shell {
    struct table table;
    struct watcher watcher;
    struct protocol_name protocol; /* of routes that name none */
    bool quitting;

    /* The command being run. A command that returns false has filled `problem`. */
    const char *line;
    struct words words;
    struct problem problem;
};

/*
 * Runs every command of `source`. `name` is the script's, for messages, or NULL if a person is
 * typing. False if a script had an error.
 */
bool shell_run(struct shell *shell, struct byte_source *source, const char *name, bool echo);

void print_command_summary(void);

/* The words that may follow a command, separated by spaces, or else one of these two. */
const char *shell_completions(const char *name);
#define COMPLETES_FILE "FILE"
#define COMPLETES_COMMAND "COMMAND"

/* Every command's name, each followed by a space. */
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

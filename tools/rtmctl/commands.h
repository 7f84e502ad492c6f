/*
 * rtmctl asks a running rtm-run what it has, and why.
 *
 * Each command below opens a `struct query` (query.h). That finds the Wine prefix's `struct runs`
 * (runs.h), connects to one, and sends the request. The answer is a series of records, which
 * lib/wire/control.h describes and checks. Any failure ends the program with a message.
 *
 * So a route comes as a `struct control_route`. show and why collect theirs in a `struct
 * route_list` (route_list.h), and monitor takes each as it comes. The route then becomes one line
 * of text (print.h), so that grep finds all of it, or one object of JSON (json.h).
 */
#ifndef RTMCTL_COMMANDS_H
#define RTMCTL_COMMANDS_H

#include "lib/net/prefix.h"

enum format {
    FORMAT_PLAIN,
    FORMAT_JSON,
};

void command_status(enum format format);
/* Shows the routes within the prefix, or else those that cover it. FAMILY_ANY stands for all. */
void command_show(enum format format, const struct prefix *prefix, bool covering);
void command_why(enum format format, const struct prefix *address);
void command_monitor(enum format format);

#endif

/*
 * route.exe, with the syntax and the output of Windows'.
 *
 * main.c has the arguments parsed into a `struct route_command`. selection.c finds the routes that
 * the command means: the active ones from IP Helper, and the stored ones from the registry. print.c
 * lists them, and edit.c changes them. Each DWORD here is a Windows error code.
 */
#ifndef ROUTE_COMMANDS_H
#define ROUTE_COMMANDS_H

#include "ip-common/route_syntax.h"
#include "ip-common/stored.h"

/* selection.c */
bool selects_family(const struct route_command *command, enum family family);

/* These give what the command selects. The stored routes get their interface index. */
DWORD select_active(const struct route_command *command, const struct links *links,
                    enum family family, struct ip_routes *routes);
DWORD select_stored(const struct route_command *command, const struct links *links,
                    struct stored_routes *routes);

/* print.c */
DWORD print_routes(const struct route_command *command, const struct links *links);

/* edit.c: `hint` is filled if there is more to say than the error code does. */
DWORD add_route(const struct route_command *command, const struct links *links,
                struct problem *hint);
DWORD change_route(const struct route_command *command, const struct links *links,
                   struct problem *hint);
DWORD delete_routes(const struct route_command *command, const struct links *links,
                    struct problem *hint);
DWORD flush_routes(const struct route_command *command);

#endif

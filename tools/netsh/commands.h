/*
 * netsh.exe's routing commands.
 *
 * main.c reads lines, and has each parsed into a `struct netsh_command`. dispatch.c makes that a
 * `struct job`, with the interfaces that snapshot.c has listed, and calls the verb's function. In
 * `interface ipv4` and `ipv6` the function takes the route to IP Helper and to the stored routes.
 * In `routing ip` it takes the route to rtmhost's registry, and to an rtmhost that is running.
 *
 * A verb's function returns a Windows error code. It fills `hint` if there is more to say than
 * Windows would. Only `routing ip` does so after a success, since programs take any text on
 * standard error for a failure.
 */
#ifndef NETSH_COMMANDS_H
#define NETSH_COMMANDS_H

#include "ip-common/links.h"
#include "ip-common/netsh_syntax.h"

struct job {
    const struct netsh_command *command;
    bool in_batch; /* the command is a change, in a script file */
    const struct links *links;
    const struct link *link; /* the one that the command names, if it exists */
    const char *link_name;   /* its own name, or else the word as it was typed; NULL for none */
    struct problem *hint;
};

/* dispatch.c: runs a command that reads or changes the network, and prints its outcome. */
bool dispatch(const struct netsh_command *command, bool from_file, struct problem *hint);

/* snapshot.c: fills in the job's links, and the one that the command names. */
DWORD snapshot_links(struct job *job);
/* Lends the routes that had the command's prefix. Some may have been deleted since. */
DWORD snapshot_find(const struct job *job, struct ip_routes *routes);
/* Call it when a route is added. */
void snapshot_forget(void);

/* interface.c */
DWORD add_route(const struct job *job);
DWORD edit_routes(const struct job *job); /* set and delete */
DWORD set_interface(const struct job *job);
DWORD refuse_unknown_link(const struct job *job);

/* interface_show.c */
DWORD show_routes(const struct job *job);
DWORD show_interfaces(const struct job *job);

/* routing.c */
DWORD edit_persistent_route(const struct job *job);
DWORD edit_rtm_route(const struct job *job);
DWORD edit_preference(const struct job *job);

/* routing_show.c */
DWORD show_persistent_routes(const struct job *job);
DWORD show_rtm_table(const struct job *job);
DWORD show_preferences(const struct job *job);

#endif

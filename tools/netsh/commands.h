/*
 * What netsh.exe does for each verb. Each returns a Windows error code, and fills `hint` if there
 * is more to say, whether it succeeds or not.
 */
#ifndef NETSH_COMMANDS_H
#define NETSH_COMMANDS_H

#include "ip-common/links.h"
#include "ip-common/netsh_syntax.h"

struct job {
    const struct netsh_command *command;
    bool in_batch; /* it is a change in a script file */
    const struct links *links;
    const struct link *link; /* the one that the command names, if it exists */
    const char *link_name;   /* its own name, or else the word as it was typed; NULL for none */
    struct problem *hint;
};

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

/* help.c */
void print_help(enum netsh_context context);

#endif

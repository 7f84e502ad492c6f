/*
 * netsh.exe's commands.
 *
 * main.c reads lines, and has each parsed into a `struct netsh_command`. dispatch.c makes that a
 * `struct job`, with the interfaces that snapshot.c has listed, and calls the verb's function. In
 * `interface ipv4` and `ipv6` the function takes a route to IP Helper and to the stored routes,
 * and an address or a name server to IP Helper alone. The firewall's commands need neither.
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

/* Where a command came from. */
struct origin {
    const char *file; /* NULL for the command line and the console */
    uint32_t line;
    uint32_t depth; /* how many scripts are open */
};

/* dispatch.c: runs a command that reads or changes the network, and prints its outcome. */
bool dispatch(const struct netsh_command *command, const struct origin *origin);
/* Prints a command's outcome, and any hint. True for a success. */
bool print_outcome(enum netsh_verb verb, DWORD status, const struct problem *hint,
                   const struct origin *origin);
/* Gives the status, or a more telling one if access was denied for want of a run. */
DWORD blame_missing_run(DWORD status, struct problem *hint);
/* Writes to standard error. */
void explain(const struct origin *origin, const char *text);

/* ahead.c: true if the script's command now waits, to be run with those that follow it. */
bool ahead_take(const struct netsh_command *command, const struct origin *origin);
/* Runs those that wait, and prints their outcomes. Call it before anything else is done or said. */
void ahead_send(void);
/* Likewise, at a script's end. False if any command that waited has failed. */
bool ahead_finish(void);

/* snapshot.c: fills in the job's links, and the one that the command names. */
DWORD snapshot_links(struct job *job);
/* Lends the routes that had the command's prefix. Some may have been deleted since. */
DWORD snapshot_find(const struct job *job, struct ip_routes *routes);
/* Call it when a route is added. */
void snapshot_forget(void);
/* Call it when an interface's name, state or addresses may have changed. */
void snapshot_forget_links(void);
DWORD refuse_unknown_link(const struct job *job);

/* route.c */
DWORD add_route(const struct job *job);
DWORD edit_routes(const struct job *job); /* set and delete */
/* Whether the command, if its link exists, comes to one ip_change and nothing else. */
bool is_one_change(const struct netsh_command *command);
/* That change, which the caller must make. */
struct ip_change change_of(const struct job *job);

/* route_show.c */
DWORD show_routes(const struct job *job);

/* interface.c */
DWORD set_interface(const struct job *job);
DWORD set_link(const struct job *job);
DWORD flush_cache(const struct job *job);

/* interface_show.c */
DWORD show_interfaces(const struct job *job);
DWORD show_subinterfaces(const struct job *job);
DWORD show_links(const struct job *job);

/* Whether a `show` command is about this link: it names that one, or none. */
static inline bool is_shown(const struct job *job, const struct link *link)
{
    return !job->link || job->link == link;
}

/* address.c */
DWORD edit_addresses(const struct job *job); /* add, set and delete */

/* servers.c */
DWORD edit_servers(const struct job *job); /* add, set and delete */

/* config_show.c */
DWORD show_config(const struct job *job); /* also the parts that have commands of their own */
DWORD show_ipv6_addresses(const struct job *job);

/* firewall.c: answers a command of `advfirewall`, `firewall` or `http`. */
bool answer_for_firewall(const struct netsh_command *command, struct problem *hint);

/* routing.c */
DWORD edit_persistent_route(const struct job *job);
DWORD edit_rtm_route(const struct job *job);
DWORD edit_preference(const struct job *job);

/* routing_show.c */
DWORD show_persistent_routes(const struct job *job);
DWORD show_rtm_table(const struct job *job);
DWORD show_preferences(const struct job *job);

#endif

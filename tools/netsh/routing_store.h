/*
 * The IPv4 static routes and the preferences of rtmhost: those that are stored, and those of the
 * rtmhost that runs. A function that reads appends to an array, which is to be cleared either way.
 */
#ifndef NETSH_ROUTING_STORE_H
#define NETSH_ROUTING_STORE_H

#include "ip-common/ip_helper.h"
#include "lib/router/entries.h"
#include "lib/text/text.h"

enum router_copy {
    ROUTER_STORED,
    ROUTER_RUNNING,
};

/* Call the functions below between router_open and router_close. No other netsh edits meanwhile. */
DWORD router_open(struct problem *hint);
void router_close(void);

/* Whether a router ran when router_open was called. */
bool router_runs(void);

/* An interface that the copy does not have has no routes. */
DWORD router_read_routes(enum router_copy copy, const char *link_name, struct forward_rows *routes);
DWORD router_write_routes(enum router_copy copy, const char *link_name,
                          const struct forward_rows *routes);

DWORD router_read_preferences(enum router_copy copy, struct preferences *preferences);
DWORD router_write_preferences(enum router_copy copy, const struct preferences *preferences);

/* Calls `visit` with the name of each stored interface, until it fails. */
DWORD router_visit_stored_links(DWORD (*visit)(const char *link_name));

/* The best route of each destination in the running router's table, once for each next hop. */
DWORD router_read_table(struct forward_rows *routes);

#define HINT_NO_ROUTER "no rtmhost runs in this Wine prefix, as the service or without --config"

#endif

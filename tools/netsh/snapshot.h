/*
 * Listing the interfaces or the table costs far more than changing a route. So the changes of a
 * script file share a listing for up to a second. Every other command gets a fresh one.
 */
#ifndef NETSH_SNAPSHOT_H
#define NETSH_SNAPSHOT_H

#include "commands.h"

/* Fills in the job's links, and the one called `name`, which may be an index or NULL. */
DWORD snapshot_links(const char *name, struct job *job);

/* Lends the routes that had the command's prefix. Some may have been deleted since. */
DWORD snapshot_find(const struct job *job, struct ip_routes *routes);

/* For when a route is added. */
void snapshot_forget(void);

#endif

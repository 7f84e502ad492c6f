/*
 * The service of lib/wire/helper.h. A question is answered only after the kernel's events have been
 * read, so the answer has all that happened before it was asked. Unlike a table, a client does not
 * keep the run alive.
 */
#ifndef RTM_RUN_IPHELPER_CLIENTS_H
#define RTM_RUN_IPHELPER_CLIENTS_H

#include "rtm-run/ipc/tables.h"
#include "rtm-run/iphelper/helper.h"

struct clients {
    struct service service;
    struct helper helper;
    const struct tables *tables;
    struct task answerer;
};

void clients_open(struct clients *clients, const struct tables *tables, struct ifaces *ifaces);
/* Restores the settings, and takes the rows out of the RIB unless that is frozen. Gives how many
 * rows went. */
uint32_t clients_undo_changes(struct clients *clients);

#endif

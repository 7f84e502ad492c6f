/*
 * The connections of iphlpapi.dll. A question is read first, and answered only after the kernel's
 * events have been read, so the answer has all that happened before it was asked.
 *
 * Nothing here blocks. Unlike a table's connection, a client does not keep the run alive.
 */
#ifndef RTM_RUN_IPHELPER_CLIENTS_H
#define RTM_RUN_IPHELPER_CLIENTS_H

#include "rtm-run/ipc/connection.h"
#include "rtm-run/iphelper/helper.h"

enum {
    MAX_CLIENTS = 1024
};

struct clients {
    struct helper_port port;
    struct helper *helper;
    struct connections *connections;
    int poller;
    struct client *all[MAX_CLIENTS];
    uint32_t count;
    uint64_t deadline; /* when a question that waits for the kernel has waited long enough */
};

void clients_open(struct clients *clients, struct helper *helper, struct connections *connections);
void clients_read(const struct clients *clients);
/* Answers what can be answered, and sends a bounded amount to each. True if more could be done at
 * once. */
bool clients_answer(struct clients *clients);
void clients_close(struct clients *clients);

#endif

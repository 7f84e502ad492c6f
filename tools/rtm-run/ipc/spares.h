/*
 * How an rtm.dll of 0.2.0 gets its connection. rtm-run keeps a few spare FIFOs ready, and a table
 * takes one by creating its ".taken" file. When the table closes it, it is offered again.
 */
#ifndef RTM_RUN_IPC_SPARES_H
#define RTM_RUN_IPC_SPARES_H

#include "rtm-run/ipc/connection.h"

struct spares {
    struct pollee pollee;
    struct connections *connections;
    int folder;
    int watcher; /* of the folder; -1 if the system has none left */
    uint32_t count;
    SLIST_HEAD(spare_list, spare) all;
};

void spares_open(struct spares *spares, struct connections *connections, int folder,
                 const char *path);

#endif

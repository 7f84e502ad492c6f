/* The handshake by which a table gets its connection, as wire/message.h describes it. */
#ifndef RTM_RUN_IPC_DOOR_H
#define RTM_RUN_IPC_DOOR_H

#include "rtm-run/ipc/connection.h"
#include "rtm-run/ipc/knock.h"

struct door {
    struct pollee pollee;
    struct connections *connections;
    int folder;
    int fifo; /* -1 if there is no folder */
    bool has_knocks;
    struct knock_reader reader;
    TAILQ_HEAD(visitor_list, visitor) waiting; /* oldest first */
    uint32_t waiting_count;
};

/* The folder may be -1. */
void door_open(struct door *door, struct connections *connections, int folder);
/* Answers a bounded number of knocks, and ends the handshakes that have taken too long. */
void door_work(struct door *door);
uint64_t door_deadline(const struct door *door);

#endif

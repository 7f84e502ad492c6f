/*
 * rtm-run's end of the wire. Each table has a connection of its own: a FIFO on which it sends its
 * routes, and one on which it gets the others'. wire/message.h describes what travels on them.
 *
 * Nothing here blocks. A table that does not read has one buffer waiting for it, and no more.
 */
#ifndef RTM_RUN_IPC_CONNECTION_H
#define RTM_RUN_IPC_CONNECTION_H

#include <sys/types.h>

#include "rtm-run/base/poller.h"
#include "rtm-run/base/rate_limit.h"
#include "rtm-run/ipc/feed.h"
#include "rtm-run/ipc/parser.h"
#include "rtm-run/rib/offer.h"

enum {
    /* The most that Linux gives an ordinary user by default. */
    FIFO_BYTES = 1 << 20
};

struct connection;

/* Takes over the FIFOs of a connection that greets as IP Helper, or gives false. */
struct helper_port {
    bool (*admit)(struct helper_port *port, int up, int down);
};

/* Whoever made a connection embeds it, and hears when it gets its first bytes, and when it ends. */
struct connection_calls {
    void (*activated)(struct connection *connection);
    void (*ended)(struct connection *connection);
};

struct connection {
    struct pollee pollee;
    const struct connection_calls *calls;
    struct connections *all;
    LIST_ENTRY(connection) link; /* while it is active */
    int up;
    int down; /* -1 in version 1 */
    struct parser parser;
    struct source *source;     /* NULL until it is active */
    struct downlink *downlink; /* NULL unless it imports */
};

struct connections {
    struct offers *offers;
    struct helper_port *helper_port;
    pid_t session; /* the program's, or 0 */
    int readable;  /* a poller of the FIFOs that come up */
    int writable;  /* one of the FIFOs that go down and are full */
    LIST_HEAD(connection_list, connection) active;
    uint32_t active_count;
    bool has_had_any;
    struct rate_limit rate_limit;
};

void connections_init(struct connections *all, struct offers *offers);
/* Reads a bounded amount from a bounded number, and applies it to the RIB. False if none had any.
 */
bool connections_read(struct connections *all);
/* Sends each table a bounded amount of what it imports. True if more could be sent at once. */
bool connections_write(struct connections *all);
void connections_close(struct connections *all);
/* Finds out who writes to the FIFO, and warns if that is in another network namespace. */
void connections_identify(struct connections *all, int up, struct control_table *about);

/* Takes over the descriptors. */
void connection_open(struct connections *all, struct connection *connection,
                     const struct connection_calls *calls, int up, int down);
void connection_close(struct connection *connection);

#endif

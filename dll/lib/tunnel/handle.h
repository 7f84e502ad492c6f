/*
 * The Windows end of a tunnel adapter, which rtmtun.dll and rtmtap.sys share.
 *
 * A `struct handle` is one connection to rtm-run (lib/wire/tunnel.h). Its thread reads the answers,
 * and so is the first to learn that the adapter has gone. A `struct session` (session.h) is the
 * client's end of the rings (lib/wire/rings.h), and its thread listens for the pump's bell.
 *
 * A uint32_t result is a Windows error, or 0.
 */
#ifndef LIB_TUNNEL_HANDLE_H
#define LIB_TUNNEL_HANDLE_H

#include "lib/wire/connect.h"
#include "lib/wire/tunnel.h"

struct handle;

/* The owner embeds this. The handle's thread calls the functions; the first may be NULL. */
struct handle_observer {
    uint32_t (*created)(struct handle_observer *observer, const struct tunnel_adapter *adapter);
    void (*gone)(struct handle_observer *observer);
};

/* Asks a connection's first question of the run that `search` has. `message` gets the answer. */
uint32_t handle_open(struct wire_search *search, struct tunnel_message *message,
                     struct handle_observer *observer, struct handle **opened);
uint32_t handle_ask(struct handle *handle, struct tunnel_message *message);
/* Returns once the observer has heard `gone`. */
void handle_close(struct handle *handle);
/* A session keeps its handle's memory, since a program may close the two in either order. */
void handle_hold(struct handle *handle);
void handle_release(struct handle *handle);

#endif

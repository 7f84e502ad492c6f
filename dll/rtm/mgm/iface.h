/*
 * Interfaces. One exists while a protocol or IGMP has taken it, and has room for one of each. Its
 * owner is the protocol, or IGMP if that is alone. The owner changes only when no membership or
 * forwarding entry uses the interface.
 */
#ifndef RTM_MGM_IFACE_H
#define RTM_MGM_IFACE_H

#include "rtm/mgm/client.h"

struct iface {
    struct slot slot;
    struct ranked place;
    struct iface_name name;
    struct client *clients[ROLE_COUNT];
    struct link memberships[ROLE_COUNT];
    struct link incoming_mfes;
    struct link oifs;
};

struct iface *iface_find(struct iface_name name);
/* The name must be absent, and the caller attaches a client. NULL if memory ran out. */
struct iface *iface_create(struct iface_name name);
void iface_attach(struct iface *iface, struct client *client);
/* Frees the interface if that leaves it empty. */
void iface_detach(struct iface *iface, struct client *client);

/* Gives the status, with the cause that the interface is the holder's, or nobody's. */
enum status iface_refuse(enum status status, struct iface_name name, const struct client *holder);

static inline struct client *iface_owner(const struct iface *iface)
{
    return iface->clients[iface->clients[ROLE_PROTOCOL] ? ROLE_PROTOCOL : ROLE_IGMP];
}

static inline bool iface_has(const struct iface *iface, const struct client *client)
{
    return iface->clients[client->role] == client;
}

#endif

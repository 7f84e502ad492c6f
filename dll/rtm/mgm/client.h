/* The group manager's clients: multicast routing protocols, and IGMP. */
#ifndef RTM_MGM_CLIENT_H
#define RTM_MGM_CLIENT_H

#include <mgm.h>

#include "rtm/mgm/manager.h"

/* A client's place in the order of registration, from 1. None is used twice. */
typedef uint64_t client_serial;

struct client {
    struct slot slot;
    struct ranked serial;
    struct ranked ids;
    uint32_t protocol;
    uint32_t component;
    enum role role;
    uint32_t iface_count;
    struct link group_enums;
    ROUTING_PROTOCOL_CONFIG callbacks;
};

enum status client_create(const ROUTING_PROTOCOL_CONFIG *callbacks, uint32_t protocol,
                          uint32_t component, struct client **registered);
/* Steps out until other threads have left its callbacks. */
enum status client_delete(struct client *client);

/* Each gives NULL if there is none. */
struct client *client_find(client_serial serial);
struct client *client_after(client_serial serial);

client_serial clients_latest_serial(void);

#endif

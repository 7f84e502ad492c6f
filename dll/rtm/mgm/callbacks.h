/*
 * The only place where clients' code is called. Each of these steps out of the lock, unless the
 * client has no such callback, so afterwards every pointer to an object is void.
 */
#ifndef RTM_MGM_CALLBACKS_H
#define RTM_MGM_CALLBACKS_H

#include "rtm/mgm/client.h"

enum alert_cause {
    CAUSE_MFE,
    CAUSE_MEMBERSHIP,
};

struct packet {
    struct flow flow;
    struct iface_name arrival;
    uint32_t length; /* on the wire */
    uint32_t size;   /* of the part that is at hand */
    uint8_t *bytes;
};

/* What the reverse-path callback may change. */
struct rpf_answer {
    DWORD index;
    DWORD next_hop;
    DWORD neighbour;
    uint8_t *route;
};

void call_back_rpf(const struct client *client, const struct packet *packet,
                   struct rpf_answer *answer);
void call_back_creation(const struct client *client, struct flow flow, struct iface_name incoming,
                        uint32_t count, MGM_IF_ENTRY *outgoing);
void call_back_join(const struct client *client, struct flow flow, enum alert_cause cause);
/* Gives the timeout as the client left it. */
uint32_t call_back_prune(const struct client *client, struct flow flow, struct iface_name iface,
                         enum alert_cause cause);
void call_back_local(const struct client *client, struct flow flow, struct iface_name iface,
                     bool joined);
void call_back_igmp(const struct client *client, struct iface_name iface, bool enabled);

#endif

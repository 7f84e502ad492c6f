/* A packet's arrival: it is counted in its forwarding entry, which the first one creates. */
#ifndef RTM_MGM_PACKET_H
#define RTM_MGM_PACKET_H

#include "rtm/mgm/callbacks.h"

/* Fills in the flow and the length from the bytes. Refuses what is no multicast packet. */
enum status packet_parse(struct packet *packet);
/* Steps out for a first packet. STATUS_NOT_FOUND if its source has no reverse path. */
enum status packet_arrive(const struct packet *packet);

#endif

/*
 * The service for tunnel adapters, whose messages lib/wire/tunnel.h describes.
 *
 *     a driver   <--stream--> tunnels.c --> device.c --> a TUN link
 *         ^                       | starts                   ^
 *         '------- rings ------> pump.c, copier.c, offload.c-'
 *
 * A `struct adapter` is a link, and the streams that have it open. While one of those has a
 * session, the adapter has a pump, and its link has a carrier. The adapter goes when its creator's
 * stream closes, when its pump dies, or when somebody deletes the link. Closing the device is all
 * that this folder does then: the addresses, rows and name servers follow from the link's event.
 */
#ifndef RTM_RUN_TUNNEL_TUNNELS_H
#define RTM_RUN_TUNNEL_TUNNELS_H

#include "rtm-run/iface/iface.h"
#include "rtm-run/ipc/stream.h"

/* A run has only one such service. */
struct service *tunnels_open(struct ifaces *ifaces, const struct options *options);

#endif

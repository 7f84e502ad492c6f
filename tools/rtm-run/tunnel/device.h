/* A TUN or TAP link, which lasts for as long as some process has its device open. */
#ifndef RTM_RUN_TUNNEL_DEVICE_H
#define RTM_RUN_TUNNEL_DEVICE_H

#include "rtm-run/iface/iface.h"

struct device {
    int descriptor;
    uint32_t index;
    bool is_tap;
    struct link_name name;
};

/* Makes an own link of the run's, which is up and has no carrier. It is a TAP if the identity is of
 * Ethernet. Says why it fails. */
bool device_open(struct device *device, struct ifaces *ifaces, uint32_t serial,
                 const struct helper_link *identity, const struct control_source *program);
/* After these three, the list of links shows the change. */
void device_set_carrier(const struct device *device, struct ifaces *ifaces, bool has_carrier);
bool device_end_arp(const struct device *device, struct ifaces *ifaces);
void device_close(const struct device *device, struct ifaces *ifaces);

#endif

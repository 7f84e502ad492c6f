#include "rtm-run/tunnel/device.h"

#include <errno.h>
#include <fcntl.h>
#include <linux/if_tun.h>
#include <linux/rtnetlink.h>
#include <string.h>
#include <sys/ioctl.h>
#include <unistd.h>

#include "lib/wire/tunnel.h"

#define DEVICE_PATH "/dev/net/tun"

enum {
    TUN_MTU = 65535
};

static struct ifinfomsg *begin_request(const struct device *device, union netlink_buffer *request,
                                       uint16_t type)
{
    struct ifinfomsg *link = netlink_begin(&request->message, type, sizeof *link);

    link->ifi_index = (int)device->index;
    return link;
}

/* The kernel may put off the news of a carrier for a second, unless somebody asks for the link. */
static void read_events(const struct device *device, struct ifaces *ifaces)
{
    union netlink_buffer request;

    begin_request(device, &request, RTM_GETLINK);
    iface_request(ifaces, &request);
}

static bool make_link(struct device *device)
{
    struct ifreq request = {.ifr_flags = (short)((device->is_tap ? IFF_TAP : IFF_TUN) | IFF_NO_PI |
                                                 IFF_VNET_HDR | IFF_TUN_EXCL)};

    memcpy(request.ifr_name, device->name.chars, sizeof request.ifr_name);
    if (ioctl(device->descriptor, TUNSETIFF, &request) != 0 ||
        ioctl(device->descriptor, TUNSETOFFLOAD,
              device->is_tap ? 0 : TUN_F_CSUM | TUN_F_TSO4 | TUN_F_TSO6) != 0 ||
        ioctl(device->descriptor, TUNSETCARRIER, &(int){false}) != 0)
        return false;
    device->index = if_nametoindex(device->name.chars);
    return device->index != 0;
}

static bool bring_up(const struct device *device, struct ifaces *ifaces, const uint8_t *guid)
{
    union netlink_buffer request;
    struct ifinfomsg *link = begin_request(device, &request, RTM_SETLINK);

    link->ifi_flags = link->ifi_change = IFF_UP;
    if (device->is_tap) {
        uint8_t mac[TUNNEL_MAC_BYTES];

        tunnel_mac_of(guid, mac);
        mnl_attr_put(&request.message, IFLA_ADDRESS, sizeof mac, mac);
    }
    mnl_attr_put_u32(&request.message, IFLA_MTU, device->is_tap ? TUNNEL_TAP_MTU : TUN_MTU);
    errno = iface_request(ifaces, &request);
    return errno == 0;
}

bool device_open(struct device *device, struct ifaces *ifaces, uint32_t serial,
                 const struct helper_link *identity, const struct control_source *program)
{
    *device = (struct device){.descriptor = open(DEVICE_PATH, O_RDWR | O_NONBLOCK | O_CLOEXEC),
                              .is_tap = identity->type == HELPER_TYPE_ETHERNET,
                              .name = own_link_name(getpid(), serial)};
    if (device->descriptor < 0) {
        say("cannot make the adapter '%s', because " DEVICE_PATH " cannot be opened: %s",
            identity->alias, last_error());
        return false;
    }
    if (make_link(device) && iface_adopt(ifaces, device->index, serial, identity, program) &&
        bring_up(device, ifaces, identity->guid))
        return true;
    say("cannot make the link %s for the adapter '%s': %s", device->name.chars, identity->alias,
        last_error());
    close(device->descriptor);
    return false;
}

void device_set_carrier(const struct device *device, struct ifaces *ifaces, bool has_carrier)
{
    ioctl(device->descriptor, TUNSETCARRIER, &(int){has_carrier});
    read_events(device, ifaces);
}

bool device_end_arp(const struct device *device, struct ifaces *ifaces)
{
    union netlink_buffer request;
    struct ifinfomsg *link = begin_request(device, &request, RTM_SETLINK);

    link->ifi_flags = link->ifi_change = IFF_NOARP;
    return iface_request(ifaces, &request) == 0;
}

/* Closing would not be enough, since a pump that is dying may still have the device open. */
void device_close(const struct device *device, struct ifaces *ifaces)
{
    union netlink_buffer request;

    begin_request(device, &request, RTM_DELLINK);
    iface_request(ifaces, &request);
    close(device->descriptor);
}

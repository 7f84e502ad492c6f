#include "rtm-run/iface/iface.h"

#include <errno.h>
#include <linux/if_link.h>
#include <string.h>

#include "rtm-run/netlink/sysctl.h"

enum {
    LEAST_IPV4_MTU = 576,
    /* Others can flood the events, and a request must not wait for the end of that. */
    MAX_EVENT_READS = 64,
};

struct iface *iface_of(struct link *link)
{
    if (!link->iface)
        link->iface = allocate(sizeof *link->iface);
    return link->iface;
}

void iface_forget(struct link *link)
{
    if (link->iface)
        ARRAY_CLEAR(&link->iface->added);
    free(link->iface);
    link->iface = NULL;
}

/* Linux does not say who made an address, but only a DHCP client's has a lifetime as a rule. */
static bool has_leased_address(const struct link *link)
{
    for (uint32_t i = 0; i < link->address_count; i++) {
        const struct link_address *each = &link->addresses[i];

        if (each->own.family == FAMILY_IPV4 && each->valid_until != NEVER)
            return true;
    }
    return false;
}

struct helper_link iface_describe(const struct link *link)
{
    struct helper_link shown =
        link_of_machine(link->index, link->name, link->hardware_type, link->flags);

    if (is_own_link(link)) {
        const struct helper_link *identity = &link->iface->identity;

        shown.type = identity->type;
        shown.flags |= HELPER_LINK_OF_RUN | (identity->flags & HELPER_LINK_DHCP);
        memcpy(shown.guid, identity->guid, sizeof shown.guid);
        memcpy(shown.alias, identity->alias, sizeof shown.alias);
        memcpy(shown.description, identity->description, sizeof shown.description);
    } else if (has_leased_address(link)) {
        shown.flags |= HELPER_LINK_DHCP;
    }
    if (link_is_connected(link))
        shown.flags |= HELPER_LINK_CONNECTED;
    shown.mtu = link->mtu;
    shown.mac_length = shown.type == HELPER_TYPE_ETHERNET ? sizeof link->mac : 0;
    memcpy(shown.mac, link->mac, shown.mac_length);
    return shown;
}

static struct ifinfomsg *begin_request(union netlink_buffer *buffer, uint16_t type, uint32_t index)
{
    struct ifinfomsg *head = netlink_begin(&buffer->message, type, sizeof *head);

    head->ifi_index = (int32_t)index;
    return head;
}

void iface_count_traffic(struct ifaces *ifaces, const struct link *link, struct helper_link *into)
{
    union netlink_buffer buffer;
    struct rtnl_link_stats64 counts = {0};

    begin_request(&buffer, RTM_GETLINK, link->index);

    const struct nlattr *found =
        netlink_request(ifaces->socket, &buffer) == 0
            ? netlink_attribute(&buffer.message, sizeof(struct ifinfomsg), IFLA_STATS64)
            : NULL;

    if (found)
        memcpy(&counts, mnl_attr_get_payload(found),
               earlier(mnl_attr_get_payload_len(found), sizeof counts));
    if (is_own_link(link) && ifaces->count_drops) {
        ifaces->count_drops(ifaces);
        counts.tx_dropped += link->iface->drops_out;
    }
    into->in = (struct helper_traffic){counts.rx_bytes, counts.rx_packets, counts.rx_errors,
                                       counts.rx_dropped};
    into->out = (struct helper_traffic){counts.tx_bytes, counts.tx_packets, counts.tx_errors,
                                        counts.tx_dropped};
    into->multicast_in = counts.multicast;
}

struct link *iface_named(const struct ifaces *ifaces, const char *alias)
{
    const struct links *links = &ifaces->kernel->links;

    for (struct link *each = links->at; each < links->at + links->count; each++) {
        if (strcasecmp(is_own_link(each) ? each->iface->identity.alias : each->name, alias) == 0)
            return each;
    }
    return NULL;
}

void iface_read_events(const struct ifaces *ifaces)
{
    struct kernel *kernel = ifaces->kernel;
    uint32_t reads = 0;

    do
        events_update(&kernel->events);
    while (!kernel->events.is_current && ++reads < MAX_EVENT_READS);
    task_wake(&kernel->task);
}

int32_t iface_request(struct ifaces *ifaces, union netlink_buffer *request)
{
    const int32_t error = netlink_request(ifaces->socket, request);

    iface_read_events(ifaces);
    return error;
}

enum helper_status iface_refuse(const struct ifaces *ifaces, const struct link *link,
                                const char *deed, const char *reason)
{
    if (rate_limit_admit(&ifaces->kernel->rate_limit))
        say("a program may not %s %s: %s", deed, link->name, reason);
    return HELPER_NOT_ALLOWED;
}

static enum helper_status set_state(struct ifaces *ifaces, uint32_t index, bool is_up)
{
    union netlink_buffer buffer;
    struct ifinfomsg *head = begin_request(&buffer, RTM_NEWLINK, index);

    head->ifi_change = IFF_UP;
    head->ifi_flags = is_up ? IFF_UP : 0;

    const int32_t error = iface_request(ifaces, &buffer);
    const struct link *link = links_find(&ifaces->kernel->links, index);

    if (!link)
        return HELPER_NO_INTERFACE;
    return error == 0 ? HELPER_DONE
                      : iface_refuse(ifaces, link, is_up ? "enable" : "disable", strerror(error));
}

enum helper_status iface_set(struct ifaces *ifaces, struct link *link,
                             const struct helper_link *wanted)
{
    static const char not_ours[] = "it is the machine's link";
    const struct helper_link present = iface_describe(link);
    const uint8_t changed = present.flags ^ wanted->flags;
    const bool is_renamed = strcmp(present.alias, wanted->alias) != 0;
    const struct link *namesake = is_renamed ? iface_named(ifaces, wanted->alias) : NULL;

    if (!is_own_link(link)) {
        if (changed & HELPER_LINK_ENABLED)
            return iface_refuse(ifaces, link, link->up ? "disable" : "enable", not_ours);
        if (changed & HELPER_LINK_DHCP)
            return iface_refuse(ifaces, link, "turn DHCP on or off on", not_ours);
        return is_renamed ? iface_refuse(ifaces, link, "rename", not_ours) : HELPER_DONE;
    }
    if (wanted->alias[0] == '\0')
        return HELPER_REFUSED;
    if (namesake && namesake != link)
        return HELPER_EXISTS;
    if ((wanted->flags & HELPER_LINK_DHCP) && present.type != HELPER_TYPE_ETHERNET)
        return HELPER_UNSUPPORTED;

    const enum helper_status status =
        changed & HELPER_LINK_ENABLED ? set_state(ifaces, present.index, !link->up) : HELPER_DONE;

    if (status != HELPER_DONE)
        return status;
    link = links_find(&ifaces->kernel->links, present.index);
    memcpy(link->iface->identity.alias, wanted->alias, sizeof wanted->alias);
    link->iface->identity.flags = wanted->flags & HELPER_LINK_DHCP;
    if (is_renamed || (changed & HELPER_LINK_DHCP))
        links_announce(&ifaces->kernel->links, link);
    return HELPER_DONE;
}

enum helper_status iface_set_mtu(struct ifaces *ifaces, const struct link *link, enum family family,
                                 uint32_t mtu)
{
    const struct setting_key key = {SETTING_MTU, link->index};
    const uint32_t before = setting_read(key);

    if (mtu == before)
        return HELPER_DONE;
    if (mtu < (family == FAMILY_IPV4 ? (uint32_t)LEAST_IPV4_MTU : LEAST_IPV6_MTU) ||
        !setting_write(key, mtu))
        return HELPER_BAD_MTU;
    if (mtu < LEAST_IPV6_MTU && before >= LEAST_IPV6_MTU &&
        rate_limit_admit(&ifaces->kernel->rate_limit))
        say("%s has lost its IPv6, which Linux stops at an MTU below %d", link->name,
            LEAST_IPV6_MTU);
    return HELPER_DONE;
}

/* A dot would mean something to resolvconf. Linux's process ids have at most six such digits. */
struct link_name own_link_name(pid_t run, uint32_t serial)
{
    char whole[sizeof "rtmffffffff-ffffffff"];
    struct link_name name = {""};

    snprintf(whole, sizeof whole, "rtm%x-%x", (uint32_t)run, serial);
    memcpy(name.chars, whole, strnlen(whole, sizeof name.chars - 1));
    return name;
}

/* The link is entered before its event is read, so that nobody hears of it under Linux's name. */
struct link *iface_adopt(struct ifaces *ifaces, uint32_t index, uint32_t serial,
                         const struct helper_link *identity, const struct control_source *program)
{
    struct links *links = &ifaces->kernel->links;
    struct iface *iface = iface_of(links_expect(links, index));

    iface->serial = serial;
    iface->identity = *identity;
    iface->program = *program;
    /* As on Windows, an adapter keeps its addresses while it is disabled. */
    setting_write((struct setting_key){SETTING_IPV6_KEEPS_ADDRESSES, index}, 1);
    iface_read_events(ifaces);
    return links_find(links, index);
}

#include "rtm-run/netlink/kaddress.h"

#include <linux/ip.h>
#include <linux/rtnetlink.h>
#include <string.h>

#include "lib/base/array.h"
#include "rtm-run/netlink/kroute.h"
#include "rtm-run/netlink/sysctl.h"

static struct ifaddrmsg *begin(struct nlmsghdr *room, uint16_t type, uint32_t index,
                               const struct prefix *own, const struct prefix *subnet)
{
    struct ifaddrmsg *head = netlink_begin(room, type, sizeof *head);

    head->ifa_family = socket_family(own->family);
    head->ifa_index = index;
    mnl_attr_put(room, IFA_LOCAL, address_size(own->family), own->bytes);
    mnl_attr_put(room, IFA_ADDRESS, address_size(own->family), subnet->bytes);
    return head;
}

/* Linux has no flag for an address that is not to be a source. IPv6's deprecation comes close. */
void kaddress_put_add(struct nlmsghdr *room, const struct helper_address *address, uint8_t protocol,
                      bool replaces)
{
    const struct prefix *own = &address->address;
    struct ifaddrmsg *head = begin(room, RTM_NEWADDR, address->interface_index, own, own);
    const bool is_skipped = (address->flags & HELPER_SKIP_AS_SOURCE) != 0;
    const struct ifa_cacheinfo lifetimes = {.ifa_valid = address->valid_seconds,
                                            .ifa_prefered =
                                                is_skipped ? 0 : address->preferred_seconds};

    room->nlmsg_flags |= replaces ? NLM_F_REPLACE : NLM_F_CREATE | NLM_F_EXCL;
    head->ifa_prefixlen = address->subnet_length;
    if (own->family == FAMILY_IPV6)
        head->ifa_flags = IFA_F_NODAD;
    else if (is_loopback(own))
        head->ifa_scope = RT_SCOPE_HOST;
    if (own->family == FAMILY_IPV6)
        mnl_attr_put(room, IFA_CACHEINFO, sizeof lifetimes, &lifetimes);
    /* The subnet's row has Windows' metric, and so takes no subnet from the machine. */
    mnl_attr_put_u32(room, IFA_RT_PRIORITY, HELPER_DEFAULT_METRIC);
    mnl_attr_put_u8(room, IFA_PROTO, protocol);
}

void kaddress_put_key(struct nlmsghdr *room, uint16_t type, uint32_t index,
                      const struct link_address *address)
{
    struct ifaddrmsg *head = begin(room, type, index, &address->own, &address->subnet);

    head->ifa_prefixlen = type == RTM_DELADDR ? address->subnet.length : 0;
}

struct saved_routes {
    uint32_t index;
    struct bytes messages;
};

static void save_route(const struct nlmsghdr *message, void *context)
{
    struct saved_routes *saved = context;
    const struct rtmsg *head = mnl_nlmsg_get_payload(message);
    const struct nlattr *link = netlink_attribute(message, sizeof *head, RTA_OIF);

    if (link && mnl_attr_get_u32(link) == saved->index && head->rtm_protocol != RTPROT_KERNEL &&
        !netlink_attribute(message, sizeof *head, RTA_NH_ID))
        bytes_append(&saved->messages, message, NLMSG_ALIGN(message->nlmsg_len));
}

static void save_routes(struct saved_routes *saved)
{
    union netlink_buffer buffer;
    struct rtmsg *head = netlink_begin(&buffer.message, RTM_GETROUTE, sizeof *head);
    struct dump dump;

    head->rtm_family = AF_INET;
    mnl_attr_put_u32(&buffer.message, RTA_OIF, saved->index);
    dump_start(&dump, &buffer.message, true, save_route, saved);
    dump_finish(&dump);
}

/* The kernel refuses those that did depend on the address. */
static void restore_routes(struct mnl_socket *socket, const struct saved_routes *saved,
                           bool with_gateway)
{
    union netlink_buffer buffer;

    for (size_t at = 0; at < saved->messages.count;) {
        const struct nlmsghdr *message = (const struct nlmsghdr *)(saved->messages.at + at);

        at += NLMSG_ALIGN(message->nlmsg_len);
        if ((netlink_attribute(message, sizeof(struct rtmsg), RTA_GATEWAY) != NULL) != with_gateway)
            continue;
        memcpy(&buffer, message, message->nlmsg_len);

        struct rtmsg *head = mnl_nlmsg_get_payload(&buffer.message);

        buffer.message.nlmsg_flags = NLM_F_REQUEST | NLM_F_CREATE | NLM_F_APPEND;
        head->rtm_flags &= RTNH_F_ONLINK;
        netlink_request(socket, &buffer);
    }
}

static bool is_last_of_ipv4(const struct link *link, const struct link_address *address)
{
    for (uint32_t i = 0; i < link->address_count; i++) {
        if (link->addresses[i].own.family == FAMILY_IPV4 && &link->addresses[i] != address)
            return false;
    }
    return address->own.family == FAMILY_IPV4;
}

/* This goes by netlink, because a service's /proc/sys may be read-only. */
static int32_t set_promotion(struct mnl_socket *socket, uint32_t index, bool is_on)
{
    union netlink_buffer buffer;
    struct ifinfomsg *head = netlink_begin(&buffer.message, RTM_SETLINK, sizeof *head);
    struct nlattr *families = mnl_attr_nest_start(&buffer.message, IFLA_AF_SPEC);
    struct nlattr *ipv4 = mnl_attr_nest_start(&buffer.message, AF_INET);
    struct nlattr *settings = mnl_attr_nest_start(&buffer.message, IFLA_INET_CONF);

    head->ifi_index = (int32_t)index;
    mnl_attr_put_u32(&buffer.message, IPV4_DEVCONF_PROMOTE_SECONDARIES, is_on);
    mnl_attr_nest_end(&buffer.message, settings);
    mnl_attr_nest_end(&buffer.message, ipv4);
    mnl_attr_nest_end(&buffer.message, families);
    return netlink_request(socket, &buffer);
}

/* IPv6 leaves a subnet's route behind if the address had a lifetime. */
static void delete_subnet_route(struct mnl_socket *socket, const struct link *link,
                                const struct link_address *address)
{
    static const struct krt_params params = {
        .table = RT_TABLE_MAIN, .metric = HELPER_DEFAULT_METRIC, .protocol = RTPROT_KERNEL};
    const struct prefix subnet = without_host_bits(address->subnet);
    const struct nexthops path = {
        .type = ROUTE_UNICAST, .count = 1, .at = {{.interface_index = link->index}}};
    union netlink_buffer buffer;

    for (const struct link_address *each = link->addresses;
         each < link->addresses + link->address_count; each++) {
        if (each != address && each->brings_route && each->subnet.length == subnet.length &&
            prefix_covers(&subnet, &each->subnet))
            return;
    }
    kroute_put(&buffer.message, REQUEST_DELETE_PATH, &params, &subnet, &path);
    netlink_request(socket, &buffer);
}

int32_t kaddress_delete(struct mnl_socket *socket, const struct link *link,
                        const struct link_address *address)
{
    const bool is_last = is_last_of_ipv4(link, address);
    const bool must_promote =
        address->own.family == FAMILY_IPV4 && !is_last &&
        setting_read((struct setting_key){SETTING_IPV4_PROMOTES, link->index}) == 0;
    struct saved_routes saved = {.index = link->index};
    union netlink_buffer buffer;
    int32_t error = must_promote ? set_promotion(socket, link->index, true) : 0;

    if (error != 0)
        return error;
    if (is_last)
        save_routes(&saved);
    kaddress_put_key(&buffer.message, RTM_DELADDR, link->index, address);
    error = netlink_request(socket, &buffer);
    if (must_promote)
        set_promotion(socket, link->index, false);
    if (error == 0 && address->own.family == FAMILY_IPV6 && address->brings_route)
        delete_subnet_route(socket, link, address);
    /* A gateway is found through the routes without one. */
    if (error == 0) {
        restore_routes(socket, &saved, false);
        restore_routes(socket, &saved, true);
    }
    ARRAY_CLEAR(&saved.messages);
    return error;
}

#include "rtm-run/netlink/kaddress.h"

#include <linux/rtnetlink.h>
#include <string.h>

#include "lib/base/array.h"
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

/*
 * Linux has no flag for an address that is not to be a source. In IPv6 a deprecated one comes
 * close, and in IPv4 one of the link's scope, which no route through a gateway takes.
 */
void kaddress_put_add(struct nlmsghdr *room, const struct helper_address *address, uint8_t protocol,
                      bool replaces)
{
    const struct prefix *own = &address->address;
    struct ifaddrmsg *head = begin(room, RTM_NEWADDR, address->interface_index, own, own);
    const bool is_skipped = (address->flags & HELPER_SKIP_AS_SOURCE) != 0;
    const struct ifa_cacheinfo lifetimes = {
        .ifa_valid = address->valid_seconds,
        .ifa_prefered = is_skipped && own->family == FAMILY_IPV6 ? 0 : address->preferred_seconds};

    room->nlmsg_flags |= replaces ? NLM_F_REPLACE : NLM_F_CREATE | NLM_F_EXCL;
    head->ifa_prefixlen = address->subnet_length;
    if (own->family == FAMILY_IPV6)
        head->ifa_flags = IFA_F_NODAD;
    else if (is_loopback(own))
        head->ifa_scope = RT_SCOPE_HOST;
    else if (is_skipped)
        head->ifa_scope = RT_SCOPE_LINK;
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
static void restore_routes(struct mnl_socket *socket, const struct saved_routes *saved)
{
    union netlink_buffer buffer;
    struct rtmsg *head = mnl_nlmsg_get_payload(&buffer.message);

    for (size_t at = 0; at < saved->messages.count;) {
        const struct nlmsghdr *message = (const struct nlmsghdr *)(saved->messages.at + at);

        at += NLMSG_ALIGN(message->nlmsg_len);
        memcpy(&buffer, message, message->nlmsg_len);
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

int32_t kaddress_delete(struct mnl_socket *socket, const struct link *link,
                        const struct link_address *address)
{
    const struct setting_key promotion = {SETTING_IPV4_PROMOTES, link->index};
    const bool is_last = is_last_of_ipv4(link, address);
    const bool must_promote =
        address->own.family == FAMILY_IPV4 && !is_last && setting_read(promotion) == 0;
    struct saved_routes saved = {.index = link->index};
    union netlink_buffer buffer;

    if (is_last)
        save_routes(&saved);
    if (must_promote)
        setting_write(promotion, 1);
    kaddress_put_key(&buffer.message, RTM_DELADDR, link->index, address);

    const int32_t error = netlink_request(socket, &buffer);

    if (must_promote)
        setting_write(promotion, 0);
    if (error == 0)
        restore_routes(socket, &saved);
    ARRAY_CLEAR(&saved.messages);
    return error;
}

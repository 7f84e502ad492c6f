/* A sorted array of links, each with an array of addresses. */
#include "rtm-run/netlink/links.h"

#include <errno.h>
#include <linux/if.h>
#include <linux/netconf.h>
#include <linux/rtnetlink.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "rtm-run/netlink/sysctl.h"

enum {
    /* A change of a link or an address interrupts their dump, which is then made again. */
    MAX_DUMPS = 10,
};

/* The place of the first link whose index is not below this one. */
static uint32_t place_of(const struct links *links, uint32_t index)
{
    uint32_t low = 0;

    for (uint32_t high = links->count; low < high;) {
        const uint32_t middle = (low + high) / 2;

        if (links->at[middle].index < index)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

struct link *links_find(const struct links *links, uint32_t index)
{
    const uint32_t place = place_of(links, index);

    return place < links->count && links->at[place].index == index ? &links->at[place] : NULL;
}

static void tell_of_link(const struct links *links, struct link *link, enum helper_change change)
{
    if (links->observer)
        links->observer->link(links->observer, link, change);
}

static void tell_of_address(const struct links *links, const struct link *link,
                            const struct link_address *address, enum helper_change change)
{
    if (links->observer)
        links->observer->address(links->observer, link, address, change);
}

void links_announce(const struct links *links, struct link *link)
{
    tell_of_link(links, link, HELPER_ALTERED);
}

struct link *links_expect(struct links *links, uint32_t index)
{
    const uint32_t place = place_of(links, index);

    if (place < links->count && links->at[place].index == index)
        return &links->at[place];
    links->at = reallocate(links->at, links->count + 1, sizeof *links->at);
    memmove(links->at + place + 1, links->at + place, (links->count++ - place) * sizeof *links->at);
    links->at[place] = (struct link){.index = index, .mtu = LEAST_IPV6_MTU};
    return &links->at[place];
}

static void remove_link(struct links *links, struct link *link)
{
    while (link->address_count > 0)
        tell_of_address(links, link, &link->addresses[--link->address_count], HELPER_DELETED);
    tell_of_link(links, link, HELPER_DELETED);
    free(link->addresses);
    memmove(link, link + 1, (size_t)(links->at + --links->count - link) * sizeof *link);
}

bool link_has_family(const struct link *link, enum family family)
{
    for (uint32_t i = 0; i < link->address_count; i++) {
        if (link->addresses[i].own.family == family)
            return true;
    }
    return false;
}

bool link_lacks_ipv6(const struct link *link)
{
    return link_is_too_small_for_ipv6(link) ||
           (!link_has_family(link, FAMILY_IPV6) &&
            setting_read((struct setting_key){SETTING_IPV6_DISABLED, link->index}) != 0);
}

bool link_owns(const struct link *link, const struct prefix *address)
{
    for (uint32_t i = 0; i < link->address_count; i++) {
        if (prefix_equal(&link->addresses[i].own, address))
            return true;
    }
    return false;
}

bool link_has_on_subnet(const struct link *link, const struct prefix *address)
{
    for (uint32_t i = 0; i < link->address_count; i++) {
        if (prefix_covers(&link->addresses[i].subnet, address))
            return true;
    }
    return false;
}

const struct link *links_find_owner(const struct links *links, const struct prefix *address)
{
    for (uint32_t i = 0; i < links->count; i++) {
        if (link_owns(&links->at[i], address))
            return &links->at[i];
    }
    return NULL;
}

/* IPv6 also waits for a dormant link with a carrier, such as Wi-Fi before its authentication. */
static bool is_waiting(const struct link *link)
{
    return link->up && !(link->carrier && (link->flags & IFF_RUNNING));
}

/* True if that has changed. For IPv4, the setting of all links counts too. */
static bool note_deadness(struct link *link)
{
    const bool was_dead[] = {link->is_dead[FAMILY_IPV4], link->is_dead[FAMILY_IPV6]};

    link->is_dead[FAMILY_IPV4] =
        link->up && !link->carrier &&
        (setting_read((struct setting_key){SETTING_IPV4_NEEDS_CARRIER, link->index}) != 0 ||
         setting_read((struct setting_key){SETTING_IPV4_NEEDS_CARRIER, ALL_LINKS}) != 0);
    link->is_dead[FAMILY_IPV6] =
        is_waiting(link) &&
        setting_read((struct setting_key){SETTING_IPV6_NEEDS_CARRIER, link->index}) != 0;
    return memcmp(was_dead, link->is_dead, sizeof was_dead) != 0;
}

static struct link_change apply_link(struct links *links, const struct nlmsghdr *message)
{
    const struct ifinfomsg *head = mnl_nlmsg_get_payload(message);
    const bool exists = message->nlmsg_type == RTM_NEWLINK;
    struct link_change change = {.index = (uint32_t)head->ifi_index};
    struct link *known = links_find(links, change.index);

    /* A message with a family says that IPv6 has started on the link, or is about a bridge. */
    if (head->ifi_family != AF_UNSPEC) {
        change.changed[FAMILY_IPV6] = head->ifi_family == AF_INET6;
        if (known && change.changed[FAMILY_IPV6])
            tell_of_link(links, known, HELPER_ALTERED);
        return change;
    }

    struct link *link = links_expect(links, change.index);
    const struct link before = *link;
    const struct nlattr *name = netlink_attribute(message, sizeof *head, IFLA_IFNAME);
    const struct nlattr *mtu = netlink_attribute(message, sizeof *head, IFLA_MTU);
    const struct nlattr *mac = netlink_attribute(message, sizeof *head, IFLA_ADDRESS);

    if (name)
        snprintf(link->name, sizeof link->name, "%s", mnl_attr_get_str(name));
    if (mtu)
        link->mtu = mnl_attr_get_u32(mtu);
    if (mac && mnl_attr_get_payload_len(mac) == sizeof link->mac)
        memcpy(link->mac, mnl_attr_get_payload(mac), sizeof link->mac);
    link->hardware_type = head->ifi_type;
    link->flags = head->ifi_flags;
    link->is_announced = true;

    const bool is_small = link_is_too_small_for_ipv6(link);
    const bool was_small = link_is_too_small_for_ipv6(&before);

    link->up = exists && (head->ifi_flags & IFF_UP);
    link->carrier = (head->ifi_flags & (IFF_LOWER_UP | IFF_DORMANT)) == IFF_LOWER_UP;
    link->lost_its_ipv4 &= link->up;
    link->confirmed = true;
    change.dies_or_revives = note_deadness(link);
    change.went_down = before.up && !link->up;
    change.removes_objects = before.carrier && !link->carrier;
    change.lost[FAMILY_IPV4] = change.went_down;
    change.lost[FAMILY_IPV6] = change.went_down || (is_small && !was_small);
    change.changed[FAMILY_IPV4] =
        !before.is_announced || !exists || link->up != before.up || link->carrier != before.carrier;
    change.changed[FAMILY_IPV6] = change.changed[FAMILY_IPV4] || is_small != was_small ||
                                  is_waiting(link) != is_waiting(&before);
    if (!exists)
        remove_link(links, link);
    else if (change.changed[FAMILY_IPV4] || link->mtu != before.mtu ||
             strcmp(link->name, before.name) != 0 ||
             memcmp(link->mac, before.mac, sizeof link->mac) != 0)
        tell_of_link(links, link, before.is_announced ? HELPER_ALTERED : HELPER_ADDED);
    return change;
}

static void copy_address(struct prefix *address, const struct nlattr *attribute)
{
    if (attribute && mnl_attr_get_payload_len(attribute) == address_size(address->family))
        memcpy(address->bytes, mnl_attr_get_payload(attribute), address_size(address->family));
}

static struct link_address *find_address(const struct link *link, const struct link_address *sought)
{
    for (uint32_t i = 0; i < link->address_count; i++) {
        if (prefix_equal(&link->addresses[i].own, &sought->own) &&
            prefix_equal(&link->addresses[i].subnet, &sought->subnet))
            return &link->addresses[i];
    }
    return NULL;
}

/* True if the link has no other address of that family. */
static bool remove_address(const struct links *links, struct link *link,
                           struct link_address *address)
{
    const struct link_address gone = *address;
    const enum family family = gone.own.family;

    memmove(address, address + 1,
            (size_t)(link->addresses + --link->address_count - address) * sizeof *address);
    tell_of_address(links, link, &gone, HELPER_DELETED);
    if (link_has_family(link, family))
        return false;
    link->lost_its_ipv4 |= family == FAMILY_IPV4 && link->up;
    return true;
}

uint64_t end_of_lifetime(uint32_t seconds)
{
    return seconds == UINT32_MAX ? NEVER : now_ms() + seconds * UINT64_C(1000);
}

static void read_details(struct link_address *address, const struct nlmsghdr *message)
{
    const struct ifaddrmsg *head = mnl_nlmsg_get_payload(message);
    const struct nlattr *cached = netlink_attribute(message, sizeof *head, IFA_CACHEINFO);
    const struct nlattr *protocol = netlink_attribute(message, sizeof *head, IFA_PROTO);
    const struct nlattr *flags = netlink_attribute(message, sizeof *head, IFA_FLAGS);
    const struct ifa_cacheinfo *lifetimes = cached ? mnl_attr_get_payload(cached) : NULL;

    address->valid_until = lifetimes ? end_of_lifetime(lifetimes->ifa_valid) : NEVER;
    address->preferred_until = lifetimes ? end_of_lifetime(lifetimes->ifa_prefered) : NEVER;
    address->protocol = protocol ? mnl_attr_get_u8(protocol) : 0;
    address->brings_route = !flags || !(mnl_attr_get_u32(flags) & IFA_F_NOPREFIXROUTE);
    address->is_duplicate = (head->ifa_flags & IFA_F_DADFAILED) != 0;
}

static struct link_change apply_address(struct links *links, const struct nlmsghdr *message)
{
    const struct ifaddrmsg *head = mnl_nlmsg_get_payload(message);
    const uint8_t family = head->ifa_family == AF_INET ? FAMILY_IPV4 : FAMILY_IPV6;
    struct link_change change = {.index = head->ifa_index,
                                 .removes_address = message->nlmsg_type == RTM_DELADDR};
    struct link *link = links_find(links, change.index);
    struct link_address address = {.own = {family, full_length(family), {0}},
                                   .subnet = {family, head->ifa_prefixlen, {0}},
                                   .tentative = (head->ifa_flags & IFA_F_TENTATIVE) != 0,
                                   .confirmed = true};

    if (!link || (head->ifa_family != AF_INET && head->ifa_family != AF_INET6))
        return (struct link_change){0};
    /* IFA_ADDRESS is the peer's address if there is one, and IFA_LOCAL is then the link's own. */
    copy_address(&address.subnet, netlink_attribute(message, sizeof *head, IFA_ADDRESS));
    memcpy(address.own.bytes, address.subnet.bytes, sizeof address.own.bytes);
    copy_address(&address.own, netlink_attribute(message, sizeof *head, IFA_LOCAL));
    read_details(&address, message);

    struct link_address *known = find_address(link, &address);
    const bool is_news = change.removes_address || !known ||
                         known->tentative != address.tentative ||
                         known->is_duplicate != address.is_duplicate;

    if (change.removes_address) {
        change.lost[family] = known && remove_address(links, link, known);
    } else {
        const enum helper_change how = known ? HELPER_ALTERED : HELPER_ADDED;

        address.serial = known ? known->serial : ++links->last_address_serial;
        if (!known) {
            link->addresses = reallocate(link->addresses, link->address_count + 1, sizeof address);
            known = &link->addresses[link->address_count++];
        }
        *known = address;
        link->lost_its_ipv4 &= family != FAMILY_IPV4;
        if (is_news)
            tell_of_address(links, link, known, how);
    }
    if (is_news) {
        /* An IPv4 route may have an IPv6 gateway. */
        change.changed[FAMILY_IPV4] = true;
        change.changed[family] = true;
        change.address = address.own;
    }
    return change;
}

struct link_change links_apply(struct links *links, const struct nlmsghdr *message)
{
    const bool is_link = message->nlmsg_type == RTM_NEWLINK || message->nlmsg_type == RTM_DELLINK;
    const struct link_change change =
        is_link ? apply_link(links, message) : apply_address(links, message);
    struct link *link = change.changed[FAMILY_IPV6] ? links_find(links, change.index) : NULL;

    if (link)
        link->ipv6_is_off = link_lacks_ipv6(link);
    return change;
}

/* An event about all links has the index of none. For forwarding, each then gets one of its own. */
bool links_note_settings(struct links *links, const struct nlmsghdr *message)
{
    const size_t head_size = sizeof(struct netconfmsg);
    const struct nlattr *index = netlink_attribute(message, head_size, NETCONFA_IFINDEX);
    struct link *link = index ? links_find(links, mnl_attr_get_u32(index)) : NULL;
    const bool is_about_all = index && (int32_t)mnl_attr_get_u32(index) == NETCONFA_IFINDEX_ALL;
    bool dies_or_revives = false;

    if (link && netlink_attribute(message, head_size, NETCONFA_FORWARDING))
        tell_of_link(links, link, HELPER_ALTERED);
    if (!netlink_attribute(message, head_size, NETCONFA_IGNORE_ROUTES_WITH_LINKDOWN))
        return false;
    /* The setting may have changed again by now, or have been read for an earlier event. */
    for (uint32_t i = 0; i < links->count; i++) {
        struct link *each = &links->at[i];

        if (is_waiting(each) && (is_about_all || each == link)) {
            note_deadness(each);
            dies_or_revives = true;
        }
    }
    return dies_or_revives;
}

static void take_dumped(const struct nlmsghdr *message, void *links)
{
    links_apply(links, message);
}

static void load(struct links *links, uint16_t type, size_t head_size)
{
    union netlink_buffer buffer;
    struct dump dump;
    int32_t error = EINTR;

    netlink_begin(&buffer.message, type, head_size);
    for (uint32_t dumps = 0; error == EINTR && dumps < MAX_DUMPS; dumps++) {
        dump_start(&dump, &buffer.message, false, take_dumped, links);
        error = dump_finish(&dump);
    }
    if (error != 0 && error != EINTR)
        say("cannot read all of the kernel's links and addresses: %s", strerror(error));
}

static void forget_unconfirmed(struct links *links, struct link *link)
{
    for (uint32_t i = link->address_count; i-- > 0;) {
        if (!link->addresses[i].confirmed)
            remove_address(links, link, &link->addresses[i]);
    }
    if (!link->confirmed)
        remove_link(links, link);
}

void links_load(struct links *links)
{
    for (uint32_t i = 0; i < links->count; i++) {
        links->at[i].confirmed = false;
        for (uint32_t j = 0; j < links->at[i].address_count; j++)
            links->at[i].addresses[j].confirmed = false;
    }
    load(links, RTM_GETLINK, sizeof(struct ifinfomsg));
    load(links, RTM_GETADDR, sizeof(struct ifaddrmsg));
    for (uint32_t i = links->count; i-- > 0;)
        forget_unconfirmed(links, &links->at[i]);
}

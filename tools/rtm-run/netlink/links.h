/* The machine's links and their addresses, as the kernel's messages have told them. */
#ifndef RTM_RUN_NETLINK_LINKS_H
#define RTM_RUN_NETLINK_LINKS_H

#include <net/if.h>

#include "lib/wire/helper.h"
#include "rtm-run/netlink/netlink.h"

struct link_address {
    struct prefix own;
    struct prefix subnet;
    uint64_t valid_until; /* these two as now_ms counts, or NEVER */
    uint64_t preferred_until;
    uint32_t serial;  /* no other address has had it */
    uint8_t protocol; /* the mark of whoever added it, since Linux 5.18; or 0 */
    bool tentative;
    bool is_duplicate;
    bool brings_route; /* to its subnet */
    bool confirmed;    /* by the dump that is under way */
};

struct link {
    uint32_t index;
    char name[IF_NAMESIZE];
    uint16_t hardware_type; /* ARPHRD_ETHER and so on */
    uint8_t mac[6];
    uint32_t flags; /* IFF_UP and so on */
    bool up;
    bool carrier;
    uint32_t mtu;
    /* The kernel leaves next hops over such a link dead until it gets an address or restarts. */
    bool lost_its_ipv4;
    bool ipv6_is_off;
    bool is_dead[FAMILY_COUNT]; /* it has no carrier, and the kernel therefore ignores its routes */
    bool lacks_subnet_routes; /* a program has deleted one, so the kernel may not find a gateway */
    bool is_announced;        /* to the observer */
    bool confirmed;
    uint32_t address_count;
    struct link_address *addresses; /* oldest first */
    struct interface *interface;    /* the observer's; NULL until it sets one */
    struct iface *iface;            /* likewise; see iface/iface.h */
};

/* Whoever follows the links embeds this. It hears of each change once that is made, but of a link's
 * deletion just before. */
struct links_observer {
    void (*link)(struct links_observer *observer, struct link *link, enum helper_change change);
    void (*address)(struct links_observer *observer, const struct link *link,
                    const struct link_address *address, enum helper_change change);
};

enum {
    LEAST_IPV6_MTU = 1280
};

/* Empty when zeroed. */
struct links {
    uint32_t count;
    uint32_t last_address_serial;
    struct link *at;                 /* by index */
    struct links_observer *observer; /* or NULL */
};

/* What a message meant for the routes. */
struct link_change {
    uint32_t index;
    bool went_down;
    bool lost[FAMILY_COUNT]; /* the kernel may have dropped that family's next hops over the link */
    bool changed[FAMILY_COUNT]; /* those next hops may have become usable, or unusable */
    bool dies_or_revives;       /* see a link's `is_dead` */
    bool removes_address;
    bool removes_objects;  /* nexthop objects may have gone, and others' routes with them */
    struct prefix address; /* the one that came or went; of length 0 if none did */
};

/* Reads all links and addresses anew. */
void links_load(struct links *links);
/* Takes a message about a link or an address. */
struct link_change links_apply(struct links *links, const struct nlmsghdr *message);
/* Takes a message about forwarding and the like. True if routes may have died or revived. */
bool links_note_settings(struct links *links, const struct nlmsghdr *message);

/* Enters a link whose first message is still to come, if it is not there yet. */
struct link *links_expect(struct links *links, uint32_t index);
/* Tells the observer of a change that the kernel knows nothing of. */
void links_announce(const struct links *links, struct link *link);

/* These give NULL if there is none. The result lasts until the next change. */
struct link *links_find(const struct links *links, uint32_t index);
const struct link *links_find_owner(const struct links *links, const struct prefix *address);

/* The time at which a lifetime that begins now ends, as now_ms counts; or NEVER. */
uint64_t end_of_lifetime(uint32_t seconds);

bool link_has_family(const struct link *link, enum family family);
bool link_owns(const struct link *link, const struct prefix *address);
bool link_has_on_subnet(const struct link *link, const struct prefix *address);

static inline bool link_is_connected(const struct link *link)
{
    return link->up && link->carrier;
}

static inline bool link_is_too_small_for_ipv6(const struct link *link)
{
    return link->mtu < LEAST_IPV6_MTU;
}

/* Asks the kernel, which sends no event if it turns IPv6 off on a link without addresses. */
bool link_lacks_ipv6(const struct link *link);

#endif

/*
 * What iphlpapi.dll and rtm-run say to each other, after the greeting.
 *
 * The client keeps no copy of the table. Each message is one item, whose type is the frame's kind.
 * In a question, the frame's code is a verb. The answer is any number of items and then WIRE_END,
 * whose code is an enum helper_status. A change has been offered to the kernel by the time that its
 * answer is sent, and the next question must wait for that answer. The exception is that up to
 * HELPER_MOST_AHEAD questions that create or delete a route may be sent together. They are carried
 * out and answered in order, each as if it had come alone.
 *
 * rtm-run closes the connection on a question that breaks this format, so the client refuses bad
 * arguments itself. Fields that are not in use are zero.
 */
#ifndef LIB_WIRE_HELPER_H
#define LIB_WIRE_HELPER_H

#include "lib/wire/wire.h"

#undef interface /* COM makes it a keyword */

#define HELPER_UNSPECIFIED UINT32_MAX /* as a metric or a protocol */
#define HELPER_FOREVER UINT32_MAX     /* as a lifetime */
#define HELPER_MAX_METRIC (UINT32_MAX - 1)

enum {
    HELPER_UNSPECIFIED_LENGTH = 255,
    HELPER_DEFAULT_METRIC = 256,
    /* As in nldef.h. */
    HELPER_PROTOCOL_LOCAL = 2,
    HELPER_PROTOCOL_NETMGMT = 3,
    HELPER_STORED_BYTES = 124,
    HELPER_NAME_BYTES = 384, /* Windows' 127 characters in UTF-8, and a NUL */
    HELPER_MAX_SERVERS = 8,
    HELPER_MOST_AHEAD = 1024,
    /* As in ipifcons.h. */
    HELPER_TYPE_OTHER = 1,
    HELPER_TYPE_ETHERNET = 6,
    HELPER_TYPE_PPP = 23,
    HELPER_TYPE_LOOPBACK = 24,
    HELPER_TYPE_VIRTUAL = 53,
    /* As in nldef.h, where a prefix's origin and a suffix's have these in common. */
    HELPER_ORIGIN_MANUAL = 1,
    HELPER_ORIGIN_WELL_KNOWN = 2,
    HELPER_ORIGIN_DHCP = 3,
    HELPER_ORIGIN_AUTOMATIC = 4, /* from a router's advertisement; from the link's address */
    HELPER_ORIGIN_UNCHANGED = 16,
};

enum helper_route_flag {
    /* rtm-run only stores these three. */
    HELPER_AUTOCONFIGURE_ADDRESS = 0x1,
    HELPER_PUBLISH = 0x2,
    HELPER_IMMORTAL = 0x4,
    /* In an answer: the run's programs made the row, and may change it. */
    HELPER_OF_RUN = 0x8,
    /* In a question: the metric includes the interface's, as the old calls give it. */
    HELPER_COMPLETE_METRIC = 0x10,
    /* In an answer: no route of the kernel's main table stands behind the row (see table.h). */
    HELPER_IMPLIED = 0x20,
};

/*
 * A row. Its key is the prefix and the next hop, whose interface is never 0. In a question the
 * gateway is of the prefix's family, and the interface's own address counts as none. In an answer,
 * a kernel's IPv4 route may have an IPv6 gateway.
 */
struct helper_route {
    struct prefix prefix;
    uint8_t site_prefix_length;
    uint8_t flags; /* enum helper_route_flag */
    struct nexthop nexthop;
    uint32_t metric; /* the route's part */
    uint32_t protocol;
    uint32_t valid_seconds; /* 0 also lasts for ever */
    uint32_t preferred_seconds;
    /* These are in answers only. */
    uint32_t interface_metric;
    uint32_t age_seconds;    /* 0 for the kernel's */
    uint8_t link_address[4]; /* for an IPv4 route: the interface's first address, if it has one */
};

/* One family of one link. The key is the family and the index. */
struct helper_interface {
    uint8_t family;
    uint8_t connected; /* in answers only */
    uint8_t forwarding;
    uint8_t automatic_metric; /* the metric is then 0 */
    uint32_t index;
    uint32_t metric;
    uint32_t mtu; /* in a question, 0 leaves it as it is */
    uint8_t ignores_default_routes;
    uint8_t unused[3];
    uint8_t stored[HELPER_STORED_BYTES]; /* the client's other settings; zero until they are set */
    /* In answers only. It makes a rename a change, which listeners hear of. */
    char linux_name[16];
};

enum helper_address_flag {
    HELPER_SKIP_AS_SOURCE = 0x1,
    /* These are in answers only. */
    HELPER_DEPRECATED = 0x2,
    HELPER_DUPLICATE = 0x4,
    HELPER_ADDRESS_OF_RUN = 0x8,
};

/* The key is the address and the interface. */
struct helper_address {
    struct prefix address;
    uint8_t subnet_length;
    uint8_t tentative; /* in answers only */
    uint32_t interface_index;
    uint8_t flags; /* enum helper_address_flag */
    uint8_t prefix_origin;
    uint8_t suffix_origin;
    uint8_t unused;
    uint32_t valid_seconds; /* 0 also lasts for ever */
    uint32_t preferred_seconds;
    uint32_t context; /* in answers only: a number that no other address of the run has had */
};

enum helper_link_flag {
    HELPER_LINK_ENABLED = 0x1,
    HELPER_LINK_DHCP = 0x2,
    /* These are in answers only. */
    HELPER_LINK_CONNECTED = 0x4,
    HELPER_LINK_MULTICAST = 0x8,
    HELPER_LINK_OF_RUN = 0x10,
};

/* A frame's body is aligned to only four bytes. */
typedef uint64_t helper_count __attribute__((aligned(4)));

struct helper_traffic {
    helper_count bytes;
    helper_count packets;
    helper_count errors;
    helper_count drops;
};

/* A link as Windows knows it. The key is the index. Texts end with a NUL, and are meant as UTF-8.
 */
struct helper_link {
    uint32_t index;
    uint16_t type;
    uint8_t flags; /* enum helper_link_flag */
    uint8_t mac_length;
    uint8_t mac[8];
    uint8_t guid[16]; /* as a GUID lies in memory */
    uint32_t mtu;
    uint32_t metrics[FAMILY_COUNT];
    /* These three are only in the answer to HELPER_COUNT_TRAFFIC. */
    struct helper_traffic in;
    struct helper_traffic out;
    helper_count multicast_in; /* of the packets of `in` */
    char linux_name[16];
    char alias[HELPER_NAME_BYTES];
    char description[HELPER_NAME_BYTES];
};

enum helper_name_service {
    HELPER_DNS,
    HELPER_WINS, /* for IPv4 only, and only stored */
};

/* A link's name servers. The key is the family, the service and the index. */
struct helper_servers {
    uint8_t family;
    uint8_t service; /* enum helper_name_service */
    uint8_t count;
    uint8_t unused;
    uint32_t index;
    struct prefix at[HELPER_MAX_SERVERS]; /* unicast addresses of the family */
    char domain[256];                     /* a domain name, or empty */
    char search[512];                     /* domain names, with one space between two */
    uint8_t stored[24];                   /* the client's other settings; zero until they are set */
};

/* The key is the address and the interface. */
struct helper_neighbour {
    struct prefix address;
    uint8_t is_router;
    uint8_t mac_length;
    uint32_t interface_index;
    uint32_t state; /* one of Linux's NUD_ bits, or 0 */
    uint8_t mac[32];
};

/* Which items a question is about. */
struct helper_selection {
    uint8_t family; /* may be FAMILY_ANY */
    uint8_t unused[3];
    uint32_t index; /* of a link, or 0 for all */
};

struct helper_lookup {
    struct prefix destination;
    struct prefix source;     /* confines the search to its interface; may be none */
    uint32_t interface_index; /* likewise; 0 for none */
};

struct helper_best {
    struct helper_route route;
    struct prefix source; /* none if the interface has no address of the family */
    uint8_t unused[2];
};

enum helper_kind {
    HELPER_NOTHING = WIRE_FIRST_KIND,
    HELPER_ROUTE,
    HELPER_BEST,
    HELPER_INTERFACE,
    HELPER_ADDRESS,
    HELPER_LOOKUP,
    HELPER_PREFIX,
    HELPER_TOPICS,
    HELPER_SELECTION,
    HELPER_LINK,
    HELPER_SERVERS,
    HELPER_NEIGHBOUR,
    HELPER_KIND_COUNT,
};

/* In a frame, only as many bytes are there as helper_item_size gives for the kind. */
union helper_item {
    struct helper_servers servers; /* the largest, so that {0} clears all */
    struct helper_interface interface;
    struct helper_route route;
    struct helper_best best;
    struct helper_address address;
    struct helper_lookup lookup;
    struct helper_neighbour neighbour;
    struct helper_selection selection;
    struct prefix prefix; /* its family may be FAMILY_ANY */
    uint8_t family;       /* all of the above begin with theirs */
    uint32_t topics;      /* a helper_topic for each kind of item whose changes are wanted */
    uint32_t lost;
    struct helper_link link;
};

struct helper_message {
    struct frame frame;
    union helper_item item;
};

/* A question that may be sent ahead, at its size on the wire. */
struct helper_route_question {
    struct frame frame;
    struct helper_route route;
};

enum helper_verb {
    /*
     * These four take a route, and the last two read only its key. Create puts the defaults in
     * place of what is unspecified, and of protocol 0. Set leaves that as it is. Get answers with
     * the route.
     */
    HELPER_CREATE_ROUTE = 1,
    HELPER_SET_ROUTE,
    HELPER_DELETE_ROUTE,
    HELPER_GET_ROUTE,
    /* Takes a prefix, for its family. Answers with routes, those of IPv4 first. */
    HELPER_LIST_ROUTES,
    /* Takes a prefix. Answers with the routes to just that one, at a cost that no other adds to. */
    HELPER_LIST_PREFIX,
    /* Takes a lookup. Answers with a HELPER_BEST. */
    HELPER_FIND_BEST,
    /* These two take an interface, the first only its key, and answer with the interface. */
    HELPER_GET_INTERFACE,
    HELPER_SET_INTERFACE,
    /* Takes a prefix, for its family. Answers with interfaces. */
    HELPER_LIST_INTERFACES,
    /* IPv4 forwarding is on while any connection holds it. Holding it twice is holding it once. */
    HELPER_HOLD_FORWARDING,
    HELPER_RELEASE_FORWARDING,
    /*
     * Takes topics, in place of any earlier ones. Each change that follows the answer comes as an
     * item whose code is an enum helper_change. The connection takes no other verb from then on.
     */
    HELPER_LISTEN,
    /* Takes an interface, for its family and `forwarding`, and sets that for all links. */
    HELPER_SET_FORWARDING,
    /*
     * These five take a selection, and answer with its items, by link. An unknown link is
     * HELPER_NO_INTERFACE. The second is the first with the links' counters, which cost more. Only
     * the servers that have been set are listed.
     */
    HELPER_LIST_LINKS,
    HELPER_COUNT_TRAFFIC,
    HELPER_LIST_ADDRESSES,
    HELPER_LIST_SERVERS,
    HELPER_LIST_NEIGHBOURS,
    /* Takes a link, for its index, its alias, and the flags that are not only for answers. */
    HELPER_SET_LINK,
    /*
     * These three take an address, and the last reads only its key. A missing one is HELPER_NO_ROW.
     * Create answers with the address. An origin that is unchanged is manual in Create.
     */
    HELPER_CREATE_ADDRESS,
    HELPER_SET_ADDRESS,
    HELPER_DELETE_ADDRESS,
    /* Takes servers, in place of those of that key. */
    HELPER_SET_SERVERS,
    /* Takes a neighbour's key, and has the kernel ask the network. It does not wait for a reply. */
    HELPER_SOLICIT_NEIGHBOUR,
    /* These three take a selection. The last two are for the address that a TAP's driver offers. */
    HELPER_FLUSH_NEIGHBOURS,
    HELPER_RELEASE_LEASE,
    HELPER_RENEW_LEASE,
    HELPER_VERB_COUNT,
};

enum helper_change {
    HELPER_NO_CHANGE, /* the item belongs to an answer */
    HELPER_ADDED,
    HELPER_ALTERED,
    HELPER_DELETED,
};

enum helper_status {
    HELPER_DONE,
    HELPER_NO_INTERFACE,
    HELPER_NO_FAMILY, /* the kernel, or the link, has no IPv6 */
    HELPER_NO_SOURCE, /* no interface has the address, or not the one that was named */
    HELPER_NO_ROW,
    HELPER_NO_ROUTE, /* to the destination */
    HELPER_EXISTS,
    HELPER_METRIC_TOO_LOW, /* a complete one is below the interface's */
    HELPER_BAD_MTU,
    HELPER_NOT_OF_RUN,  /* the row or the address is somebody else's */
    HELPER_NOT_ALLOWED, /* rtm-run has said why */
    HELPER_TOO_MANY,
    HELPER_UNREADABLE,  /* the kernel failed to list all of its routes */
    HELPER_REFUSED,     /* the kernel does not take such a route or address; rtm-run has said why */
    HELPER_UNSUPPORTED, /* on such a link */
    HELPER_PENDING,     /* is never sent: within rtm-run, the status comes later */
};

uint16_t helper_item_size(enum helper_kind kind);
/* FAMILY_ANY for a kind that has none. */
enum family helper_item_family(enum helper_kind kind, const union helper_item *item);
/* The item is zeroed, for the caller to fill in. */
struct helper_message helper_question(enum helper_verb verb, enum helper_kind kind);
/* Gives what is wrong with a question, an answer or a change, or NULL. The code is not checked. */
const char *helper_check(const struct frame *frame);

/* Whether the text is domain names with one space between two, or is empty. */
bool helper_are_domains(const char *text);

static inline uint32_t helper_topic(enum helper_kind kind)
{
    return UINT32_C(1) << kind;
}

static inline uint32_t helper_complete_metric(uint32_t route_part, uint32_t interface_part)
{
    const uint64_t sum = (uint64_t)route_part + interface_part;

    return sum < HELPER_MAX_METRIC ? (uint32_t)sum : HELPER_MAX_METRIC;
}

static inline uint32_t row_complete_metric(const struct helper_route *row)
{
    return helper_complete_metric(row->metric, row->interface_metric);
}

#endif

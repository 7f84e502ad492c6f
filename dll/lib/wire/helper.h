/*
 * What iphlpapi.dll and rtm-run say to each other, after the greeting.
 *
 * The client keeps no copy of the table. Each message is one item, whose type is the frame's kind.
 * In a question, the frame's code is a verb. The answer is any number of items and then WIRE_END,
 * whose code is an enum helper_status. A change has been offered to the kernel by the time that its
 * answer is sent, and the next question must wait for that answer.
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
};

struct helper_address {
    struct prefix address;
    uint8_t subnet_length;
    uint8_t tentative;
    uint32_t interface_index;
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
    HELPER_KIND_COUNT,
};

/* In a frame, only as many bytes are there as helper_item_size gives for the kind. */
union helper_item {
    struct helper_interface interface; /* the largest, so that {0} clears all */
    struct helper_route route;
    struct helper_best best;
    struct helper_address address;
    struct helper_lookup lookup;
    struct prefix prefix; /* its family may be FAMILY_ANY */
    uint8_t family;       /* all of the above begin with theirs */
    uint32_t topics;      /* a helper_topic for each kind of item whose changes are wanted */
    uint32_t lost;
};

struct helper_message {
    struct frame frame;
    union helper_item item;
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
    HELPER_NOT_OF_RUN,  /* the row is somebody else's */
    HELPER_NOT_ALLOWED, /* rtm-run has said why */
    HELPER_TOO_MANY,
    HELPER_UNREADABLE, /* the kernel failed to list all of its routes */
    HELPER_REFUSED,    /* the kernel does not take such a route; rtm-run has said why */
};

uint16_t helper_item_size(enum helper_kind kind);
/* FAMILY_ANY for a kind that has none. */
enum family helper_item_family(enum helper_kind kind, const union helper_item *item);
/* The item is zeroed, for the caller to fill in. */
struct helper_message helper_question(enum helper_verb verb, enum helper_kind kind);
/* Gives what is wrong with a question, an answer or a change, or NULL. The code is not checked. */
const char *helper_check(const struct frame *frame);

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

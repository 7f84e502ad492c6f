/*
 * What iphlpapi.dll and rtm-run say to each other. A client gets its two FIFOs by the handshake of
 * message.h. Its greeting is a MIRROR_HELLO with HELPER_GREETING for an address, and all else zero.
 *
 * The client keeps no copy of the table. It sends one helper_question at a time, in one piece. The
 * answer is any number of records and then HELPER_END. A change has been offered to the kernel by
 * the time that its answer is sent. rtm-run closes both FIFOs on a question that breaks this
 * format, so the client refuses bad arguments itself. Fields that are not in use are zero.
 */
#ifndef LIB_WIRE_HELPER_H
#define LIB_WIRE_HELPER_H

#include "lib/wire/message.h"

/* The last word changes with the format. */
#define HELPER_GREETING "rtm helper 1"

#define HELPER_UNSPECIFIED UINT32_MAX /* as a metric or a protocol */
#define HELPER_FOREVER UINT32_MAX     /* as a lifetime */
#define HELPER_MAX_METRIC (UINT32_MAX - 1)

enum {
    HELPER_UNSPECIFIED_LENGTH = 255,
    HELPER_DEFAULT_METRIC = 256,
    /* As in nldef.h. */
    HELPER_PROTOCOL_LOCAL = 2,
    HELPER_PROTOCOL_NETMGMT = 3,
    HELPER_STORED_BYTES = 128,
};

/* An address has its family's full length. A size of 0 stands for none, or for both families. */
struct helper_prefix {
    uint8_t address_size;
    uint8_t length;
    uint8_t address[MIRROR_ADDRESS_BYTES]; /* zero past the length */
};

enum helper_route_flag {
    /* rtm-run only stores these three. */
    HELPER_AUTOCONFIGURE_ADDRESS = 0x1,
    HELPER_PUBLISH = 0x2,
    HELPER_IMMORTAL = 0x4,
    /* In an answer: the run's programs made it, and may change it. */
    HELPER_OF_RUN = 0x8,
    /* In a question: the metric includes the interface's, as the old calls give it. */
    HELPER_COMPLETE_METRIC = 0x10,
};

/*
 * A row. Its key is the prefix and the path, whose interface is never 0. In a question the gateway
 * is of the prefix's family and is not all zero, or else its size is 0. The interface's own address
 * counts as none. In an answer, a kernel's IPv4 route may have an IPv6 gateway.
 */
struct helper_route {
    struct helper_prefix prefix;
    uint8_t site_prefix_length;
    uint8_t flags; /* enum helper_route_flag */
    struct mirror_path path;
    uint32_t metric; /* the route's part */
    uint32_t protocol;
    uint32_t valid_seconds; /* 0 also lasts for ever */
    uint32_t preferred_seconds;
    /* These are in answers only. */
    uint32_t interface_metric;
    uint32_t age_seconds;    /* 0 for the kernel's */
    uint8_t link_address[4]; /* for an IPv4 route: the interface's first address, if it has one */
};

/* One family of one link. The key is the first two fields. */
struct helper_interface {
    uint32_t index;
    uint8_t address_size;
    uint8_t connected; /* in answers only */
    uint8_t forwarding;
    uint8_t automatic_metric; /* the metric is then 0 */
    uint32_t metric;
    uint32_t mtu;                        /* in a question, 0 leaves it as it is */
    uint8_t stored[HELPER_STORED_BYTES]; /* the client's other settings; zero until they are set */
};

struct helper_address {
    struct helper_prefix address;
    uint8_t subnet_length;
    uint8_t tentative;
    uint32_t interface_index;
};

struct helper_lookup {
    struct helper_prefix destination;
    struct helper_prefix source; /* confines the search to its interface; of size 0 for none */
    uint32_t interface_index;    /* likewise; 0 for none */
};

struct helper_best {
    struct helper_route route;
    struct helper_prefix source; /* of size 0 if the interface has no such address */
    uint8_t unused[2];
};

enum helper_topic {
    HELPER_ROUTES = 0x1,
    HELPER_INTERFACES = 0x2,
    HELPER_ADDRESSES = 0x4,
};

enum helper_verb {
    /*
     * These four take `route`, and the last two read only its key. Create puts the defaults in
     * place of what is unspecified, and of protocol 0. Set leaves that as it is. Get answers with
     * a HELPER_ROUTE.
     */
    HELPER_CREATE_ROUTE = 1,
    HELPER_SET_ROUTE,
    HELPER_DELETE_ROUTE,
    HELPER_GET_ROUTE,
    /* Takes the size of `prefix`. Answers with HELPER_ROUTE records, those of IPv4 first. */
    HELPER_LIST_ROUTES,
    /* Takes `prefix`. Answers with the rows of just that one, at a cost that no other adds to. */
    HELPER_LIST_PREFIX,
    /* Takes `lookup`. Answers with a HELPER_BEST. */
    HELPER_FIND_BEST,
    /* These two take `interface`, the first only its key, and answer with a HELPER_INTERFACE. */
    HELPER_GET_INTERFACE,
    HELPER_SET_INTERFACE,
    /* Takes the size of `prefix`. Answers with HELPER_INTERFACE records. */
    HELPER_LIST_INTERFACES,
    /* IPv4 forwarding is on while any connection holds it. Holding it twice is holding it once. */
    HELPER_HOLD_FORWARDING,
    HELPER_RELEASE_FORWARDING,
    /*
     * Takes `topics`, in place of any earlier ones. Each change that follows the answer comes as a
     * record of one item, with a `change`. The connection takes no other verb from then on.
     */
    HELPER_LISTEN,
};

struct helper_question {
    uint32_t verb; /* enum helper_verb */
    union {
        struct helper_interface interface; /* the largest, so that {0} clears all */
        struct helper_route route;
        struct helper_prefix prefix;
        struct helper_lookup lookup;
        uint32_t topics; /* enum helper_topic */
    };
};

enum helper_kind {
    HELPER_END = 1, /* has no items; its count is an enum helper_status */
    HELPER_ROUTE,
    HELPER_BEST,
    HELPER_INTERFACE,
    HELPER_ADDRESS,
    HELPER_LOST, /* has no items; a listener read too slowly, and so many changes were left out */
};

enum helper_change {
    HELPER_NO_CHANGE, /* the record belongs to an answer */
    HELPER_ADDED,
    HELPER_ALTERED,
    HELPER_DELETED,
};

/* That many structures of its kind follow. */
struct helper_record {
    uint16_t kind;   /* enum helper_kind */
    uint16_t change; /* enum helper_change */
    uint32_t count;
};

enum helper_status {
    HELPER_DONE,
    HELPER_NO_INTERFACE,
    HELPER_NO_FAMILY, /* the kernel has no IPv6 */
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
};

static inline uint32_t helper_complete_metric(uint32_t route_part, uint32_t interface_part)
{
    const uint64_t sum = (uint64_t)route_part + interface_part;

    return sum < HELPER_MAX_METRIC ? (uint32_t)sum : HELPER_MAX_METRIC;
}

#endif

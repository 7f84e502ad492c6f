/*
 * What rtmctl and rtm-run say to each other, over the socket of wire.h. A run that was killed
 * leaves a socket that refuses to connect.
 *
 * After its greeting, rtmctl sends one request. rtm-run answers with records, each a frame whose
 * body is the structure of its kind, and ends with WIRE_END. Texts end with a NUL, and may hold any
 * other bytes.
 */
#ifndef LIB_WIRE_CONTROL_H
#define LIB_WIRE_CONTROL_H

#include "lib/wire/helper.h"

enum {
    CONTROL_NAME_BYTES = 64,
    CONTROL_LINK_BYTES = 16,
    CONTROL_REASON_BYTES = 96,
};

enum control_command {
    /* CONTROL_RUN, and then each CONTROL_TABLE, CONTROL_LINK and CONTROL_ADDRESS. */
    CONTROL_STATUS = 1,
    /*
     * A CONTROL_ROUTE for each route within the prefix, or for all if its family is FAMILY_ANY. The
     * routes to one prefix come together: up to 256 of the processes', best first, and then as
     * many of the kernel's. Prefixes come in no order. One that changes meanwhile may come again.
     */
    CONTROL_SHOW,
    /*
     * For an address, which is a prefix of full length: CONTROL_VERDICT, and then a CONTROL_ROUTE
     * for each route that covers it, longest prefix first. A route of the kernel's own that carries
     * the address is among those even if the run does not import.
     */
    CONTROL_WHY,
    /* CONTROL_RUN, and then CONTROL_CHANGE and WIRE_LOST until the run ends. */
    CONTROL_MONITOR,
};

enum control_kind {
    CONTROL_REQUEST = WIRE_FIRST_KIND,
    CONTROL_RUN,
    CONTROL_TABLE,
    CONTROL_ROUTE,
    CONTROL_VERDICT,
    CONTROL_CHANGE,
    CONTROL_LINK,
    CONTROL_ADDRESS,
};

struct control_request {
    struct frame frame; /* its code is an enum control_command */
    struct prefix prefix;
    uint8_t unused[2];
};

enum control_run_flag {
    CONTROL_RUN_ALL = 0x1,
    CONTROL_RUN_IMPORT = 0x2,
    CONTROL_RUN_KEEP = 0x4,
    CONTROL_RUN_DRY = 0x8,
    CONTROL_RUN_STOPPING = 0x10,
};

struct control_run {
    char version[CONTROL_LINK_BYTES];
    uint32_t pid;
    uint32_t flags; /* enum control_run_flag */
    uint32_t seconds_up;
    uint32_t keep_seconds;
    /* Where its routes go in the kernel. A dry run has protocol 0. */
    uint32_t table;
    uint32_t metric;
    uint32_t protocol;
    /* Prefixes. */
    uint32_t installed;
    uint32_t refused;
    uint32_t pending;       /* that are still to be changed or checked in the kernel */
    uint32_t lag_ms;        /* for how long some have been pending without a break */
    uint32_t kernel_routes; /* that are imported */
};

enum control_origin {
    CONTROL_FROM_PROCESS = 1,
    CONTROL_FROM_ENDED_PROCESS, /* held for the time of --keep */
    CONTROL_FROM_EARLIER_RUN,   /* likewise; it has no name, pid, protocol or rank */
    CONTROL_FROM_KERNEL,        /* someone else's; it has no name or pid */
    CONTROL_FROM_IP_HELPER,     /* the rows of all processes; it has no name or pid */
};

struct control_source {
    uint32_t origin;               /* enum control_origin */
    uint32_t pid;                  /* Linux's, or 0 if it could not be found */
    char name[CONTROL_NAME_BYTES]; /* the program's file; empty if it could not be found */
};

/* A process has a table for each family that it uses. */
struct control_table {
    struct control_source source;
    uint32_t routes;
    uint32_t routes_ignored;  /* because it had the most that a table may have */
    uint32_t seconds_left;    /* until routes that are only held go */
    uint32_t imports_behind;  /* 1 if it has yet to be sent some imported routes */
    uint32_t other_namespace; /* 1 if its network namespace is not rtm-run's */
};

/* A link that the run has made, with its counters. */
struct control_link {
    struct helper_link link;
    struct control_source program;
};

/* An address that the run has added. */
struct control_address {
    struct helper_address address;
    char link[CONTROL_LINK_BYTES];
};

enum control_state {
    CONTROL_INSTALLED = 1, /* in a dry run: it would be */
    CONTROL_PENDING,       /* it is the best, and on its way to the kernel */
    CONTROL_BEATEN,        /* `winner` has a better route to this prefix; `reason` says how */
    CONTROL_REFUSED,       /* it is the best, but not in the kernel, for `reason` */
    CONTROL_FOREIGN,       /* the kernel has it from someone else */
    CONTROL_OVERRULED,     /* it is installed, but packets go another way, for `reason` */
};

struct control_nexthop {
    struct nexthop nexthop;
    char link[CONTROL_LINK_BYTES]; /* the interface's name; empty if there is none */
    uint32_t left_out;             /* 1 if the route is installed without this next hop */
};

/* A frame ends with the route's last next hop. */
struct control_route {
    struct prefix prefix;
    uint8_t type;  /* enum route_type */
    uint8_t state; /* enum control_state */
    struct control_source source;
    struct control_source winner;
    /* RTMv2's numbers. The kernel's own routes have those with which they are imported. */
    uint32_t protocol;
    uint32_t preference;
    uint32_t metric;
    /* Linux's numbers, for a route that is installed or foreign. */
    uint32_t kernel_table;
    uint32_t kernel_protocol;
    uint32_t kernel_metric;
    uint32_t carries; /* under CONTROL_WHY: 1 for the route that the kernel chooses */
    char reason[CONTROL_REASON_BYTES];
    uint32_t nexthop_count;
    struct control_nexthop nexthops[MAX_NEXTHOPS];
};

/* What the kernel does with a packet that this machine sends to the address. */
enum control_fate {
    CONTROL_FORWARDED = 1,
    CONTROL_LOCAL,   /* the address is the machine's own, or a broadcast or multicast one */
    CONTROL_DROPPED, /* by a route or rule; if it is not known which, no route `carries` */
    CONTROL_NO_ROUTE,
};

struct control_verdict {
    uint32_t fate;    /* enum control_fate */
    uint32_t dry_run; /* 1 if the run's routes are not really in the kernel */
};

enum control_event {
    CONTROL_OFFERED = 1, /* a source added or changed the route */
    CONTROL_WITHDRAWN,   /* or took it away, or died; the route's state is then 0 */
    CONTROL_SETTLED,     /* the kernel took or refused it, as its state says */
    CONTROL_REMOVED,     /* the run's route left the kernel; only the prefix is set */
};

struct control_change {
    uint64_t utc_us; /* since 1970 */
    uint32_t event;  /* enum control_event */
    struct control_route route;
};

/* A record as rtmctl holds it. What lies past the last next hop of a route is zero. */
struct control_record {
    uint8_t kind; /* enum control_kind, WIRE_END or WIRE_LOST */
    union {
        struct control_run run;
        struct control_table table;
        struct control_route route;
        struct control_verdict verdict;
        struct control_change change;
        struct control_link link;
        struct control_address address;
        uint32_t lost;
    };
};

struct control_reader {
    enum control_command command; /* that is being answered */
    bool has_begun;
};

/* These give what is wrong with the frame, or NULL. The second also checks the records' order. */
const char *control_check_request(const struct frame *frame);
const char *control_read(struct control_reader *reader, const struct frame *frame,
                         struct control_record *record);

static inline size_t control_route_size(const struct control_route *route)
{
    return offsetof(struct control_route, nexthops) +
           route->nexthop_count * sizeof *route->nexthops;
}

#endif

/* What rtm-run knows of one prefix: who offers a route to it, and what the kernel has. */
#ifndef RTM_RUN_RIB_DEST_H
#define RTM_RUN_RIB_DEST_H

#include <sys/queue.h>

#include "rtm-run/rib/nexthops.h"

/* Why packets go another way than a prefix's best row says. */
struct overruling {
    enum overruling_cause {
        NOT_OVERRULED,
        OVERRULED_BY_RULE,    /* the number is the policy rule's priority */
        OVERRULED_BY_TABLE,   /* of --table, which is the number */
        OVERRULED_BY_METRIC,  /* of --metric, which is the number */
        OVERRULED_BY_HOST,    /* the machine's route to the host has the least metric */
        OVERRULED_BY_REFUSAL, /* of the halves; the number is the errno */
    } cause;
    uint32_t number;
};

/* The part of a row of IP Helper that ranks it, beside its metric. */
struct row_rank {
    uint64_t serial; /* a later row has a higher one */
    enum row_state {
        ROW_CONNECTED,
        ROW_WITHOUT_CARRIER,
        ROW_LINK_DOWN, /* a row of this state or the next *waits*, and carries no packets */
        ROW_REFUSED,
    } state;
    struct overruling overruling;
};

/* A route to one prefix. A table has at most one; the kernel and IP Helper may have several. */
struct route {
    struct route *next;
    struct dest *dest;
    struct source *source;
    struct nexthops *nexthops;
    TAILQ_ENTRY(route) in_source;
    uint32_t generation; /* the source's, when it last named this route */
    uint32_t metric;
    union {
        struct { /* a process's route, in the numbers of RTMv2 */
            uint32_t protocol;
            uint32_t preference;
        };
        struct { /* a foreign one */
            uint32_t kernel_table;
            uint8_t kernel_protocol;
            int8_t router_preference;
            bool connected : 1;
            bool is_multipath : 1;  /* though only one next hop may be alive */
            bool may_have_twin : 1; /* another route may differ only in what we do not read */
        };
        struct row_rank *row; /* of IP Helper; the metric is then the complete one */
    };
};

enum queue {
    QUEUE_NONE,
    QUEUE_CHANGES, /* the kernel is to get what a program has just done */
    QUEUE_REPAIRS, /* other work for the kernel: it can come by the million, and goes second */
    QUEUE_EMPTY,   /* the dest is empty, but some table has yet to read that */
    QUEUE_COUNT,
};

/* How far the kernel's route may be from `installed`. A later value overrides an earlier one. */
enum doubt {
    DOUBT_NONE,
    DOUBT_UNSEEN,   /* a scan did not show the route */
    DOUBT_LOST,     /* the kernel may have lost the route, or a part of it */
    DOUBT_WRONG,    /* the kernel's route has to be replaced */
    DOUBT_CONFLICT, /* someone else has a route with this prefix and metric */
};

enum {
    NO_SOURCE_YET = UINT16_MAX - 1,
    SEVERAL_SOURCES = UINT16_MAX,
};

struct dest {
    struct dest *next_in_bucket;
    struct prefix prefix;
    uint16_t sole_source;  /* the number of the only source that ever had a route here */
    uint32_t round;        /* of its group, when the dest was last reconciled */
    struct route *routes;  /* the rows and the tables' routes, best first */
    struct route *foreign; /* the kernel's routes that are not ours, in its order */
    struct nexthops *installed;
    struct nexthop_group *group;
    TAILQ_ENTRY(dest) in_queue;
    TAILQ_ENTRY(dest) in_journal;
    TAILQ_ENTRY(dest) in_group;
    uint64_t sequence; /* its place in the journal */
    uint8_t queue;     /* enum queue */
    /* The rest is the route's state in the kernel, whose transitions are in krt/kernel.h. */
    uint8_t doubt;            /* enum doubt */
    uint8_t scan;             /* the number of the scan in which the route was last seen or sent */
    uint8_t nexthops_tried;   /* how many were tried one by one; 0 while all are sent together */
    uint8_t nexthops_refused; /* a bit for each of those that the kernel refused */
    uint8_t reason;           /* for the last refusal, as an index of the kernel's `reasons` */
    bool refused : 1;         /* the route is not sent again until something changes */
    bool is_ailing : 1;       /* some table's route is not sound; see krt/detour.h */
    bool reported : 1;        /* the user has been told of a refusal */
};

TAILQ_HEAD(dest_list, dest);

static inline bool row_waits(const struct row_rank *row)
{
    return row->state >= ROW_LINK_DOWN;
}

static inline void dest_doubt(struct dest *dest, enum doubt doubt)
{
    if (doubt > dest->doubt)
        dest->doubt = (uint8_t)doubt;
}

#endif

/*
 * What a table of rtm.dll and rtm-run say to each other, after the greeting.
 *
 * Upwards, a table sends the best of its own routes to each prefix. When `up` closes, they go.
 * Downwards, a run says which links are down, so that the table can send a route that works. A run
 * that imports also sends everybody else's routes, starting with a resync. When `down` closes, the
 * run has ended, or has dropped this table.
 */
#ifndef LIB_WIRE_MIRROR_H
#define LIB_WIRE_MIRROR_H

#include "lib/wire/wire.h"

enum {
    /* The most routes to one prefix that are sent down. */
    MIRROR_MAX_ROUTES = 64,
    /* The source of the kernel's routes. Every other number stands for one table of one process. */
    MIRROR_SOURCE_KERNEL = 0,
    MIRROR_MAX_EDGES = WIRE_MAX_BODY / sizeof(uint32_t),
};

/* Only the first and the last have a body. */
enum mirror_kind {
    MIRROR_ROUTE = WIRE_FIRST_KIND,
    /*
     * A prefix that is not mentioned between these two has no route any more. Downwards, a resync
     * may begin again before it has ended.
     */
    MIRROR_RESYNC_BEGIN,
    MIRROR_RESYNC_END,
    /* Up only: the table ends in order, so its routes are not those of a process that died. */
    MIRROR_GOODBYE,
    MIRROR_LINKS, /* down only */
};

/* Whose route it is, and how good, in the numbers of RTMv2. */
struct mirror_rank {
    uint32_t protocol;
    uint32_t preference;
    uint32_t metric;
};

/*
 * The frame's code is an enum route_type. ROUTE_NONE withdraws the prefix, and has no rank. Only a
 * unicast route has next hops, and the frame ends with the last of them.
 *
 * A route says all that there is to say about its prefix: downwards, together with those that
 * `following` counts.
 */
struct mirror_route {
    struct frame frame;
    struct prefix prefix;
    uint8_t nexthop_count;
    uint8_t following; /* down only: how many more routes to this prefix come next */
    uint32_t source;   /* down only */
    struct mirror_rank rank;
    struct nexthop nexthops[MAX_NEXTHOPS];
};

/*
 * The interfaces that cannot carry the table's family, as ranges of indexes. The edges ascend, and
 * begin and end a range in turn. The frame ends with the last. When zeroed, every interface works.
 */
struct mirror_links {
    struct frame frame;
    uint32_t edges[MIRROR_MAX_EDGES];
};

static inline uint32_t mirror_edge_count(const struct mirror_links *links)
{
    return links->frame.size / (uint32_t)sizeof *links->edges;
}

bool mirror_link_works(const struct mirror_links *links, uint32_t index);

/* Fills in the frame, once the next hops are counted. */
static inline void mirror_route_finish(struct mirror_route *route, enum route_type type)
{
    const size_t bytes =
        offsetof(struct mirror_route, nexthops) + route->nexthop_count * sizeof *route->nexthops;

    route->frame =
        (struct frame){MIRROR_ROUTE, (uint8_t)type, (uint16_t)(bytes - sizeof route->frame)};
}

/* NULL for a frame of another kind. The frame must have passed the check. */
static inline const struct mirror_route *mirror_route_in(const struct frame *frame)
{
    return frame->kind == MIRROR_ROUTE ? (const struct mirror_route *)frame : NULL;
}

/* One direction of one connection. The reader sets the first two fields, and zeroes the rest. */
struct mirror_checker {
    enum family family;
    bool downwards;
    bool resyncing;
    bool said_goodbye;
    uint8_t following;    /* routes that are still due */
    struct prefix prefix; /* to which they lead */
};

/* Gives what is wrong with the next frame, or NULL. */
const char *mirror_check(struct mirror_checker *checker, const struct frame *frame);

#endif

#include "lib/wire/mirror.h"

static bool has_good_rank(const struct mirror_route *route, bool downwards)
{
    const struct mirror_rank *rank = &route->rank;

    if (route->frame.code == ROUTE_NONE && (rank->protocol | rank->preference | rank->metric) != 0)
        return false;
    if (route->frame.code == ROUTE_NONE || !downwards)
        return route->source == 0 && route->following == 0;
    return route->source <= UINT16_MAX && route->following < MIRROR_MAX_ROUTES;
}

static const char *check_route(struct mirror_checker *checker, const struct mirror_route *route)
{
    const size_t least = offsetof(struct mirror_route, nexthops);
    const size_t bytes = frame_bytes(&route->frame);

    if (bytes < least || route->frame.code > ROUTE_UNREACHABLE)
        return "a bad route";
    if (route->nexthop_count > MAX_NEXTHOPS ||
        bytes != least + route->nexthop_count * sizeof *route->nexthops ||
        (route->nexthop_count > 0) != (route->frame.code == ROUTE_UNICAST))
        return "a bad number of next hops";
    if (route->prefix.family != checker->family || !prefix_is_valid(&route->prefix))
        return "a bad prefix";
    if (!has_good_rank(route, checker->downwards))
        return "a bad rank";
    for (uint32_t i = 0; i < route->nexthop_count; i++) {
        if (!nexthop_is_valid(&route->nexthops[i]))
            return "a bad gateway";
    }
    if (checker->following > 0 &&
        (route->frame.code == ROUTE_NONE || route->following + 1 != checker->following ||
         !prefix_equal(&route->prefix, &checker->prefix)))
        return "a broken group of routes";
    checker->following = route->following;
    checker->prefix = route->prefix;
    return NULL;
}

static const char *check_links(const struct frame *frame)
{
    const uint32_t *edges = frame_body(frame);

    for (size_t i = 0; i < frame->size / sizeof *edges; i++) {
        if (edges[i] <= (i > 0 ? edges[i - 1] : 0))
            return "a bad list of links";
    }
    return NULL;
}

bool mirror_link_works(const struct mirror_links *links, uint32_t index)
{
    uint32_t low = 0;

    for (uint32_t high = mirror_edge_count(links); low < high;) {
        const uint32_t middle = (low + high) / 2;

        if (links->edges[middle] <= index)
            low = middle + 1;
        else
            high = middle;
    }
    return low % 2 == 0;
}

const char *mirror_check(struct mirror_checker *checker, const struct frame *frame)
{
    if (checker->said_goodbye)
        return "a message after its goodbye";
    if (frame->kind == MIRROR_ROUTE)
        return check_route(checker, mirror_route_in(frame));
    if (checker->following > 0)
        return "a broken group of routes";
    if (frame->kind == MIRROR_LINKS && checker->downwards)
        return check_links(frame);
    if (frame->size != 0 || frame->code != 0 || frame->kind < MIRROR_RESYNC_BEGIN ||
        frame->kind > (checker->downwards ? MIRROR_RESYNC_END : MIRROR_GOODBYE))
        return "an unknown kind of message";
    if (frame->kind == MIRROR_RESYNC_END && !checker->resyncing)
        return "the end of a resync that never began";
    if (frame->kind == MIRROR_RESYNC_BEGIN && checker->resyncing && !checker->downwards)
        return "the start of a resync within another";
    checker->resyncing = frame->kind == MIRROR_RESYNC_BEGIN;
    checker->said_goodbye = frame->kind == MIRROR_GOODBYE;
    return NULL;
}

/*
 * What an RTMv1 route has beyond a core route: one cache line, in pages of the layer's own, at the
 * place that the route's id gives. So the core's routes are no larger for it, nothing is freed
 * with a route, and a walk can fetch the details without following a link.
 */
#ifndef RTM_V1_DETAILS_H
#define RTM_V1_DETAILS_H

#include <rtm.h>

#include "core/table/route.h"

struct v1_details {
    FILETIME time_stamp;
    PROTOCOL_SPECIFIC_DATA protocol_data;
    DWORD flags;
    union {
        struct {
            DWORD next_hop_mask;
            DWORD type;
            DWORD policy;
            DWORD next_hop_as;
            DWORD metrics[5];
        } ip;
        struct {
            /* These are the network's, and are kept with its inner route, even a deleted one. */
            object_id best; /* 0 if that route has just been deleted */
            uint32_t last_serial;
        } ipx;
    };
};

/* Empty when zeroed. */
struct v1_detail_store {
    struct v1_details **chunks; /* by the number of the route's chunk */
    struct v1_details *spare_chunk;
};

/* Sees to it that the next v1_details_create succeeds. False if memory ran out. */
bool v1_details_reserve(struct v1_detail_store *store);
/* Zeroed details for a new route. */
struct v1_details *v1_details_create(struct v1_detail_store *store, const struct route *route);
void v1_details_clear(struct v1_detail_store *store);

static inline struct v1_details *v1_details_at(const struct v1_detail_store *store, object_id route)
{
    struct v1_details *chunk = store && store->chunks ? store->chunks[id_chunk(route)] : NULL;

    return chunk ? &chunk[id_slot(route)] : NULL;
}

/* For a route that never had details, this is NULL or another's. The store may be NULL. */
static inline struct v1_details *v1_details_of(const struct v1_detail_store *store,
                                               const struct route *route)
{
    return v1_details_at(store, route_id(route));
}

#endif

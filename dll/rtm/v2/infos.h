/* Callers' RTM_..._INFO structures: filling them, with a reference for each handle, and back. */
#ifndef RTM_V2_INFOS_H
#define RTM_V2_INFOS_H

#include "rtm/call/call.h"

/* The same memory under the core's name for it; layout.c holds the two layouts together. */
static inline struct route_record *as_route_record(RTM_ROUTE_INFO *info)
{
    return (struct route_record *)(void *)info;
}

static inline RTM_ROUTE_INFO *as_route_info(struct route_record *record)
{
    return (RTM_ROUTE_INFO *)(void *)record;
}

static inline struct hop_record *as_hop_record(RTM_NEXTHOP_INFO *info)
{
    return (struct hop_record *)(void *)info;
}

static inline RTM_NEXTHOP_INFO *as_hop_info(struct hop_record *record)
{
    return (RTM_NEXTHOP_INFO *)(void *)record;
}

/* Each adds a reference, and gives the handle that stands for it. */
HANDLE hand_out_entity(struct entity *entity);
HANDLE hand_out_dest(struct dest *dest);
HANDLE hand_out_route(struct route *route);
HANDLE hand_out_hop(struct hop *hop);

struct route_selector selector_for(const struct entity *caller, ULONG protocol);

void write_entity_info(const struct table *table, const struct entity *entity,
                       RTM_ENTITY_INFO *info);
/* Writes one ViewInfo for each real view in the filter, and returns the end of the record. */
RTM_DEST_INFO *write_dest_info(const struct table *table, struct dest *dest,
                               struct route_selector selector, view_set filter,
                               RTM_DEST_INFO *info);
void write_route_info(const struct route *route, RTM_ROUTE_INFO *info);
void write_hop_info(const struct hop *hop, RTM_NEXTHOP_INFO *info);

/* These carry on past a bad handle, and fail the call at the end. */
void release_dest_infos(struct call *call, UINT count, const RTM_DEST_INFO *infos);
void release_route_info(struct call *call, RTM_ROUTE_INFO *info);
void release_hop_info(struct call *call, const RTM_NEXTHOP_INFO *info);

#endif

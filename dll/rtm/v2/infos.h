/*
 * Callers' RTM_..._INFO structures: writing them, with a reference for each handle, and checking
 * and reading those that callers filled in.
 */
#ifndef RTM_V2_INFOS_H
#define RTM_V2_INFOS_H

#include "rtm/v2/checks.h"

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

struct route_selector selector_for(RTM_ENTITY_HANDLE caller, ULONG protocol);

void write_entity_info(const struct table *table, const struct entity *entity,
                       RTM_ENTITY_INFO *info);
static inline void write_change_flags(RTM_ROUTE_CHANGE_FLAGS *flags, bool created, bool best)
{
    if (flags)
        *flags = (created ? RTM_ROUTE_CHANGE_NEW : 0U) | (best ? RTM_ROUTE_CHANGE_BEST : 0U);
}

void write_route_info(const struct route *route, RTM_ROUTE_INFO *info);
void write_hop_info(const struct hop *hop, RTM_NEXTHOP_INFO *info);

/* Where a hop stands in a route's record, if not at an index of its list. */
enum {
    PLACE_NEIGHBOUR = ROUTE_MAX_HOPS,
    PLACE_NONE,
};

/* In all these, `name` is what the record's members follow in a cause, such as "RouteInfo->". */
DEBUG_COLD const char *hop_member(const char *name, uint32_t place);
void call_check_hop_count(struct call *call, const char *name, uint32_t count);
/*
 * A route is read in two steps, since a bad handle is reported before other faults of the call and
 * a bad value after them. The first gives the second the place of a hop that is not the caller's.
 */
uint32_t read_route_handles(struct call *call, const char *name, const struct route_record *record,
                            struct route_value *value);
void read_route_values(struct call *call, const char *name, const struct route_record *record,
                       uint32_t foreign, struct route_value *value);
void read_hop_value(struct call *call, const char *name, const struct hop_record *record,
                    struct hop_value *value);
/* Copies into the filter those members of the criteria that its tests need, and reads no others. */
void read_criteria(struct call *call, const char *name, const struct route_record *criteria,
                   struct route_filter *filter);

#endif

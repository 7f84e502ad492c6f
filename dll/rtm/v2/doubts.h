/*
 * Doubts are about calls that pass every check, but are hardly meant as they were made. They change
 * no result: the debug channel only warns of them. Those that are not inline are called only while
 * it is on.
 */
#ifndef RTM_V2_DOUBTS_H
#define RTM_V2_DOUBTS_H

#include "rtm/v2/checks.h"

static inline void doubt_views(RTM_VIEW_SET views)
{
    DOUBT(!views_are_known(views), UNKNOWN_VIEW, debug_views_phrase(views));
}

static inline void doubt_lifetime(ULONG time_to_live)
{
    DOUBT(time_to_live == 0, "TimeToLive is 0, so the route expires at once: INFINITE keeps it");
}

static inline void doubt_flags(const char *name, DWORD flags, DWORD heeded,
                               const struct debug_type *type)
{
    DOUBT(flags & ~heeded, "%s has %s, which this call ignores", name,
          debug_flags(flags & ~heeded, type->names).chars);
}

/* Of an address that has passed its check, or NULL. */
DEBUG_COLD void doubt_address(const char *name, const RTM_NET_ADDRESS *address, bool is_prefix);
DEBUG_COLD void doubt_search(const struct table *table, const RTM_NET_ADDRESS *address,
                             RTM_VIEW_SET views, bool exact);
DEBUG_COLD void doubt_route(const struct table *table, const char *name,
                            const struct route_record *record);
/* `dest` and `flags` may be NULL. */
DEBUG_COLD void doubt_stale_flags(const struct table *table, const struct entity *caller,
                                  const struct dest *dest, object_id neighbour,
                                  const RTM_ROUTE_CHANGE_FLAGS *flags);
/* `named` is the hop that the in/out handle names, and like `route` may be NULL. */
DEBUG_COLD void doubt_added_hop(const struct table *table, const struct hop *named,
                                RTM_NEXTHOP_INFO *info);
DEBUG_COLD void doubt_unlocked_edits(const struct table *table, const struct route *route);

/* Whether the client wrote to the record that it has a pointer to. */
DEBUG_COLD bool route_is_edited(const struct route *route);
DEBUG_COLD bool hop_has_identity(const struct hop *hop, const struct hop_record *record);

#endif

/*
 * The kernel's routes that are not ours, once somebody wants them. The tables that import get those
 * of our table, and the connected ones of the main table. IP Helper needs all of the main table.
 *
 * The kernel drops IPv4 routes with their link, and sends no event for them. So the routes over
 * each link are a source of their own, which is emptied when the link is lost. What cannot be
 * worked out from events in this way takes a scan.
 */
#ifndef RTM_RUN_KRT_FOREIGN_H
#define RTM_RUN_KRT_FOREIGN_H

#include "rtm-run/netlink/kroute.h"
#include "rtm-run/netlink/links.h"
#include "rtm-run/rib/source.h"

struct foreign_family {
    LIST_HEAD(foreign_sources, source) sources; /* the one used last comes first */
    uint32_t generation;
    bool has_multipath;         /* or nexthop objects, whose next hops go as silently */
    bool has_preferred_sources; /* other than the connected routes' own */
};

struct foreign {
    struct rib *rib;
    uint32_t table;
    bool imports;
    bool follows_main;
    struct foreign_family families[FAMILY_COUNT];
};

/* These three are false if the event leaves the kernel's routes in doubt, so that a scan is due. */
bool foreign_add(struct foreign *foreign, const struct kroute *kroute, uint16_t netlink_flags);
bool foreign_delete(struct foreign *foreign, const struct kroute *kroute);
bool foreign_note_link(struct foreign *foreign, enum family family,
                       const struct link_change *change);

/* Gives the generation that routes get from now on. */
uint32_t foreign_advance(struct foreign *foreign, enum family family);
/* Drops the routes that have not been named since that generation began. */
void foreign_drop_before(struct foreign *foreign, enum family family, uint32_t generation);

/* Of those that are imported. */
uint32_t foreign_count(const struct foreign *foreign);

/* Fills in all that a foreign route says of its route but the set of next hops. */
void foreign_describe(const struct kroute *kroute, struct route *route);

#endif

/*
 * Foreign routes are the kernel's routes that are not ours. The RIB has them only once somebody
 * wants them. The tables that import get those of the run's table, and the connected ones of the
 * main table. IP Helper needs all of the main table, and the tables of policy.h.
 *
 * The kernel drops IPv4 routes with their link, and sends no event for them. So the routes over
 * each link are a source of their own, which is emptied when the link is lost. What cannot be
 * worked out from events in this way takes a scan.
 */
#ifndef RTM_RUN_KRT_FOREIGN_H
#define RTM_RUN_KRT_FOREIGN_H

#include "lib/base/array.h"
#include "rtm-run/netlink/kroute.h"
#include "rtm-run/netlink/links.h"
#include "rtm-run/rib/source.h"

enum {
    SCAN_STRIKES = 3,
    FILTER_WORDS = 1024,
};

/* A set of prefixes with a bit for each hash, so it may seem to hold more than it was given. */
struct prefix_filter {
    bool has_any;
    uint32_t words[FILTER_WORDS];
};

struct foreign_family {
    LIST_HEAD(foreign_sources, source) sources; /* the one used last comes first */
    uint32_t generation;                        /* each scan begins one */
    uint32_t scanned[SCAN_STRIKES]; /* the generations of the last whole dumps, latest first */
    uint32_t before_main;           /* the last generation that began without the main table */
    uint32_t settled;               /* every route of this generation or later has been seen */
    struct {
        ARRAY_OF(uint32_t);
    } tables;                   /* that policy rules lead to */
    bool has_multipath;         /* or nexthop objects: both lose next hops without an event */
    bool has_preferred_sources; /* other than the connected routes' own */
    /* Where the kernel may have dead routes, which are not listed. */
    struct prefix_filter hidden;
    struct prefix_filter hidden_lately; /* as seen since the last undisturbed dump */
};

struct foreign {
    struct rib *rib;
    const struct links *links;
    bool imports;
    bool follows_main;
    struct foreign_family families[FAMILY_COUNT];
};

/* These three are false if the event leaves the kernel's routes in doubt, so that a scan is due. */
bool foreign_add(struct foreign *foreign, const struct kroute *kroute, uint16_t netlink_flags);
bool foreign_delete(struct foreign *foreign, const struct kroute *kroute);
bool foreign_note_link(struct foreign *foreign, enum family family,
                       const struct link_change *change);

/* Drops the routes that a whole dump lacked or, if it was disturbed, that SCAN_STRIKES have. */
void foreign_drop_unseen(struct foreign *foreign, enum family family, bool disturbed);

/* Keeps all of that table's routes from now on, its throw routes too. False if it did so already.
 */
bool foreign_follow_table(struct foreign *foreign, enum family family, uint32_t table);

uint32_t foreign_count_imported(const struct foreign *foreign);
/* Copies into a foreign route all that it keeps of the kernel's, except the next hops. */
void foreign_describe(const struct kroute *kroute, struct route *route);

/* Whether the kernel may have paths that die or revive, with no event to say so. */
static inline bool foreign_has_silent_paths(const struct foreign *foreign, enum family family)
{
    return foreign->families[family].has_multipath || foreign->families[family].hidden.has_any;
}

static inline bool foreign_is_followed(const struct foreign *foreign)
{
    return foreign->imports || foreign->follows_main;
}

#endif

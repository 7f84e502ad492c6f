/*
 * The table as IP Helper shows it: a row for each next hop of the kernel's main table, and the
 * run's own rows in place of their copies there.
 */
#ifndef RTM_RUN_IPHELPER_VIEW_H
#define RTM_RUN_IPHELPER_VIEW_H

#include "lib/wire/helper.h"
#include "rtm-run/krt/kernel.h"

/* A route that a program made through IP Helper. */
struct row {
    struct row_rank rank;
    struct route *route;
    struct interface *interface;
    TAILQ_ENTRY(row) in_family;
    LIST_ENTRY(row) on_interface;
    LIST_ENTRY(row) in_mortal; /* if it has a finite lifetime */
    uint64_t changed_at;
    struct helper_route given; /* without the fields that only answers have */
    /* The row was deleted while the run was stopping under --keep. Only the kernel still has it. */
    bool withdrawn;
};

/* What IP Helper keeps for one link. */
struct interface {
    LIST_HEAD(row_list, row) rows;
    struct interface_family {
        bool has_metric;
        uint32_t metric; /* 0 unless it has one */
        uint8_t stored[HELPER_STORED_BYTES];
    } families[FAMILY_COUNT];
};

/* The route must be a row's. */
static inline struct row *row_of(const struct route *route)
{
    return OWNER_OF(route->row, struct row, rank);
}

/* A row of the table. Both pointers are NULL for a route that a table of rtm.dll has installed. */
struct shown_row {
    struct helper_route route;
    struct row *row;
    struct route *foreign;
};

/* Visits the rows of one prefix. The RIB must not change meanwhile. */
struct view {
    struct shown_row shown; /* the row that view_next has found */
    const struct kernel *kernel;
    const struct dest *dest;
    struct route *foreign; /* the routes that are still to come, in their order */
    const struct nexthops *installed;
    const struct route *own;
    uint32_t place; /* of the next hop that is to come */
};

void view_open(struct view *view, const struct kernel *kernel, const struct prefix *prefix);
/* Finds hidden rows too, and a key as often as the kernel has it. False at the end. */
bool view_next(struct view *view);
/* The row of that key: the run's, or else the kernel's best one that is not hidden. */
bool view_find(const struct kernel *kernel, const struct helper_route *key,
               struct shown_row *found);

/* Whether next hops that the run has installed show as rows of the kernel. They may be NULL. */
bool view_shows_installed(const struct kernel *kernel, const struct dest *dest,
                          const struct nexthops *nexthops);

/* Makes a row of one next hop of a kernel's route. False if the next hop has no interface. */
bool view_describe_nexthop(const struct links *links, const struct prefix *prefix,
                           const struct nexthop *nexthop, uint32_t metric, uint8_t protocol,
                           struct helper_route *route);
struct helper_route view_describe_row(const struct links *links, const struct row *row);

/* The form that a next hop has in a key, where the link's own address counts as no gateway. */
struct nexthop view_nexthop(const struct link *link, const struct nexthop *nexthop);

/* lookup.c: the best row of IP Helper's table for a destination, and the source address that goes
 * with it. */

enum helper_status lookup_best(const struct kernel *kernel, const struct helper_lookup *lookup,
                               struct helper_best *best);

#endif

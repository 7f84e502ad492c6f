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

/* A row of the table, and where it comes from. Both pointers are NULL for a route that rtm.dll has
 * installed. */
struct shown_row {
    struct helper_route route;
    struct row *row;
    struct route *foreign;
};

/* A caller embeds this, and gets it back. */
struct view_visitor {
    void (*visit)(struct view_visitor *visitor, const struct shown_row *shown);
};

/* Visits hidden rows too, and a key as often as the kernel has it. The run's rows come last. */
void view_visit(const struct kernel *kernel, const struct dest *dest, struct view_visitor *visitor);
/* The row of that key: the run's, or else the kernel's best one that is not hidden. */
bool view_find(const struct kernel *kernel, const struct helper_route *key,
               struct shown_row *found);

/* Whether a set of next hops that the run has installed shows as the kernel's. It may be NULL. */
bool view_shows_installed(const struct kernel *kernel, const struct dest *dest,
                          const struct nexthops *nexthops);

/* One next hop of a route of the kernel, whose protocol is Linux's. False if it has no interface.
 */
bool view_describe_nexthop(const struct links *links, const struct prefix *prefix,
                           const struct nexthop *nexthop, uint32_t metric, uint8_t protocol,
                           struct helper_route *route);
struct helper_route view_describe_row(const struct links *links, const struct row *row);

/* The next hop as a key has it: the link's own address is no gateway. */
struct nexthop view_nexthop(const struct link *link, const struct nexthop *nexthop);

#endif

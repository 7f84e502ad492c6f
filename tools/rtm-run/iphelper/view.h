/*
 * The table as IP Helper shows it. It has the run's own rows, a row for each path of the machine's
 * routes, and the implied rows of lib/wire/table.h, of which the first to have a key hides the
 * others. What a table of rtm.dll has installed counts as the machine's. A default route that is
 * out of use is not shown.
 */
#ifndef RTM_RUN_IPHELPER_VIEW_H
#define RTM_RUN_IPHELPER_VIEW_H

#include "rtm-run/iface/addresses.h"

/* A route that a program made through IP Helper. */
struct row {
    struct row_rank rank;
    struct route *route; /* NULL for a default row while its interface ignores those */
    struct interface *interface;
    LIST_ENTRY(row) on_interface;
    LIST_ENTRY(row) in_mortal; /* if it has a finite lifetime */
    uint64_t changed_at;
    struct helper_route given; /* without the fields that only answers have */
    uint32_t slot;             /* in the ledger */
    /* The row was deleted while the run was stopping under --keep. Only the kernel still has it. */
    bool withdrawn;
    bool was_reported; /* as overruled */
};

/* A default route of the machine's that a program has deleted. It stays out of use if it returns.
 */
struct deleted_default {
    struct nexthop nexthop;
    uint32_t slot;
};

/* What IP Helper keeps for one link. */
struct interface {
    LIST_HEAD(row_list, row) rows;
    struct interface_family {
        bool has_metric;
        bool ignores_defaults;
        bool has_ignored_default; /* of the machine's, since the flag was set */
        uint32_t metric;          /* 0 unless it has one */
        uint32_t slot;
        struct {
            ARRAY_OF(struct deleted_default);
        } deleted;
        struct {
            ARRAY_OF(struct prefix);
        } unimplied; /* the implied rows that programs have deleted from an own link */
        uint8_t stored[HELPER_STORED_BYTES];
    } families[FAMILY_COUNT];
};

/* The route must be a row's. */
static inline struct row *row_of(const struct route *route)
{
    return OWNER_OF(route->row, struct row, rank);
}

static inline uint32_t complete_metric_of(const struct row *row)
{
    return helper_complete_metric(row->given.metric,
                                  row->interface->families[row->given.prefix.family].metric);
}

/* IP Helper's state for the link, which is made when it is first needed. */
struct interface *interface_of(struct link *link);

/* Visits the machine's routes to one prefix in the kernel's order. The RIB must not change. */
struct walk {
    /* The route that walk_next_route has found. */
    const struct nexthops *nexthops;
    uint32_t metric;
    uint8_t protocol;
    int8_t router_preference;
    /* The path that walk_next_path has found is `part->at[place]`. */
    const struct nexthops *part;
    uint32_t place;
    /* What is still to come. */
    const struct kernel *kernel;
    const struct dest *dest;
    const struct route *foreign;
    const struct nexthops *installed;
};

/* `dest` may be NULL. */
struct walk walk_open(const struct kernel *kernel, const struct dest *dest);
bool walk_next_route(struct walk *walk);
bool walk_next_path(struct walk *walk);
struct helper_route walk_describe(const struct walk *walk);

struct shown_row {
    struct helper_route route;
    struct row *row;         /* NULL unless it is the run's */
    uint8_t kernel_protocol; /* of a route of the machine's */
};

typedef void row_fn(const struct helper_route *route, void *context);

/* Visits a prefix's rows but the implied ones: the machine's in the kernel's order, then the run's.
 */
void view_rows(const struct kernel *kernel, const struct dest *dest, row_fn *visit, void *context);
/* Visits the implied rows of a link that no other row hides. */
void view_implied_rows(const struct kernel *kernel, const struct link *link, enum family family,
                       row_fn *visit, void *context);
/* The row that the table has for that key. */
bool view_find(const struct kernel *kernel, const struct helper_route *key,
               struct shown_row *found);
/* The run's row of that key in the RIB, also if it is withdrawn; or NULL. `dest` may be NULL. */
struct row *view_find_row(const struct dest *dest, const struct nexthop *nexthop);

/* Whether the machine's default routes can be taken out of use. If not, `reason` says why. */
bool view_may_hide_defaults(const struct kernel *kernel, const char **reason);
/* Whether a row of the machine's is a default route that is out of use. */
bool view_is_out_of_use(const struct kernel *kernel, const struct helper_route *route);
/* Whether next hops that the run has installed show as rows of the machine. They may be NULL. */
bool view_shows_installed(const struct kernel *kernel, const struct dest *dest,
                          const struct nexthops *nexthops);

/* Makes a row of one path of a kernel's route. */
struct helper_route view_describe_path(const struct links *links, const struct prefix *prefix,
                                       const struct nexthop *nexthop, uint32_t metric,
                                       uint8_t protocol);
struct helper_route view_describe_row(const struct links *links, const struct row *row);
/* Fills in the fields that come from the row's link, if that still exists. */
void view_describe_link(const struct links *links, struct helper_route *route);

/* The form that a next hop has in a key, where the link's own address counts as no gateway. */
struct nexthop view_nexthop(const struct link *link, const struct nexthop *nexthop);

/* lookup.c: the row by which a packet goes, and the source address that it gets. */

/* Whether only the table can answer, so that the kernel's routes must be in the RIB. */
bool lookup_needs_table(const struct kernel *kernel, const struct helper_lookup *lookup);
enum helper_status lookup_best(const struct kernel *kernel, const struct helper_lookup *lookup,
                               struct helper_best *best);

#endif

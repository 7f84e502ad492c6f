/*
 * Adding, updating and deleting routes. Every change to a live route passes through here, which
 * ranks it and tells the subscribers.
 *
 * A change first reserves all the memory it needs and only then alters anything, so one that fails
 * leaves the table as it was. The caller has waited for clients' locks on the destination.
 */
#ifndef CORE_EVENTS_ROUTE_CHANGE_H
#define CORE_EVENTS_ROUTE_CHANGE_H

#include "core/table/dest.h"

struct route_list;

#define LIFETIME_FOREVER UINT32_MAX

/* What comes with an add or an update beside the route's value. */
struct route_terms {
    uint32_t lifetime_ms;
    struct route_list *list; /* NULL leaves the route where it is */
};

struct route_outcome {
    struct route *route;
    bool created;
    bool best; /* in some view, before or after */
};

/* These two may step out, with STATUS_AGAIN. `dest` is the prefix's, or NULL if it has none. */
enum status route_add(struct table *table, struct entity *owner, struct dest *dest,
                      const struct trie_prefix *prefix, const struct route_value *value,
                      const struct route_terms *terms, struct route_outcome *outcome);
enum status route_update(struct table *table, struct route *route, const struct route_value *value,
                         const struct route_terms *terms, struct route_outcome *outcome);

/* These two need no memory. Each is true if the route is or was best somewhere. */
bool route_commit(struct table *table, struct route *route, const struct route_value *value);
bool route_delete(struct table *table, struct route *route);

#endif

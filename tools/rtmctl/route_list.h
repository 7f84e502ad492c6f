/* The routes of an answer, held in little memory. */
#ifndef RTMCTL_ROUTE_LIST_H
#define RTMCTL_ROUTE_LIST_H

#include "query.h"

struct route_list {
    ARRAY_OF(struct listed_route);
    void *bodies; /* the root for tsearch */
};

/* Reads the rest of the answer, which must be routes. */
struct route_list route_list_read(struct query *query);
void route_list_free(struct route_list *list);

/* Sorts by family, address and length. Of a prefix that came twice, it keeps what came last. */
void route_list_sort(struct route_list *list);
struct control_route route_list_at(const struct route_list *list, size_t index);
/* Once for each route at most. The routes that share a body also share the work. */
void route_list_print_json(const struct route_list *list, size_t index);

#endif

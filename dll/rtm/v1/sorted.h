/*
 * A network's routes in the order of RtmGetNextRoute, which is by key and not by cost.
 *
 * A search reads every route of a network that has few. The first search of a crowded network puts
 * its routes into a tree, which an observer then keeps up to date for as long as the network has
 * routes. Without memory the tree is given up, and searches read every route again.
 */
#ifndef RTM_V1_SORTED_H
#define RTM_V1_SORTED_H

#include "rtm/v1/scan.h"

/*
 * The network's first chosen route, after the key if there is one; or NULL. Of several routes with
 * one key, it is the best.
 */
const struct route *v1_least_route(struct table *table, const struct v1_scan *scan,
                                   struct v1_view view, const struct dest *dest,
                                   const struct v1_key *after);

#endif

/* The routes of one family in the order in which both programs print them. */
#ifndef IP_COMMON_LISTING_H
#define IP_COMMON_LISTING_H

#include "stored.h"

/* The route's metric plus its interface's. */
uint32_t complete_metric(const struct links *links, const struct ip_route *route);

/* By destination, then by length, and then the best first. */
void sort_routes(const struct links *links, struct ip_routes *routes);
void sort_stored_routes(struct stored_routes *routes);

#endif

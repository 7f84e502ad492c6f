/* The static routes' gateways that are on no link, and the hops that learned routes give them. */
#ifndef RTMHOST_ROUTES_LOOKUP_H
#define RTMHOST_ROUTES_LOOKUP_H

#include "rtmhost/routes/table.h"

struct gateway {
    struct prefix address;
    struct table_hops hops; /* none while no learned route leads there */
};

struct gateways {
    ARRAY_OF(struct gateway); /* sorted */
};

/* Makes these the gateways, and resolves them. It sorts `addresses`, which may have repeats. */
void gateways_set(struct gateways *gateways, struct addresses *addresses);

/* Resolves them again, and returns whether any has changed. */
bool gateways_resolve(struct gateways *gateways);

void gateways_add_hops(const struct gateways *gateways, const struct prefix *address,
                       struct table_hops *hops);

#endif

/*
 * The persistent routes, in the registry. An IPv4 route whose gateway tells its interface is kept
 * in Windows' format. A route that names its interface is kept in a key of ours. docs/route.md has
 * both formats.
 */
#ifndef IP_COMMON_STORED_H
#define IP_COMMON_STORED_H

#include "lib/base/array.h"
#include "links.h"

/* The route's interface index is 0 until stored_locate has found it. */
struct stored_route {
    struct ip_route route;
    char link_name[LINK_NAME_SIZE]; /* empty in Windows' format */
};

struct stored_routes {
    ARRAY_OF(struct stored_route); /* to be freed, even after a failure */
};

/* Called for each registry value that is not a route. */
typedef void malformed_handler(const char *complaint);

/*
 * Routes that name their interface come first, since the gateways of the rest may lie behind them.
 * `only` is NULL for every prefix, and `on_malformed` may be NULL. This calls nothing of IP Helper.
 */
DWORD stored_read(const struct prefix *only, malformed_handler *on_malformed,
                  struct stored_routes *routes);

/* Sets the event once, at the next change of the stored routes. The calling thread must live on. */
DWORD stored_signal_change(HANDLE event);

/* Sets the interface index. It stays 0 if the link is absent, or the gateway out of reach. */
void stored_locate(const struct links *links, struct stored_route *stored);

/* With `by_gateway`, the result is in Windows' format if that format loses nothing. */
struct stored_route stored_form_of(const struct links *links, const struct ip_route *route,
                                   bool by_gateway);

/* Whether two located routes have the same key. */
bool stored_same_key(const struct links *links, const struct stored_route *a,
                     const struct stored_route *b);

/* Stores a located route, in the place of any with its key. In a dry run, both do nothing. */
DWORD stored_keep(const struct links *links, const struct stored_route *stored);
DWORD stored_erase(const struct stored_route *stored);

/* Creates the route and stores it, or does neither. */
DWORD stored_create(const struct links *links, const struct stored_route *stored);

#endif

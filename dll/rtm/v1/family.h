/*
 * RTMv1's two families, and how the routes of each are laid over the core's.
 *
 * A route is a core route in the unicast view, through one hop that has its interface and next-hop
 * address. What the core has no field for is in the route's details. IP lives in RTMv2's table; IPX
 * has one that RTMv2 cannot name, where a network is a 32-bit prefix.
 */
#ifndef RTM_V1_FAMILY_H
#define RTM_V1_FAMILY_H

#include <rtm.h>

#include "rtm/call/call.h"
#include "rtm/v1/details.h"

enum {
    V1_VIEW = 1, /* unicast */
    V1_NEXT_HOP_BYTES = sizeof(IPX_NEXT_HOP_ADDRESS),
};

union v1_route {
    struct {
        ROUTE_HEADER;
    } header;
    RTM_IP_ROUTE ip;
    RTM_IPX_ROUTE ipx;
};

/* What identifies a route among those to its network, in the order of sorting. */
struct v1_key {
    uint32_t protocol;
    uint32_t interface_index;
    uint8_t next_hop[V1_NEXT_HOP_BYTES]; /* zero past the family's size */
};

struct v1_family {
    const char *name;
    struct table_name table;
    uint32_t route_size;
    uint32_t network_size;
    uint32_t next_hop_size; /* of the address alone */

    /* Reads an IP_NETWORK or IPX_NETWORK. Refuses what is no network. */
    enum status (*read_network)(const uint8_t *network, struct trie_prefix *prefix);
    /* The cost of a route that is new to `dest` (which may be NULL), or that replaces `old`. */
    void (*rank)(const struct v1_detail_store *store, const union v1_route *route,
                 const struct dest *dest, const struct route *old, struct route_value *value);
    /* These two move the fields that only this family has. `details` is NULL for RTMv2's routes. */
    void (*keep)(const union v1_route *route, struct v1_details *details);
    void (*describe)(const struct dest *dest, const struct route *route,
                     const struct v1_details *details, union v1_route *described);
    struct route *(*best)(const struct v1_detail_store *store, const struct dest *dest);
    /* These follow each deletion of a route, and each whole change to a network. They may be NULL.
     */
    void (*forget)(const struct v1_detail_store *store, const struct dest *dest,
                   const struct route *route);
    void (*settle)(const struct v1_detail_store *store, const struct dest *dest);
    struct debug_word (*show)(const union v1_route *route);
};

extern const struct v1_family v1_ip, v1_ipx;

/* One family's routes in a locked table. `store` is NULL while the table has no RTMv1 client. */
struct v1_view {
    const struct v1_family *family;
    const struct v1_detail_store *store;
};

/* The family that ProtocolFamily names, unless that fails the call. */
const struct v1_family *call_family(struct call *call, DWORD number);
extern const struct debug_type arg_family;

/* Copy between the caller's structure and ours. `role` names it on the debug channel. */
void v1_copy_in(const struct v1_family *family, const char *role, const void *from,
                union v1_route *to);
/* `to` may be NULL. */
void v1_copy_out(const struct v1_family *family, const char *role, const union v1_route *from,
                 void *to);

enum status v1_network_of(const struct v1_family *family, const union v1_route *route,
                          struct trie_prefix *prefix);
struct v1_key v1_key_of(const struct v1_family *family, const union v1_route *route);
int32_t v1_key_order(const struct v1_key *a, const struct v1_key *b);
/* Whether two routes to one network differ in anything that makes a change of best route. */
bool v1_routes_differ(const struct v1_family *family, const union v1_route *a,
                      const union v1_route *b);

struct v1_key v1_key_in_table(const struct v1_family *family, const struct route *route);
void v1_describe(struct v1_view view, const struct dest *dest, const struct route *route,
                 union v1_route *described);

/* NULL if the network has no route. */
static inline struct route *v1_best(struct v1_view view, const struct dest *dest)
{
    return view.family->best(view.store, dest);
}

#endif

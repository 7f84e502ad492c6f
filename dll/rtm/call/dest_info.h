/*
 * Handing objects out to clients, each with a reference, and the RTM_DEST_INFO in which RTMv2 and
 * the group manager both describe a destination.
 */
#ifndef RTM_CALL_DEST_INFO_H
#define RTM_CALL_DEST_INFO_H

#include "rtm/call/call.h"

/* One of a record's ViewInfo entries, whose type has no name and whose array claims only one. */
typedef __typeof__(((RTM_DEST_INFO *)0)->ViewInfo[0]) view_info;

static inline HANDLE hand_out_entity(struct entity *entity)
{
    refs_add(&entity->refs);
    return to_handle(slot_handle(&entity->slot));
}

static inline HANDLE hand_out_dest(struct dest *dest)
{
    refs_add(&dest->refs);
    return to_handle(slot_handle(&dest->slot));
}

static inline HANDLE hand_out_route(struct route *route)
{
    refs_add(&route->refs);
    return to_handle(route_handle(route));
}

static inline HANDLE hand_out_hop(struct hop *hop)
{
    refs_add(&hop->refs);
    return to_handle(slot_handle(&hop->slot));
}

void write_dest_address(const struct table *table, const struct dest *dest,
                        RTM_NET_ADDRESS *address);
/* Writes one ViewInfo for each real view in the filter, and returns the end of the record. */
RTM_DEST_INFO *write_dest_info(const struct table *table, struct dest *dest,
                               struct route_selector selector, view_set filter,
                               RTM_DEST_INFO *info);
/* The same, but the record's handles become the loan of a lender that has been entered. */
void lend_dest_info(const struct table *table, struct lender *lender, struct dest *dest,
                    struct route_selector selector, view_set filter, RTM_DEST_INFO *info);
/* Clears the loan if the record has just its handles. Else false, with nothing done. */
bool return_lent_dest_info(struct lender *lender, RTM_ENTITY_HANDLE registration,
                           const RTM_DEST_INFO *info);

#endif

/* A table's objects and their handles, in words. A table that is passed must be locked. */
#ifndef RTM_DEBUG_OBJECTS_H
#define RTM_DEBUG_OBJECTS_H

#include <rtmv2.h>

#include "core/access/lock.h"
#include "lib/debug/text.h"

/* In place of a kind: any of the four that have references. */
#define KIND_COUNTED KIND_COUNT

/* The bytes in an address of the family; 0 for a family that we do not have. */
static inline uint32_t family_address_size(uint32_t family)
{
    if (family == AF_INET)
        return IPV4_BYTES;
    return family == AF_INET6 ? IPV6_BYTES : 0;
}

/* Any value, with what it names if the table, which may be NULL, has it. */
struct debug_word debug_handle(const struct table *table, object_handle handle);

/* These give phrases, for a cause: see trace.h. */
DEBUG_COLD const char *debug_handle_phrase(const struct table *table, object_handle handle);
DEBUG_COLD const char *debug_views_phrase(uint32_t views);
/* Why the handle names no such object, as the rest of a sentence whose subject holds it. */
DEBUG_COLD const char *debug_handle_fault(const struct table *table, enum object_kind kind,
                                          object_handle handle);

/* Likewise, for an object that is not the caller's. */
DEBUG_COLD const char *debug_foreign_handle(const struct table *table, object_handle handle,
                                            object_id owner, const struct entity *caller);

const char *debug_kind_name(enum object_kind kind);
struct debug_word debug_table(const struct table_name *name);
struct debug_word debug_entity_id(uint64_t id);
struct debug_word debug_entity(object_id entity);
struct debug_word debug_dest(const struct table *table, const struct dest *dest);
struct debug_word debug_hop(const struct hop *hop);
struct debug_word debug_lock_target(const struct table *table, struct lock_target target);
struct debug_word debug_family(uint32_t family);
struct debug_word debug_net_address(const RTM_NET_ADDRESS *address);
/* A filter's 0 is ANY, the first of these names. A route's is no view at all. */
extern const struct debug_name debug_view_names[];
struct debug_word debug_views(uint32_t views);
/* All that tells a route from the others at its destination. */
void debug_add_route(struct debug_text *text, const struct route *route);

#endif

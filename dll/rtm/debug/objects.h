/* A table's objects and their handles, in words. A table that is passed must be locked. */
#ifndef RTM_DEBUG_OBJECTS_H
#define RTM_DEBUG_OBJECTS_H

#include "core/table/dest.h"
#include "core/table/hop.h"
#include "rtm/debug/text.h"

/* In place of a kind: any of the four that have references. */
#define KIND_COUNTED KIND_COUNT

/* The object of that kind that has the handle, or NULL. */
void *debug_resolve(const struct table *table, enum object_kind kind, object_handle handle);
/* Any value, with what it names if the table, which may be NULL, has it. */
struct debug_word debug_handle(const struct table *table, object_handle handle);
/* Why debug_resolve gives NULL, as the rest of a sentence whose subject holds the handle. */
struct debug_word debug_handle_fault(const struct table *table, enum object_kind kind,
                                     object_handle handle);

const char *debug_kind_name(enum object_kind kind);
struct debug_word debug_table(const struct table_name *name);
struct debug_word debug_entity_id(uint64_t id);
struct debug_word debug_entity(object_id entity);
struct debug_word debug_dest(const struct table *table, const struct dest *dest);
struct debug_word debug_hop(const struct hop *hop);
struct debug_word debug_views(uint32_t views);
/* All that tells a route from the others at its destination. */
void debug_add_route(struct debug_text *text, const struct route *route);

#endif

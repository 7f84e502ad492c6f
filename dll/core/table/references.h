/*
 * Each handle to an entity, destination, route or next hop that a client is given counts as a
 * reference, and keeps the object until the client gives it back. This is where such handles are
 * looked up and given back, whichever of the four kinds they are.
 */
#ifndef CORE_TABLE_REFERENCES_H
#define CORE_TABLE_REFERENCES_H

#include "core/table/route.h"

/* The object of that kind, which may be a route, that has the handle; or NULL. */
static inline void *object_resolve(const struct table *table, enum object_kind kind,
                                   object_handle handle)
{
    return kind == KIND_ROUTE ? route_resolve(table, handle) : table_resolve(table, kind, handle);
}

/* The count of the object, of whichever of those kinds; NULL for any other handle. */
uint32_t *references_to(const struct table *table, object_handle handle);

/* Gives one back, and frees the object if nothing else keeps it. False if there is none. */
bool reference_release(struct table *table, enum object_kind kind, object_handle handle);
/* Frees the object, of whatever kind, if it exists and nothing keeps it. */
void reference_collect(struct table *table, object_handle handle);
/*
 * A short cut for releasing a destination, a live route of it and that route's owner. False, with
 * nothing done, for any other three handles.
 */
bool references_release_usual(const struct table *table, object_handle dest, object_handle route,
                              object_handle owner);

#endif

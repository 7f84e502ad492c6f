/*
 * Opaque slots: an entity's private pointer in every destination. A destination gets its block of
 * slots only when some entity first asks for the address of one.
 */
#ifndef CORE_TABLE_OPAQUE_H
#define CORE_TABLE_OPAQUE_H

#include "core/table/dest.h"

bool opaque_slot_is_free(const struct table *table);
void opaque_take_slot(struct table *table, struct entity *entity);
/* Clears the entity's slot, if it has one, in every destination. */
void opaque_return_slot(struct table *table, struct entity *entity);

/* The entity must have a slot. The address lasts as the destination does. NULL without memory. */
uintptr_t *opaque_address(struct table *table, const struct entity *entity, struct dest *dest);

#endif

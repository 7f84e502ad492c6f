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

/* The address holds for as long as the destination does. */
enum status opaque_address(struct table *table, const struct entity *entity, struct dest *dest,
                           uintptr_t **address);

#endif

/* What these tests need to know or arrange that no client could. */
#ifndef LIMITS_NATIVE_INSIDE_H
#define LIMITS_NATIVE_INSIDE_H

#include <rtmv2.h>

#include <stdint.h>

struct census {
    uint32_t with_handles;
    uint32_t parts;
};

/* The objects in the entity's table. */
struct census take_census(RTM_ENTITY_HANDLE entity);

/* Gives back the memory that ended tables keep for their successors. No table may be open. */
void forget_tables(void);

/* Takes every chunk of the handle space that is left, as 2 GiB of objects would. */
void use_up_handle_space(void);

#endif
